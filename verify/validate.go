// Package verify holds the checks that return findings. [Validate] asks whether
// the manifest is right, and [Doctor] whether its hooks will fire on this machine.
// Neither writes anything, nor runs code from the project.
package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/shell"
	"github.com/harness/harness/manifest"
)

// Validate checks the manifest of the project at root against its hosts and its
// files. It returns the manifest unless that can't be read whole.
func Validate(root string) (*manifest.Manifest, finding.List) {
	m, err := project.Manifest(root)
	findings := finding.From(err)
	if m == nil {
		return nil, findings
	}
	if err != nil {
		return nil, append(findings, checkParts(root, m)...).Sorted()
	}
	return m, Check(root, m)
}

// Check is [Validate] for a manifest that is already read whole.
func Check(root string, m *manifest.Manifest) finding.List {
	return append(checkParts(root, m), checkWorkflows(root, m)...).Sorted()
}

// checkParts checks what can be checked in a manifest with faults elsewhere.
func checkParts(root string, m *manifest.Manifest) finding.List {
	findings := append(checkTimeouts(m), checkSubagents(root, m)...)
	for i := range m.Hooks {
		findings = append(findings, checkScript(root, m, &m.Hooks[i])...)
	}
	for _, h := range host.Listed(m) {
		findings = append(append(findings, checkHooks(h, m)...), checkSettings(root, h)...)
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
		findings = append(findings, h.CheckHook(m, hook)...)
		entry := string(jsonedit.Marshal(h.HookEntry(hook)))
		if twin := first[entry]; twin != nil && twin.Name != hook.Name {
			findings = append(findings, finding.DuplicateHook.At(manifest.Locate(m, &hook.Name),
				fmt.Sprintf("hook %s is the same as hook %s", hook.Name, twin.Name), "remove one of them").With(finding.Warning))
		}
		first[entry] = hook
	}
	return findings
}

func checkScript(root string, m *manifest.Manifest, hook *manifest.Hook) finding.List {
	if hook.Script == "" {
		return nil
	}
	place := manifest.Locate(m, &hook.Script)
	switch info, err := os.Stat(filepath.Join(root, string(hook.Script))); {
	case err != nil || !info.Mode().IsRegular():
		return finding.List{finding.MissingScript.At(place, fmt.Sprintf("the project has no file %q", hook.Script),
			"give the path from the project's root, without arguments; for a shell line, use command")}
	case info.Mode()&0o100 == 0:
		return finding.List{finding.NotExecutable.At(place, fmt.Sprintf("%q has no run bit, so the host can't start it", hook.Script),
			"run chmod +x "+string(shell.Quote([]manifest.Path{hook.Script})))}
	}
	return nil
}

// checkSettings returns why a host would ignore the project's settings file.
func checkSettings(root string, h host.Host) finding.List {
	content, err := disk.Read(filepath.Join(root, h.File()), host.MaxSettings)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return finding.List{project.Unreadable(h.File(), err)}
	}
	_, findings := h.Load(h.File(), content)
	return findings
}
