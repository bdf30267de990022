package opencode

import (
	"cmp"
	"os"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/patch"
	"github.com/harness/harness/internal/lib/textsearch"
)

var inputKeys = []event.KeyAlias{
	{Canonical: "file_path", Own: "filePath"},
	{Canonical: "old_string", Own: "oldString"},
	{Canonical: "new_string", Own: "newString"},
	{Canonical: "replace_all", Own: "replaceAll"},
	{Canonical: "glob", Own: "include"},
}

// skillKeys are apart, since any MCP tool may have a key called name.
var skillKeys = []event.KeyAlias{{Canonical: "skill", Own: "name"}}

var unjudged = event.Unjudged{
	Inert: []string{
		// The plugin gives this name to the output of a command that the person has run.
		"!",
		"StructuredOutput", "glob", "invalid", "list_mcp_resource_templates", "list_mcp_resources", "lsp", "plan_exit",
		"question", "skill", "todowrite", "webfetch", "websearch",
	},
	// The hooks see each MCP call that the script of execute makes.
	Indirect: []string{"execute"},
}

func withCall(ev event.Event, in host.Input) event.Event {
	tool, input := in["tool_name"].Str, in["tool_input"]
	ev.Call = callOf(tool, input, ev.Dir)
	ev.Call.ID, ev.Call.Tool, ev.Call.HostTool = in["tool_use_id"].Str, dialect.CanonicalTool(tool), tool
	ev.Call.Input = event.InputOf(input, inputKeys...)
	if tool == "skill" {
		ev.Call.Input = event.InputOf(input, skillKeys...)
	}

	// OpenCode checks a call's arguments only after the hook, and then tells the model what is wrong with them.
	if tool != "" && input.IsObject() && ev.Call.Check() != nil {
		ev.Call = event.Call{ID: ev.Call.ID, Tool: "invalid", HostTool: tool, Input: ev.Call.Input, Action: event.Inert}
	}

	if ev.Call.Action == event.Run {
		ev.Dir = host.PathFrom(ev.Dir, input.Get("workdir").Str)
		ev.Call.Shell = shellOf(cmp.Or(in["shell"].Str, os.Getenv("SHELL")))
	}
	if ev.Kind == event.AfterTool {
		ev.Result = resultOf(ev.Call, in["tool_response"])
	}
	ev.Result.Output = event.OutputOf(in["tool_response"])
	return ev
}

func callOf(tool string, input gjson.Result, dir string) event.Call {
	text := func(key string) string { return input.Get(key).Str }
	switch tool {
	case "bash":
		return event.Call{Action: event.Run, Command: text("command")}
	case "read":
		isPartial := input.Get("offset").Type != gjson.Null || input.Get("limit").Type != gjson.Null
		return event.Call{Action: event.Read, Paths: []string{text("filePath")}, Partial: isPartial}
	case "write", "edit":
		return event.Call{Action: event.Write, Paths: []string{text("filePath")}}
	case "apply_patch":
		edits := withSpacedHeaders(text("patchText"))
		return event.Call{Action: event.Write, Paths: patch.Paths(edits), Patch: edits}
	case "grep":
		call := event.Call{Action: event.Search, Paths: []string{searchedFolder(dir, text("path"))}}
		call.Pattern = textsearch.Pattern{Texts: []string{text("pattern")}}
		if include := text("include"); include != "" {
			call.Filter = []string{include}
		}
		return call
	case "task":
		return event.Call{Action: event.Launch, AgentType: text("subagent_type")}
	}

	if action := unjudged.ActionOf(tool); action != "" {
		return event.Call{Action: action}
	}
	return event.Call{OtherNames: event.MCPNames(tool, "_")}
}

// withSpacedHeaders returns a patch in its usual spelling. OpenCode also reads a header with no space before the name.
func withSpacedHeaders(text string) string {
	for _, header := range []string{"\n*** Add File:", "\n*** Update File:", "\n*** Delete File:", "\n*** Move to:"} {
		text = strings.ReplaceAll(strings.ReplaceAll(text, header+" ", header), header, header+" ")
	}
	return text
}

// searchedFolder returns where grep looks. Given a file or an unused name, it searches the whole folder above.
func searchedFolder(dir, named string) string {
	if named == "" {
		return "."
	}
	place := fspath.Of(dir).Locate(named)
	if place.IsDir {
		return named
	}
	return string(place.Resolved.Dir())
}

// shellOf returns what the tool named bash gives its line to, by the shell that the person has set. OpenCode passes
// over fish and Nushell.
func shellOf(program string) event.Shell {
	switch strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/"))), ".exe") {
	case "pwsh", "powershell":
		return event.PowerShell
	case "bash", "zsh", "sh":
		return event.Bash
	}
	return event.SystemShell
}

// resultOf reads how a call ended that didn't fail as a tool. A command that fails or runs out of time is among those.
func resultOf(call event.Call, response gjson.Result) event.Result {
	metadata := response.Get("metadata")
	switch call.Action {
	case event.Run:
		exit := metadata.Get("exit")
		return event.Result{Succeeded: exit.Type == gjson.Number && exit.Num == 0, Unseen: !exit.Exists()}
	case event.Launch:
		agent, isDetached := metadata.Get("sessionId").Str, metadata.Get("background").Bool()
		return event.Result{Succeeded: agent != "" && !isDetached, Detached: isDetached, Agent: agent}
	default:
		return event.Result{Succeeded: !response.Get("isError").Bool()}
	}
}
