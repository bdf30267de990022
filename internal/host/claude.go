package host

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/shell"
	"github.com/harness/harness/manifest"
)

// claude is Claude Code.
type claude struct{}

func (claude) Name() manifest.Host { return manifest.Claude }
func (claude) Title() string       { return "Claude Code" }
func (claude) File() string        { return ".claude/settings.json" }

func (claude) UserFile() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json")
}

func (c claude) HookFiles() []string { return []string{c.File(), ".claude/settings.local.json"} }

func (claude) EventName(kind event.Kind) string {
	switch kind {
	case event.SessionStart:
		return "SessionStart"
	case event.BeforeTool:
		return "PreToolUse"
	case event.Prompt:
		return "UserPromptSubmit"
	case event.AfterTool:
		return "PostToolUse"
	case event.ToolFailed:
		return "PostToolUseFailure"
	case event.AgentStart:
		return "SubagentStart"
	case event.AgentStop:
		return "SubagentStop"
	case event.Stop:
		return "Stop"
	}
	return ""
}

// GateEntry sources the launcher, so that neither a lost run bit nor a missing
// file ends in status 2, which the host takes for a refusal.
func (c claude) GateEntry(kind event.Kind) Entry {
	name := c.EventName(kind)
	command := fmt.Sprintf(`cd "${CLAUDE_PROJECT_DIR}" && [ -f %[1]s ] || exit 0; set -- claude %[2]s; . %[1]s`, project.Launcher, name)
	return c.HookEntry(&manifest.Hook{Event: manifest.EventName(name), Command: command, Timeout: manifest.Duration(GateTimeout(kind))})
}

func (claude) HookEntry(hook *manifest.Hook) Entry {
	fields := []jsonedit.Member{{Key: "type", Value: jsonedit.Marshal("command")}}
	if kind, ok := hook.HostOptions["type"]; ok {
		fields[0].Value = kind
	}
	command := hook.Command
	if _, direct := hook.HostOptions["args"]; hook.Script != "" && direct {
		// With args the host starts the program itself, and reads no quotes.
		command = "${CLAUDE_PROJECT_DIR}/" + string(hook.Script)
	} else if hook.Script != "" {
		command = `"${CLAUDE_PROJECT_DIR}"/` + string(shell.Quote([]manifest.Path{hook.Script}))
	}
	if command != "" {
		fields = append(fields, jsonedit.Member{Key: "command", Value: jsonedit.Marshal(command)})
	}
	if hook.Timeout != 0 {
		fields = append(fields, jsonedit.Member{Key: "timeout", Value: jsonedit.Marshal(time.Duration(hook.Timeout).Seconds())})
	}
	for _, key := range slices.Sorted(maps.Keys(hook.HostOptions)) {
		if key != "type" {
			fields = append(fields, jsonedit.Member{Key: key, Value: hook.HostOptions[key]})
		}
	}
	return Entry{Event: string(hook.Event), Matcher: hook.Matcher, Handler: jsonedit.ObjectOf(fields...)}
}
