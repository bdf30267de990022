package host

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// claude is Claude Code.
type claude struct{ *dialect }

var claudeDialect = dialect{
	name: manifest.Claude, title: "Claude Code", native: claudeEvents,
	command: "command", timeout: "timeout", unit: time.Second, handlers: claudeHandlers,
}

func (claude) Abilities() event.Abilities { return event.Abilities{} }

// userFolder returns a host's folder in the person's home, unless a variable names another.
func userFolder(variable, name string) string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv(variable), filepath.Join(home, name))
}

func (claude) Layout() Layout {
	return Layout{
		Project: ".claude/settings.json", Local: ".claude/settings.local.json", Agents: ".claude/agents",
		User:     filepath.Join(userFolder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"),
		Variable: "CLAUDE_PROJECT_DIR", Wanders: true, RootOnly: true, Signs: []string{".claude", "CLAUDE.md"},
		Sets: []string{"CLAUDE_CODE_*", "CLAUDE_CONFIG_DIR", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE"},
	}
}

func (c claude) Obstacles(root string) finding.List {
	var findings finding.List
	layout := c.Layout()
	local := filepath.Join(git.MainWorktree(root), layout.Local)
	managed := "/etc/claude-code/managed-settings.json"
	if runtime.GOOS == "darwin" {
		managed = "/Library/Application Support/ClaudeCode/managed-settings.json"
	}
	overridden := false
	for _, path := range slices.Compact([]string{filepath.Join(root, layout.Local), local, filepath.Join(root, layout.Project), layout.User, managed}) {
		content, err := disk.Read(path, MaxSettings)
		if err != nil {
			continue
		}
		name, inProject := disk.Within(root, path)
		if !inProject {
			name = path
		}
		doc, ignored := c.Load(name, content)
		if len(ignored) > 0 {
			continue
		}
		// A local false beats the project's true, and nothing beats the user's.
		disable := doc.Root.Get("disableAllHooks")
		if disable.True() && (name != layout.Project || !overridden) {
			findings = append(findings, finding.HooksDisabled.At(PlaceOf(name, disable),
				"disableAllHooks is true, so "+c.Title()+" runs no hook and no gate", "remove disableAllHooks"))
		}
		overridden = overridden || disable.Kind() == jsonedit.Bool
		if only := doc.Root.Get("allowManagedHooksOnly"); path == managed && only.True() {
			findings = append(findings, finding.HooksDisabled.At(PlaceOf(name, only),
				"allowManagedHooksOnly is true, so "+c.Title()+" runs none of the project's hooks", "ask whoever manages this machine"))
		}
	}
	return findings
}
