// Package validate checks a manifest against its hosts and the project's files. It needs nothing applied.
//
// [Site] loads a manifest and runs every check of `harness validate`. Each file here holds one group of them: agents,
// dead rules, host limits, tool names and workflows. [Package] checks the files that the manifest names.
package validate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate/rules"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// Site checks a site's manifest against its hosts and its files. It returns
// the manifest unless that can't be read whole.
func Site(site project.Site, fetch project.Fetch) (*manifest.Manifest, finding.List) {
	m, err := site.Load(fetch)
	findings := finding.From(err)
	if m == nil {
		return nil, findings
	}
	if err != nil {
		return nil, append(findings, checkParts(site, m, definitionsIn(site.Root))...).Sorted()
	}
	return m, Manifest(site, m)
}

// Manifest is [Site] for a manifest that is already read whole.
func Manifest(site project.Site, m *manifest.Manifest) finding.List {
	agents := definitionsIn(site.Root)
	_, loosened := m.Loosenings()
	return slices.Concat(checkParts(site, m, agents), checkWorkflows(site, m), loosened, checkAdditions(m),
		checkScope(site, m), checkTargets(site, m, agents), checkHostLimits(m), checkDeadRules(site, m)).Sorted()
}

// checkParts checks what can be checked in a manifest with faults elsewhere.
func checkParts(site project.Site, m *manifest.Manifest, agents definitions) finding.List {
	findings := slices.Concat(checkTimeouts(m), checkSubagents(agents, m), checkAudiences(agents, m))
	for i := range m.Hooks {
		findings = append(findings, checkScript(site.Root, m, &m.Hooks[i])...)
	}
	for _, h := range hosts.Listed(m) {
		findings = append(findings, checkHooks(h, m)...)
		if name := (host.Target{Host: h, Site: site}).File(); name != "" {
			_, ignored := h.ReadSettings(name, site.Path(name))
			findings = append(findings, ignored...)
		}
	}
	return findings
}

// checkScope refuses what one person's manifest can't do: change files that everyone gets.
func checkScope(site project.Site, m *manifest.Manifest) (findings finding.List) {
	refuse := func(given bool, place finding.Place, what string) {
		if given && site.Scope != project.Shared {
			findings = append(findings,
				finding.InvalidValue.At(place, fmt.Sprintf("%s can't be in a%s manifest", what, site.Scope.Flag()),
					"move it to the project's "+manifest.FileName))
		}
	}

	refuse(len(m.StartDirs) > 0, manifest.Locate(m, &m.StartDirs), "start_dirs")
	refuse(len(m.Sections) > 0, manifest.Locate(m, &m.Sections), "sections")
	refuse(len(m.Roles) > 0, manifest.Locate(m, &m.Roles), "roles")
	for _, h := range hosts.Listed(m) {
		refuse(host.Target{Host: h, Site: site}.File() == "",
			manifest.Locate(m, &m.Hosts), h.Title()+", which has no such file,")
	}
	return findings
}

// checkAdditions warns of a key in the hosts' settings that was meant to add to a list, and would be written as it is.
func checkAdditions(m *manifest.Manifest) (findings finding.List) {
	var check func(path string, value gjson.Result)
	check = func(path string, value gjson.Result) {
		for key, member := range value.Map() {
			list, isMarked := strings.CutSuffix(key, "+")
			if isMarked && !strings.HasSuffix(list, "+") {
				findings = append(findings, finding.DeadRule.At(m.Place(path+"."+key),
					fmt.Sprintf("%s adds to no inherited list, so the host gets a key of that very name", key),
					fmt.Sprintf("write %s; + is for a list, in a manifest that extends another", list)).With(finding.Warning))
			}
			check(path+"."+key, member)
		}
	}
	check("settings", gjson.ParseBytes(jsonedit.Marshal(m.Settings)))
	return findings
}

// checkTargets finds start folders, sections and roles that have no file to go into.
func checkTargets(site project.Site, m *manifest.Manifest, agents definitions) (findings finding.List) {
	tree := &project.Tree{Site: site}
	nothing := func(pattern *manifest.PathPattern, kind string) {
		findings = append(findings,
			finding.MissingFile.At(manifest.Locate(m, pattern), fmt.Sprintf("no %s matches %s", kind, *pattern),
				"correct it; a wildcard passes over what git ignores").With(finding.Warning))
	}

	for i := range m.StartDirs {
		if len(tree.Folders(m.StartDirs[i])) == 0 {
			nothing(&m.StartDirs[i], "folder below the root")
		}
	}

	for _, section := range m.Sections {
		for i := range section.Into {
			if len(tree.Files(section.Into[i])) == 0 {
				nothing(&section.Into[i], "file")
			}
		}
	}

	for i, role := range m.Roles {
		if !slices.ContainsFunc(hosts.Listed(m), func(h host.Host) bool {
			return agents.of(h)[manifest.Agent(role.Name)] != ""
		}) {
			findings = append(findings,
				finding.UndefinedAgent.At(manifest.Locate(m, &m.Roles[i].Name),
					fmt.Sprintf("no agent file of the project defines %q", role.Name),
					fmt.Sprintf("list claude in hosts, and write an agent file with name: %s in its front matter", role.Name)))
		}
	}
	return append(findings, checkSources(site, m)...)
}

func checkSources(site project.Site, m *manifest.Manifest) (findings finding.List) {
	for i := range m.Sections {
		_, missing := readNamed(site, m, &m.Sections[i].From)
		findings = append(findings, missing...)
	}

	for _, g := range m.Gates {
		source := rules.For(g).Source
		if source == nil || g.Common().Mode == manifest.Off {
			continue
		}
		text, missing := readNamed(site, m, source)
		findings = append(findings, missing...)
		if size := len(disk.Decode(text)); size > manifest.MaxContext {
			findings = append(findings, finding.TooLarge.At(manifest.Locate(m, source),
				fmt.Sprintf("%s has %d bytes, and the model gets only the first 8 KiB", *source, size),
				"shorten it, and point to another file for the rest").With(finding.Warning))
		}
	}
	return findings
}

func checkHooks(h host.Host, m *manifest.Manifest) finding.List {
	var findings finding.List
	first := map[string]*manifest.Hook{}
	for i := range m.Hooks {
		hook := &m.Hooks[i]
		if !hook.RunsOn(h.Name()) {
			continue
		}
		findings = append(findings, hosts.CheckHook(h, m, hook)...)
		entry := string(jsonedit.Marshal(host.Target{Host: h}.HookEntry(*hook)))
		if twin := first[entry]; twin != nil && twin.Name != hook.Name {
			findings = append(findings, finding.DuplicateHook.At(manifest.Locate(m, &hook.Name),
				fmt.Sprintf("hook %s is the same as hook %s", hook.Name, twin.Name), "remove one of them").With(finding.Warning))
		}
		first[entry] = hook
	}
	return findings
}

func checkScript(root string, m *manifest.Manifest, hook *manifest.Hook) finding.List {
	if _, isBrought := project.BaseFile(m, hook.Script); isBrought || hook.Script == "" {
		return nil
	}

	place := manifest.Locate(m, &hook.Script)
	switch info, err := os.Stat(filepath.Join(root, string(hook.Script))); {
	case err != nil || !info.Mode().IsRegular():
		return finding.List{finding.MissingScript.At(place, fmt.Sprintf("the project has no file %q", hook.Script),
			"give the path from the project's root, without arguments; for a shell line, use command")}
	case info.Mode()&0o100 == 0:
		return finding.List{finding.NotExecutable.At(place,
			fmt.Sprintf("%q has no run bit, so the host can't start it", hook.Script),
			"run chmod +x "+string(shell.Quote([]manifest.Path{hook.Script})))}
	}
	return nil
}
