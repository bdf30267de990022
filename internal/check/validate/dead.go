package validate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// checkDeadRules finds values that are well formed, and can't do what they seem to.
func checkDeadRules(site project.Site, m *manifest.Manifest) finding.List {
	var findings finding.List
	for i := range m.Hooks {
		if hook := &m.Hooks[i]; strings.Contains(strings.ReplaceAll(hook.Command, "${files}", ""), "{files}") {
			findings = append(findings, finding.DeadRule.At(manifest.Locate(m, &hook.Command),
				"nothing replaces {files} in a hook's command",
				"write a gate of kind check with this as its run, or read the file with `jq -r .tool_input.file_path`",
			).With(finding.Warning))
		}
	}
	for _, g := range m.Gates {
		for _, pattern := range globsOf(g) {
			if fix := fixForAbsolute(site, string(*pattern)); fix != "" {
				findings = append(findings, finding.DeadRule.At(manifest.Locate(m, pattern),
					fmt.Sprintf("%s matches nothing, since a leading / stands for the project's root", *pattern),
					fix).With(finding.Warning))
			}
		}
	}
	return findings
}

// globsOf returns the patterns in all of a gate's keys.
func globsOf(g manifest.Gate) []*manifest.Glob {
	var all []*manifest.Glob
	gate := reflect.ValueOf(g).Elem()
	for _, field := range reflect.VisibleFields(gate.Type()) {
		if !field.IsExported() {
			continue
		}
		patterns, _ := reflect.TypeAssert[[]manifest.Glob](gate.FieldByIndex(field.Index))
		for i := range patterns {
			all = append(all, &patterns[i])
		}
	}
	return all
}

// fixForAbsolute says what to write for a pattern that was meant as a path on the machine, or returns "".
func fixForAbsolute(site project.Site, pattern string) string {
	rest, isAnchored := strings.CutPrefix(pattern, "/")
	first, below, _ := strings.Cut(rest, "/")
	if !isAnchored || (first != "" && site.Has(first)) {
		return ""
	}
	if inProject, ok := strings.CutPrefix(pattern, site.Root+"/"); ok {
		return "write /" + inProject
	}
	// A project may well get a folder named home, so a person's name must follow that.
	isInHome := (first == "home" || first == "Users") && strings.Contains(below, "/")
	isInSystem := below != "" && slices.Contains([]string{"", "root", "etc", "usr"}, first)
	if !isInHome && !isInSystem {
		return ""
	}
	return "a gate sees only a project's files. For others, add the host's own rule, as in " +
		"settings: {claude: {permissions: {deny: [Read(//" + strings.TrimLeft(pattern, "/") + ")]}}}"
}
