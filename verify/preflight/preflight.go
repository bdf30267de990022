// Package preflight holds the checks that install.Apply runs. It stands apart from package verify, which imports
// install to learn what an apply would do. Other programs get the same findings from verify.
//
// [Load] reads and checks the manifest, [Requires] checks this machine, and [Committable] checks what was written.
package preflight

import (
	"maps"
	"slices"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/verify/internal/validate"
)

// Load reads the manifest that an apply is to put in force. If edit is set, it changes the manifest first. A fault in
// the manifest itself is an error. The findings are its warnings, and the faults in the files that it names.
func Load(
	site project.Site, fetch project.Fetch, edit func(*manifest.Manifest) ([]byte, error),
) (project.Edit, finding.List, error) {
	var edited project.Edit
	var findings finding.List
	if edit == nil {
		edited.Manifest, findings = validate.Site(site, fetch)
	} else {
		var err error
		edited, err = site.Edit(nil, fetch, edit)
		if err != nil {
			return project.Edit{}, nil, err
		}
		findings = validate.Manifest(site, edited.Manifest)
	}
	if findings.Has(finding.Error) {
		return project.Edit{}, nil, findings
	}

	// The run bit is there by now, and git learns of it with the next commit.
	inFiles := validate.Package(site, edited.Manifest).With(finding.Warning, finding.NotExecutable)
	return edited, append(findings, inFiles...), nil
}

// Committable returns the files of the wiring itself that git ignores.
func Committable(site project.Site, m *manifest.Manifest) finding.List {
	if site.Scope != project.Shared {
		return nil
	}
	names := []string{site.Manifest(), site.Snapshot(), site.Launcher()}
	for _, name := range slices.Sorted(maps.Keys(m.BaseFiles())) {
		names = append(names, string(name))
	}
	for _, t := range hosts.Targets(&project.Tree{Site: site}, m) {
		names = append(names, t.File())
	}
	return validate.Ignored(site, slices.DeleteFunc(names, func(name string) bool { return !site.Has(name) }))
}
