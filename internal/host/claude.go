package host

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/manifest"
)

// claude is Claude Code.
type claude struct{}

func (claude) Name() manifest.Host { return manifest.Claude }
func (claude) Title() string       { return "Claude Code" }

func (claude) Layout() Layout {
	home, _ := os.UserHomeDir()
	return Layout{
		Project: ".claude/settings.json", Local: ".claude/settings.local.json", Agents: ".claude/agents",
		User:     filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json"),
		Variable: "CLAUDE_PROJECT_DIR", Wanders: true, RootOnly: true,
		Sets: []string{"CLAUDE_CODE_*", "CLAUDE_CONFIG_DIR", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE"},
	}
}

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

func (claude) Entry(hook manifest.Hook) Entry {
	fields := []jsonedit.Member{{Key: "type", Value: jsonedit.Marshal("command")}}
	if kind, ok := hook.HostOptions["type"]; ok {
		fields[0].Value = kind
	}
	if hook.Command != "" {
		fields = append(fields, jsonedit.Member{Key: "command", Value: jsonedit.Marshal(hook.Command)})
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

func (claude) Hook(entry Entry) manifest.Hook {
	hook := manifest.Hook{Event: manifest.EventName(entry.Event), Matcher: entry.Matcher, HostOptions: map[string]json.RawMessage{}}
	for key, value := range gjson.ParseBytes(entry.Handler).ForEach {
		switch {
		case key.Str == "command":
			hook.Command = value.Str
		case key.Str == "timeout":
			hook.Timeout = manifest.Duration(math.Round(value.Num * float64(time.Second)))
		case key.Str != "type" || value.Str != "command":
			hook.HostOptions[key.Str] = json.RawMessage(value.Raw)
		}
	}
	return hook
}
