package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/disk"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// cursor is Cursor. It is built from the vendor's documentation, and untested on the real client.
type cursor struct{ *dialect }

var cursorDialect = dialect{
	name: manifest.Cursor, title: "Cursor",
	events: []alias{
		{"PreToolUse", "preToolUse"},
		{"PostToolUse", "postToolUse"},
		{"PostToolUseFailure", "postToolUseFailure"},
		{"UserPromptSubmit", "beforeSubmitPrompt"},
		{"Stop", "stop"},
		{"SessionStart", "sessionStart"},
		{"SessionEnd", "sessionEnd"},
		{"SubagentStart", "subagentStart"},
		{"SubagentStop", "subagentStop"},
		{"PreCompact", "preCompact"},
	},
	native: []string{
		"afterAgentResponse", "afterAgentThought", "afterFileEdit", "afterMCPExecution", "afterShellExecution", "afterTabFileEdit",
		"beforeMCPExecution", "beforeReadFile", "beforeShellExecution", "beforeTabFileRead", "workspaceOpen",
	},
	tools: []alias{{"Bash", "Shell"}, {"Read", "Read"}, {"Write", "Write"}, {"Edit", "Write"}, {"Grep", "Grep"}, {"Task", "Task"}, {"Agent", "Task"}},
	flat:  true, untyped: true, command: "command", timeout: "timeout", unit: time.Second, handlers: cursorHandlers,
}

func cursorHandlers() map[string]fields {
	needed := field{kind: jsonedit.String, required: true}
	return map[string]fields{
		"command": {"command": needed, "timeout": {kind: jsonedit.Number}, "failClosed": {kind: jsonedit.Bool}, "loop_limit": {}},
		"prompt":  {"prompt": needed, "model": {}, "timeout": {kind: jsonedit.Number}, "failClosed": {}, "loop_limit": {}},
	}
}

func (cursor) Layout() Layout {
	return Layout{
		Project: ".cursor/hooks.json", User: filepath.Join(userFolder("", ".cursor"), "hooks.json"),
		Variable: "CURSOR_PROJECT_DIR", Sets: []string{"CLAUDE_PROJECT_DIR", "CURSOR_*"}, Flat: true, Signs: []string{".cursor", ".cursorrules"},
		Borrows:     []string{"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SubagentStop", "SessionStart", "SessionEnd", "PreCompact"},
		BorrowsUser: true, MostRetries: 5,
	}
}

// Abilities has HidesSubagents since how their calls are marked isn't documented.
func (cursor) Abilities() event.Abilities {
	return event.Abilities{CannotAsk: true, CannotWarn: true, HidesSubagents: true}
}

// EventName leaves out a subagent's own events, which can't be joined to its calls.
func (c cursor) EventName(kind event.Kind) string {
	if kind == event.AgentStart || kind == event.AgentStop {
		return ""
	}
	return c.dialect.EventName(kind)
}

func (c cursor) Load(file string, content []byte) (*jsonedit.Document, finding.List) {
	return c.load(file, content, reading{comments: true, bom: true, fatal: func(root *jsonedit.Node) []fault {
		return checkFields(root, fields{"version": {kind: jsonedit.Number, required: root.Get("hooks").Len() > 0}}, "")
	}})
}

// Obstacles can't tell whether a workspace is trusted: the editor keeps that in its own database.
func (c cursor) Obstacles(root string) finding.List {
	name := c.Layout().Project
	content, _ := disk.Read(filepath.Join(root, name), MaxSettings) // what can't be read has no events
	doc, _ := c.Load(name, content)
	if doc == nil {
		return nil
	}
	return slices.DeleteFunc(c.Inspect(name, doc), func(f finding.Finding) bool { return f.ID != finding.UnknownEvent })
}

func (c cursor) Decode(kind event.Kind, in Input) (ev event.Event, err error) {
	if status := in["status"].Str; kind == event.Stop && status != "" && status != "completed" || c.EventName(kind) == "" {
		return event.Event{}, nil
	}
	ev = event.Event{
		Kind: kind, Session: in.first("conversation_id", "session_id").Str, Transcript: in["transcript_path"].Str,
		Dir: cmp.Or(in["cwd"].Str, in["workspace_roots"].Get("0").Str), Text: in["prompt"].Str,
	}
	if !ofCall(kind) {
		return ev, nil
	}
	tool, input := in["tool_name"].Str, in["tool_input"]
	file := Input(input.Map()).first("file_path", "path", "target_file", "target_notebook").Str
	ev.Result.Succeeded = kind == event.AfterTool
	switch tool {
	case "Shell":
		ev.Dir = within(ev.Dir, cmp.Or(input.Get("working_directory").Str, input.Get("cwd").Str))
		code := gjson.Get(in["tool_output"].String(), "exitCode")
		if ev.Call, err = shellCall(tool, input); kind == event.AfterTool {
			ev.Result = event.Result{Succeeded: code.Raw == "0", Unseen: code.Type != gjson.Number}
		}
	case "Read":
		ev.Call, err = fileCall(tool, event.Read, input.Get("offset").Exists() || input.Get("limit").Exists(), file)
	case "Write", "Edit", "StrReplace", "Delete", "EditNotebook":
		ev.Call, err = fileCall(tool, event.Write, false, file)
	case "Grep":
		ev.Call, err = fileCall(tool, event.Search, false, cmp.Or(file, "."))
		ev.Call.Filter = strings.Fields(input.Get("glob").Str)
	case "Task":
		ev.Call, err = CallOf(tool, input)
		ev.Text = in["tool_output"].Str
	default:
		ev.Call, err = c.otherCall(tool)
	}
	ev.Call.ID = in["tool_use_id"].Str
	return ev, err
}

// Encode says "allow" where the other hosts get silence. Some releases are
// reported to take silence for a refusal, and allow doesn't skip Cursor's own approval.
func (cursor) Encode(kind event.Kind, answer event.Answer) []byte {
	switch verdict := answer.Decision.Verdict(); {
	case kind == event.BeforeTool && (verdict == event.Block || verdict == event.Ask):
		return spoken(map[string]string{"permission": "deny", "user_message": answer.Reason(), "agent_message": answer.Reason()})
	case kind == event.BeforeTool:
		return spoken(map[string]string{"permission": "allow"})
	case kind == event.Stop && verdict == event.Block:
		return spoken(map[string]string{"followup_message": answer.Reason()})
	case kind == event.SessionStart || kind == event.AfterTool:
		return spoken(map[string]string{"additional_context": relayed(answer)})
	}
	return nil
}

func (c cursor) Sample(entry Entry, root string) []jsonedit.Member {
	return append(c.dialect.Sample(entry, root), Member("conversation_id", "harness-doctor"), Member("workspace_roots", []string{root}))
}
