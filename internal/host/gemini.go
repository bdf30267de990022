package host

import (
	"cmp"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/project"
	"github.com/harness/harness/manifest"
)

// gemini is Gemini CLI. The facts here were measured on 0.72.0.
type gemini struct{ *dialect }

var geminiDialect = dialect{
	name: manifest.Gemini, title: "Gemini CLI",
	events: []alias{
		{"PreToolUse", "BeforeTool"}, {"PostToolUse", "AfterTool"}, {"UserPromptSubmit", "BeforeAgent"}, {"Stop", "AfterAgent"}, {"PreCompact", "PreCompress"},
	},
	native: []string{"AfterModel", "BeforeModel", "BeforeToolSelection", "Notification", "SessionEnd", "SessionStart"},
	tools: []alias{
		{"Bash", "run_shell_command"},
		{"Read", "read_file"},
		{"Edit", "replace"},
		{"Write", "write_file"},
		{"Grep", "grep_search"},
		{"Glob", "glob"},
		{"Agent", "invoke_agent"},
		{"Task", "invoke_agent"},
		{"WebFetch", "web_fetch"},
		{"WebSearch", "google_web_search"},
		{"TodoWrite", "write_todos"},
	},
	command: "command", timeout: "timeout", unit: time.Millisecond, mcp: "_", handlers: geminiHandlers,
}

func geminiHandlers() map[string]fields {
	return map[string]fields{"command": {
		"command": {kind: jsonedit.String, required: true}, "timeout": {kind: jsonedit.Number}, "name": {}, "description": {}, "env": {},
	}}
}

func (gemini) Layout() Layout {
	return Layout{
		Project: ".gemini/settings.json", User: filepath.Join(userFolder("GEMINI_CLI_HOME", ""), ".gemini", "settings.json"),
		Variable: "GEMINI_PROJECT_DIR", Sets: []string{"CLAUDE_PROJECT_DIR", "GEMINI_CWD", "GEMINI_SESSION_ID", "GEMINI_PLANS_DIR"},
		RootOnly: true, PastesVariable: true, Signs: []string{".gemini", "GEMINI.md"},
	}
}

// Abilities has CannotAsk since a question hangs the client when it runs headless.
func (gemini) Abilities() event.Abilities {
	return event.Abilities{CannotAsk: true, HidesSubagents: true}
}

func (g gemini) Load(file string, content []byte) (*jsonedit.Document, finding.List) {
	return g.load(file, content, reading{comments: true, outcome: "doesn't start with this file"})
}

func (g gemini) Obstacles(root string) (findings finding.List) {
	layout, site := g.Layout(), project.Shared.At(root)
	for _, name := range []string{layout.Project, layout.User} {
		if enabled := peek(site.Path(name)).Get("hooksConfig").Get("enabled"); enabled.True() {
			break
		} else if enabled.Kind() == jsonedit.Bool {
			findings = append(findings, finding.HooksDisabled.At(PlaceOf(name, enabled), "hooksConfig.enabled is false, so Gemini CLI runs no hook and no gate", "remove that key"))
		}
	}
	if peek(site.Path(layout.Project)).Get("hooks").Len() > 0 && !g.trusts(root) {
		findings = append(findings, untrusted(g, finding.FolderUntrusted.In(layout.Project,
			"you haven't trusted this folder in Gemini CLI, so it skips these hooks", "start gemini here, and trust the folder"))...)
	}
	return findings
}

// trusts goes by the rule for the nearest folder above root.
func (g gemini) trusts(root string) bool {
	layout := g.Layout()
	asks := peek(layout.User).Get("security").Get("folderTrust").Get("enabled")
	if os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" || asks.Kind() == jsonedit.Bool && !asks.True() {
		return true
	}
	trusted, nearest := false, ""
	for _, rule := range peek(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(layout.Home(), "trustedFolders.json"))).Members() {
		dir := disk.Resolve(rule.Key())
		if rule.Str() == "TRUST_PARENT" {
			dir = filepath.Dir(dir)
		}
		if _, above := disk.Within(dir, root); above && len(dir) > len(nearest) {
			trusted, nearest = rule.Str() != "DO_NOT_TRUST", dir
		}
	}
	return trusted
}

func (g gemini) Decode(kind event.Kind, in Input) (ev event.Event, err error) {
	ev = in.common(kind)
	if ev.Text = in.first("prompt_response", "prompt").Str; !ofCall(kind) {
		return ev, nil
	}
	tool, input, response := in["tool_name"].Str, in["tool_input"], in["tool_response"]
	text := func(key string) string { return input.Get(key).Str }
	ev.Result.Succeeded = kind == event.AfterTool && !response.Get("error").Exists()
	switch tool {
	case "run_shell_command":
		ev.Dir = within(ev.Dir, text("dir_path"))
		if ev.Call, err = shellCall(tool, input); ev.Result.Succeeded {
			ev.Result = geminiResult(response.Get("llmContent").Str)
		}
	case "read_file":
		ev.Call, err = fileCall(tool, event.Read, input.Get("start_line").Exists() || input.Get("end_line").Exists() || input.Get("limit").Exists(), geminiPaths(ev.Dir, text("file_path"), false)[0])
	case "write_file", "replace":
		ev.Call, err = fileCall(tool, event.Write, false, geminiPaths(ev.Dir, text("file_path"), tool == "replace")...)
	case "grep_search":
		ev.Call, err = fileCall(tool, event.Search, input.Get("names_only").Bool(), cmp.Or(text("dir_path"), "."))
		ev.Call.Filter = strings.Fields(text("include_pattern"))
	case "read_many_files":
		ev.Call, err = fileCall(tool, event.Search, false, ".")
		for _, pattern := range input.Get("include").Array() {
			ev.Call.Filter = append(ev.Call.Filter, pattern.Str)
		}
	case "invoke_agent":
		result := response.Get("returnDisplay.result").Str
		ev.Call, ev.Text = event.Call{Tool: tool, Action: event.Launch, AgentType: text("agent_name")}, cmp.Or(gjson.Get(result, "response").Str, result)
		ev.Result.Succeeded = response.Get("returnDisplay.terminateReason").Str == "GOAL"
	default:
		if server := in["mcp_context"].Get("server_name").Str; server != "" {
			tool = "mcp__" + server + "__" + in["mcp_context"].Get("tool_name").Str
		}
		ev.Call, err = g.otherCall(tool)
	}
	return ev, err
}

// geminiPaths returns the files that the host may take a tool's path for, the
// likeliest first. It drops a leading @ and decodes percent signs, and replace
// searches the workspace for a relative path that isn't there.
func geminiPaths(dir, path string, searches bool) []string {
	plain := strings.TrimPrefix(path, "@")
	if decoded, err := url.PathUnescape(plain); err == nil {
		plain = decoded
	}
	paths := slices.Compact([]string{plain, path})
	if len(paths) > 1 && disk.Exists(within(dir, path)) {
		slices.Reverse(paths)
	}
	if !searches || filepath.IsAbs(plain) || disk.Exists(within(dir, plain)) {
		return paths
	}
	budget := 50_000
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if budget--; budget < 0 {
			return fs.SkipAll
		}
		if strings.HasSuffix(name, plain) {
			paths = append(paths, name)
		} else if base := filepath.Base(name); (base == ".git" || base == "node_modules") && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

// geminiResult reads the lines that the host puts after a command's output. The
// command can print such lines too, but only before the host's, so it can't pass
// a failure off as a success.
func geminiResult(text string) event.Result {
	lines := strings.Split(strings.TrimSuffix(strings.TrimSpace(text), "\n</untrusted_context>"), "\n")
	last := len(lines) - 1
	if !strings.HasPrefix(lines[last], "Process Group PGID: ") || last == 0 {
		detached := strings.Contains(lines[last], "background")
		return event.Result{Detached: detached, Unseen: !detached}
	}
	if last--; last > 0 && strings.HasPrefix(lines[last], "Background PIDs: ") {
		last--
	}
	switch label, _, _ := strings.Cut(lines[last], ": "); label {
	case "Exit Code", "Signal":
		return event.Result{}
	case "Error":
		return event.Result{Unseen: true}
	}
	return event.Result{Succeeded: true}
}

// Encode answers as Claude Code is answered, except for the refusal of a tool.
func (g gemini) Encode(kind event.Kind, answer event.Answer) []byte {
	if verdict := answer.Decision.Verdict(); kind == event.BeforeTool && (verdict == event.Block || verdict == event.Ask) {
		return spoken(map[string]string{"decision": "deny", "reason": answer.Reason(), "systemMessage": strings.Join(answer.ToUser, "\n")})
	}
	return g.claudeAnswer(kind, answer)
}
