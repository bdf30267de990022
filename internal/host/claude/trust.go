package claude

import (
	"path/filepath"
	"runtime"
	"slices"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// managedFolder returns where an administrator's settings are.
func managedFolder() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

func managedSettings() string { return filepath.Join(managedFolder(), "managed-settings.json") }

// Obstacles finds the switches that turn all hooks off.
func (w wiring) Obstacles(root string) finding.List {
	layout := w.Layout()
	paths := slices.Compact([]string{
		filepath.Join(root, layout.Local),
		filepath.Join(git.MainWorktree(root), layout.Local),
		filepath.Join(root, layout.Project),
		layout.User,
		managedSettings(),
	})
	var findings finding.List
	overridden := false
	for _, path := range paths {
		content, err := disk.Read(path, host.MaxSettings)
		if err != nil {
			continue
		}
		name, inProject := disk.Within(root, path)
		if !inProject {
			name = path
		}
		doc, ignored := w.Load(name, content)
		if len(ignored) > 0 {
			continue
		}
		// A local false beats the project's true, and nothing beats the user's.
		disable := doc.Root.Get("disableAllHooks")
		if disable.True() && (name != layout.Project || !overridden) {
			findings = append(findings, finding.HooksDisabled.At(host.PlaceOf(name, disable),
				"disableAllHooks is true, so Claude Code runs no hook and no gate", "remove disableAllHooks"))
		}
		overridden = overridden || disable.Kind() == jsonedit.Bool
		if only := doc.Root.Get("allowManagedHooksOnly"); path == managedSettings() && only.True() {
			findings = append(findings, finding.HooksDisabled.At(host.PlaceOf(name, only),
				"allowManagedHooksOnly is true, so Claude Code runs none of the project's hooks",
				"ask whoever manages this machine"))
		}
	}
	return findings
}
