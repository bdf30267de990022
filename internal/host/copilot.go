package host

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/git"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/project"
	"github.com/harness/harness/manifest"
)

// copilot is GitHub Copilot CLI. The facts here were measured on 1.0.102.
type copilot struct{ *dialect }

// The case of an event's name picks the spelling of its input. harness wires
// camelCase, and reads both, since Claude Code's entries get PascalCase.
var copilotDialect = dialect{
	name: manifest.Copilot, title: "Copilot CLI",
	events: []alias{
		{"PreToolUse", "preToolUse"},
		{"PostToolUse", "postToolUse"},
		{"PostToolUseFailure", "postToolUseFailure"},
		{"UserPromptSubmit", "userPromptSubmitted"},
		{"Stop", "agentStop"},
		{"SessionStart", "sessionStart"},
		{"SessionEnd", "sessionEnd"},
		{"SubagentStart", "subagentStart"},
		{"SubagentStop", "subagentStop"},
		{"PreCompact", "preCompact"},
		{"PermissionRequest", "permissionRequest"},
		{"Notification", "notification"},
	},
	native: []string{"errorOccurred"},
	tools: []alias{
		{"Bash", "bash"},
		{"Read", "view"},
		{"Edit", "edit|apply_patch"},
		{"Write", "create|apply_patch"},
		{"Grep", "grep"},
		{"Glob", "glob"},
		{"Agent", "task"},
		{"Task", "task"},
		{"WebFetch", "web_fetch"},
	},
	flat: true, command: "bash", timeout: "timeoutSec", unit: time.Second, handlers: copilotHandlers,
}

func copilotHandlers() map[string]fields {
	text := field{kind: jsonedit.String}
	return map[string]fields{
		"command": {"bash": text, "powershell": text, "command": text, "cwd": text, "env": {kind: jsonedit.Object}, "timeoutSec": {kind: jsonedit.Number}, "comment": {}},
		"prompt":  {"prompt": {kind: jsonedit.String, required: true}},
		"http":    {"url": {kind: jsonedit.String, required: true}, "headers": {}, "allowedEnvVars": {}},
	}
}

func (c copilot) Layout() Layout {
	layout := Layout{
		Project: ".github/hooks/harness.json", User: filepath.Join(userFolder("COPILOT_HOME", ".copilot"), "hooks", "harness.json"),
		Variable: "COPILOT_PROJECT_DIR", Sets: []string{"CLAUDE_PROJECT_DIR", "COPILOT_CLI*"}, RunsTwins: true, Flat: true, WholeFolder: true, MostRetries: 8,
		Switches: []string{".github/copilot/settings.json", ".github/copilot/settings.local.json"}, Signs: []string{".github/copilot-instructions.md", ".github/copilot"},
	}
	for _, a := range c.events {
		layout.Borrows = append(layout.Borrows, a.claude)
	}
	return layout
}

func (copilot) Abilities() event.Abilities { return event.Abilities{CannotWarn: true} }

func (c copilot) Load(file string, content []byte) (*jsonedit.Document, finding.List) {
	return c.load(file, content, reading{fatal: func(root *jsonedit.Node) []fault {
		lists := fields{}
		for _, name := range c.knownEvents() {
			lists[name] = field{kind: jsonedit.Array}
		}
		return checkFields(root.Get("hooks"), lists, "")
	}})
}

// Inspect passes over the PascalCase events, which the host knows too.
func (c copilot) Inspect(file string, doc *jsonedit.Document) finding.List {
	both := *c.dialect
	both.native = slices.Concat(c.native, c.Layout().Borrows, []string{"ErrorOccurred"})
	return slices.DeleteFunc(both.Inspect(file, doc), func(f finding.Finding) bool {
		return f.ID == finding.DeadMatcher && slices.ContainsFunc(Events(doc), func(name string) bool { return slices.Contains(claudeToolEvents, name) })
	})
}

func (c copilot) Obstacles(root string) (findings finding.List) {
	layout, site := c.Layout(), project.Shared.At(root)
	trusted := os.Getenv("COPILOT_ALLOW_ALL") == "true"
	for _, name := range append(layout.Switches, filepath.Join(layout.Home(), "config.json"), filepath.Join(layout.Home(), "settings.json")) {
		config := peek(site.Path(name))
		if disable := config.Get("disableAllHooks"); disable.True() {
			findings = append(findings, finding.HooksDisabled.At(PlaceOf(name, disable), "disableAllHooks is true, so Copilot CLI runs no hook and no gate", "remove disableAllHooks"))
		}
		for _, dir := range config.Get("trustedFolders").Items() {
			_, above := disk.Within(disk.Resolve(dir.Str()), root)
			trusted = trusted || above && filepath.IsAbs(name)
		}
	}
	if top, inRepo := git.TopLevel(root); inRepo && top != root {
		findings = append(findings, finding.BelowRoot.In(layout.Project, "Copilot CLI loads hooks only from the top of the repository, so it runs none of this project's",
			"keep the manifest in "+top+", or take copilot out of hosts"))
	}
	if !trusted && (site.Has(path.Dir(layout.Project)) || site.Has(claude{}.Layout().Project)) {
		findings = append(findings, untrusted(c, finding.FolderUntrusted.In(path.Dir(layout.Project),
			"you haven't trusted this folder in Copilot CLI, so it skips the project's hooks in silence", "start copilot here, and trust the folder"))...)
	}
	return findings
}

func (c copilot) Decode(kind event.Kind, in Input) (ev event.Event, err error) {
	ev = event.Event{
		Kind: kind, Dir: in["cwd"].Str, Resumed: in["source"].Str == "resume", Transcript: in.first("transcriptPath", "transcript_path").Str,
		// A subagent has a session of its own, but counts towards its parent's.
		Session: in.first("parentAgentId", "parent_agent_id", "sessionId", "session_id").Str,
		Agent:   event.Agent{ID: in.first("agentId", "agent_id").Str, Type: in.first("agentType", "agent_type").Str},
		Text:    in.first("prompt", "response", "last_assistant_message").Str,
	}
	ev.Automatic = kind == event.Prompt && strings.HasPrefix(strings.TrimSpace(ev.Text), "<system_notification>")
	// A subagent's prompt and stop come on top of its own start and end.
	if !ev.Agent.Main() && (kind == event.Prompt || kind == event.Stop) {
		return event.Event{}, nil
	}
	if !ofCall(kind) {
		return ev, nil
	}
	tool, input := in.first("toolName", "tool_name").Str, in.first("toolArgs", "tool_input")
	if inner := gjson.Parse(input.Str); inner.IsObject() {
		input = inner
	}
	result := Input(in.first("toolResult", "tool_result").Map())
	ev.Result.Succeeded = result.first("resultType", "result_type").Str == "success"
	text := func(key string) string { return input.Get(key).Str }
	switch tool {
	case "bash", "Bash":
		if ev.Call, err = shellCall(tool, input); ev.Result.Succeeded {
			ev.Result = copilotResult(result.first("textResultForLlm", "text_result_for_llm").Str)
		}
	case "view", "Read":
		ev.Call, err = fileCall(tool, event.Read, len(input.Get("view_range").Array()) > 0, text("path"))
	case "create", "edit", "apply_patch", "Write", "Edit":
		paths := access.Patched(cmp.Or(input.Str, text("input"), text("patch")))
		if text("path") != "" {
			paths = append(paths, text("path"))
		}
		ev.Call, err = fileCall(tool, event.Write, false, paths...)
	case "grep", "rg", "Grep":
		ev.Call, err = CallOf("Grep", input)
		for i, each := range input.Get("paths").Array() {
			ev.Call.Paths = append(ev.Call.Paths[:i], cmp.Or(each.Str, "."))
		}
	case "task", "Agent":
		ev.Call = event.Call{Tool: tool, Action: event.Launch, AgentType: text("agent_type"), Model: text("model")}
		ev.Result.Detached = text("mode") == "background"
	default:
		ev.Call, err = c.otherCall(tool)
	}
	return ev, err
}

// copilotResult reads the line that the host puts after a command's output.
func copilotResult(text string) event.Result {
	last := text[strings.LastIndexByte(text, '\n')+1:]
	if _, code, found := strings.Cut(last, " with exit code "); found && last[0] == '<' {
		return event.Result{Succeeded: code == "0>"}
	}
	detached := strings.Contains(last, "background") || strings.Contains(last, "still running")
	return event.Result{Detached: detached, Unseen: !detached}
}

// Encode answers with flat keys, which both spellings obey.
func (copilot) Encode(kind event.Kind, answer event.Answer) []byte {
	out := map[string]string{"additionalContext": relayed(answer)}
	switch verdict := answer.Decision.Verdict(); {
	case verdict == event.Allow || verdict == event.Warn:
	case kind != event.BeforeTool:
		out["decision"], out["reason"] = "block", answer.Reason()
	case verdict == event.Ask:
		out["permissionDecision"], out["permissionDecisionReason"] = "ask", answer.Reason()
	default:
		out["permissionDecision"], out["permissionDecisionReason"] = "deny", answer.Reason()
	}
	return spoken(out)
}

func (c copilot) Sample(entry Entry, root string) []jsonedit.Member {
	input := []jsonedit.Member{Member("sessionId", "harness-doctor"), Member("timestamp", 0), Member("cwd", root)}
	if !c.onTools(entry.Event) {
		return append(input, Member("prompt", "Say hello."))
	}
	tool, arguments := c.sampleCall(entry, root, "path")
	return append(input, Member("toolName", tool), Member("toolArgs", arguments))
}
