package copilot

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/claude"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/patch"
)

// vsCode is the protocol of VS Code's own agent, which loads Copilot's and Claude Code's files and has other tools. It
// is built from the vendor's documentation and source, and untested on the real client.
var vsCode = host.Protocol{
	// How a subagent's calls are marked isn't documented.
	Abilities: event.Abilities{HidesSubagents: true},
	Decode:    decodeVSCode,
	Encode:    encodeVSCode,
}

// isFromVSCode goes by the tool's name, or else by keys that neither Copilot CLI nor Claude Code sends together.
func isFromVSCode(in host.Input) bool {
	has := func(key string) bool { return in[key].Exists() }
	if tool := in["tool_name"].Str; tool != "" && vsCodeCall(tool, gjson.Result{}).Action != "" {
		return true
	}
	isPascal := has("hook_event_name") && has("transcript_path") && !has("stop_reason") && !has("permission_mode")
	return has("timestamp") && (has("hookEventName") || isPascal)
}

var vsCodeKeys = []event.KeyAlias{
	{Canonical: "file_path", Own: "filePath"},
	{Canonical: "content", Own: "code"},
	{Canonical: "old_string", Own: "oldString"},
	{Canonical: "new_string", Own: "newString"},
	{Canonical: "new_source", Own: "newCode"},
	{Canonical: "edits", Own: "replacements"},
	{Canonical: "subagent_type", Own: "agentName"},
}

func decodeVSCode(kind event.Kind, in host.Input) event.Event {
	if kind == event.AgentStart || kind == event.AgentStop {
		return event.Event{}
	}

	ev := event.Event{
		Kind:       kind,
		Dir:        in["cwd"].Str,
		Session:    in.First("session_id", "sessionId").Str,
		Transcript: in["transcript_path"].Str,
		Text:       in.First("prompt", "tool_response").Str,
	}

	if !kind.IsOfCall() {
		return ev
	}

	ev.Call = in.Call(vsCodeCall, vsCodeKeys)
	if kind == event.AfterTool {
		// The event has a command's output, and not its exit code.
		ev.Result = event.Result{Succeeded: ev.Call.Action != event.Run, Unseen: ev.Call.Action == event.Run}
		ev.Result.Output = event.FinalOutputOf(in["tool_response"])
	}
	return ev
}

// vsCodeCall reads a tool under its name in the source, or under the one that the documentation's examples use.
func vsCodeCall(tool string, input gjson.Result) event.Call {
	text := func(key string) string { return input.Get(key).Str }
	switch tool {
	case "run_in_terminal", "runInTerminal", "runTerminalCommand", "send_to_terminal":
		return event.Call{Tool: "Bash", Action: event.Run, Command: text("command")}
	case "create_and_run_task":
		words := []string{text("task.command")}
		for _, arg := range input.Get("task.args").Array() {
			words = append(words, string(shell.Quote([]string{arg.Str})))
		}
		return event.Call{Tool: tool, Action: event.Run, Command: strings.Join(words, " ")}
	case "read_file", "readFile", "view_image":
		partial := input.Get("endLine").Exists() || input.Get("limit").Exists()
		return event.Call{Tool: "Read", Action: event.Read, Paths: vsCodePaths(input), Partial: partial}
	case "create_file", "createFile":
		return event.Call{Tool: "Write", Action: event.Write, Paths: vsCodePaths(input)}
	case "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "editFiles":
		return event.Call{Tool: "Edit", Action: event.Write, Paths: vsCodePaths(input)}
	case "edit_notebook_file":
		return event.Call{Tool: "NotebookEdit", Action: event.Write, Paths: vsCodePaths(input)}
	case "apply_patch":
		return event.Call{Tool: "Edit", Action: event.Write, Paths: patch.Paths(text("input")), Patch: text("input")}
	case "grep_search":
		call := event.Call{Tool: "Grep", Action: event.Search, Paths: []string{"."}}
		if pattern := text("includePattern"); fspath.IsAbs(pattern) {
			call.Paths[0], _, _ = strings.Cut(pattern, "*")
		} else if pattern != "" {
			call.Filter = []string{pattern}
		} else if input.Get("includeIgnoredFiles").Bool() {
			call.Filter = []string{"*"}
		}
		return call
	case "runSubagent":
		agentType := cmp.Or(text("agentName"), "general-purpose")
		return event.Call{Tool: "Agent", Action: event.Launch, AgentType: agentType, Model: text("model")}
	}

	call := event.Call{Tool: tool, Action: vsCodeUnjudged.ActionOf(tool)}
	if joined, isMCP := strings.CutPrefix(tool, "mcp_"); isMCP {
		call.OtherNames = event.MCPNames(joined, "_")
	} else if tool == "fetch_webpage" {
		call.OtherNames = []string{"WebFetch"}
	}
	return call
}

var vsCodeUnjudged = event.Unjudged{
	Inert: []string{
		"fetch_webpage", "file_search", "get_errors", "get_task_output", "get_terminal_output", "list_dir",
		"manage_todo_list", "semantic_search",
	},
	Indirect: []string{"run_notebook_cell", "run_task", "run_vscode_command", "runTests"},
}

func vsCodePaths(input gjson.Result) []string {
	var paths []string
	for _, key := range []string{"filePath", "path", "files", "replacements.#.filePath"} {
		for _, path := range input.Get(key).Array() {
			paths = append(paths, cmp.Or(path.Str, path.Get("path").Str))
		}
	}
	return paths
}

// encodeVSCode answers as Claude Code is answered, except for the refusal of a stop.
func encodeVSCode(kind event.Kind, answer event.Answer) []byte {
	out := host.Output(bytes.TrimSpace(claude.Host().Encode(kind, answer)))
	if kind == event.Stop && answer.Decision.Verdict().Stops() {
		out = out.With("hookSpecificOutput.hookEventName", "Stop")
		out = out.With("hookSpecificOutput.decision", "block")
		out = out.With("hookSpecificOutput.reason", answer.Reason())
	}
	return out.Line()
}
