package host

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// codex is Codex CLI. The facts here were measured on 0.177.3.
type codex struct{ *dialect }

var codexDialect = dialect{
	name: manifest.Codex, title: "Codex",
	native: []string{
		"Interrupt", "PermissionRequest", "PostCompact", "PostToolUse", "PreCompact", "PreToolUse",
		"SessionEnd", "SessionStart", "Stop", "SubagentStart", "SubagentStop", "UserPromptSubmit",
	},
	// Its matchers take Edit and Write for apply_patch.
	tools:   []alias{{"Bash", "Bash"}, {"Edit", "Edit"}, {"Write", "Write"}, {"Agent", ".*spawn_agent"}, {"Task", ".*spawn_agent"}},
	command: "command", timeout: "timeout", unit: time.Second, mcp: "__", handlers: codexHandlers,
}

func codexHandlers() map[string]fields {
	text := field{kind: jsonedit.String}
	return map[string]fields{"mcp_tool": {}, "command": {
		"command": {kind: jsonedit.String, required: true}, "commandWindows": text, "statusMessage": text, "async": {kind: jsonedit.Bool},
		"timeout": {kind: jsonedit.Number, whole: true}, "onFailure": {choices: []string{"continue", "block"}},
	}}
}

func (codex) Layout() Layout {
	return Layout{
		Project: ".codex/hooks.json", User: filepath.Join(userFolder("CODEX_HOME", ".codex"), "hooks.json"),
		Sets: []string{"CODEX_HOME"}, Wanders: true, RunsTwins: true, Switches: []string{".codex/config.toml"}, Signs: []string{".codex"},
	}
}

func (codex) Abilities() event.Abilities { return event.Abilities{CannotAsk: true, ReadsByShell: true} }

func (c codex) Load(file string, content []byte) (*jsonedit.Document, finding.List) {
	return c.load(file, content, reading{fatal: c.fatalFaults})
}

func (c codex) fatalFaults(root *jsonedit.Node) []fault {
	faults := checkFields(root, fields{"hooks": {kind: jsonedit.Object}}, "")
	for _, member := range root.Members() {
		if key := member.Key(); key != "hooks" && key != "description" {
			faults = append(faults, faultAt(member, fmt.Sprintf(`%q is a top-level key, and only "hooks" and "description" may be`, key), `remove it, or move it into "hooks"`))
		}
	}
	for _, first := range shadowed(root.Get("hooks")) {
		faults = append(faults, faultAt(first, fmt.Sprintf("%q is written twice", first.Key()), "merge the two into one"))
	}
	for _, event := range effective(root.Get("hooks")) {
		if !slices.Contains(c.native, event.Key()) {
			continue
		}
		faults = append(faults, checkFields(event.Parent(), fields{event.Key(): {kind: jsonedit.Array}}, "")...)
		// It passes over a group without handlers, a null for a value, and the types that it can't run yet.
		for _, f := range c.shapeFaults(event) {
			if kind := f.node.Get("type").Str(); f.node != event && f.node.Parent() != event && f.node.Kind() != jsonedit.Null && kind != "prompt" && kind != "agent" {
				faults = append(faults, f)
			}
		}
	}
	return faults
}

func (c codex) Decode(kind event.Kind, in Input) (ev event.Event, err error) {
	ev = in.common(kind)
	if ev.Text = in.first("prompt", "last_assistant_message").Str; !ofCall(kind) {
		return ev, nil
	}
	tool, input := in["tool_name"].Str, in["tool_input"]
	ev.Result.Succeeded = kind == event.AfterTool && !in["tool_response"].Get("isError").Bool()
	switch {
	case tool == "Bash":
		if ev.Call, err = shellCall(tool, input); kind == event.AfterTool {
			ev.Result = codexResult(ev.Transcript, in["tool_use_id"].Str)
		}
	case tool == "apply_patch":
		ev.Call, err = fileCall(tool, event.Write, false, access.Patched(input.Get("command").Str)...)
	case tool == "view_image":
		ev.Call, err = fileCall(tool, event.Read, true, input.Get("path").Str)
	case strings.HasSuffix(tool, "spawn_agent"):
		ev.Call = event.Call{Tool: tool, Action: event.Launch, AgentType: cmp.Or(input.Get("agent_type").Str, "default"), Model: input.Get("model").Str}
		ev.Result = event.Result{Detached: true}
	case strings.HasSuffix(tool, "interrupt_agent"):
		ev.Call = event.Call{Tool: tool, Action: event.Halt}
	default:
		ev.Call, err = c.otherCall(tool)
	}
	ev.Call.ID = in["tool_use_id"].Str
	return ev, err
}

// codexResult reads a command's exit code from the end of the transcript, since the event lacks it.
func codexResult(transcript, call string) event.Result {
	// The record holds the command's output, so it may be long.
	for _, length := range []int64{32 << 10, 8 << 20} {
		lines := bytes.Split(disk.Tail(transcript, length), []byte{'\n'})
		for _, line := range slices.Backward(lines) {
			if call == "" || !bytes.Contains(line, []byte(`"item_completed"`)) || !gjson.ValidBytes(line) {
				continue
			}
			if item := gjson.GetBytes(line, "payload.item"); item.Get("id").Str == call && item.Get("exit_code").Type == gjson.Number {
				return event.Result{Succeeded: item.Get("exit_code").Int() == 0}
			}
		}
	}
	return event.Result{Unseen: true}
}

func (c codex) Encode(kind event.Kind, answer event.Answer) []byte {
	return c.claudeAnswer(kind, answer)
}
