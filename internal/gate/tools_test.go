package gate_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

const usualGates = `gates:
  - {name: keep-work, kind: git}
  - {name: secrets, kind: paths, paths: [".env*", "*.pem"]}
  - {name: own, kind: self-protect}
`

// withSecrets returns a project that has secrets, uncommitted work, the usual gates, and more of a manifest.
func withSecrets(t *testing.T, more string) scratch.Project {
	t.Helper()
	p := committed(t, usualGates+more)
	p.Sh("mkdir conf; echo KEY=1 | tee .env conf/k.pem; echo work >>README")
	return p
}

// toolCase is a call, and the rule that refuses it or "".
type toolCase struct {
	tool  string
	input object
	rule  string
}

// ruleIn returns the rule that an answer of any host's names, or "".
func ruleIn(answer gjson.Result) string {
	_, rest, _ := strings.Cut(answer.Raw, "rule=")
	rule, _, _ := strings.Cut(rest, ")")
	return rule
}

func TestAnUnknownToolIsJudgedByItsName(t *testing.T) {
	t.Parallel()
	p := withSecrets(t, "workflows: [{name: ship, steps: ["+testStep+", "+pushStep+"]}]")
	const settings = ".claude/settings.json"
	for _, c := range []toolCase{
		{"mcp__fs__read_text_file", object{"path": p.Path(".env")}, "secrets"},
		{"mcp__fs__read_multiple_files", object{"paths": []string{"README", "conf/k.pem"}}, "secrets"},
		{"mcp__ide__getFileText", object{"filePath": ".env"}, "secrets"},
		{"mcp__docs__convert", object{"uri": "file://" + p.Path(".env")}, "secrets"},
		{"mcp__fs__write_file", object{"path": settings, "content": "{}"}, "own"},
		{"mcp__code__replace_symbol_body", object{"relative_path": ".harness/last-apply.json"}, "own"},
		{"mcp__hub__push_files", object{"files": []object{{"path": settings, "content": "{}"}}}, "own"},
		{"mcp__fs__move_file", object{"source": "README", "destination": settings}, "own"},
		{"mcp__fs__move_file", object{"source": ".harness", "destination": "gone"}, "own"},
		{"mcp__fs__copy_file", object{"source": ".env", "destination": "open"}, "secrets"},
		{"mcp__fs__delete_directory", object{"path": ".claude"}, "own"},
		{"mcp__ide__get_file_text_by_path", object{"pathInProject": ".env", "projectPath": p.Root}, "secrets"},
		{"mcp__fs__grep", object{"path": "conf", "pattern": "KEY"}, "secrets"},
		{"mcp__fs__copy_directory", object{"source": "conf", "destination": "/tmp/open"}, "secrets"},
		{"mcp__fs__writefile", object{"filename": settings}, "own"},
		{"code-review-write_file", object{"path": settings}, "own"},
		{"mcp__sh__run", object{"command": "rm gate", "cwd": ".harness"}, "own"},
		{"mcp__sh__run", object{"command": "git", "args": []string{"reset", "--hard"}}, "keep-work"},
		{"mcp__sh__run", object{"command": []string{"sh", "-c", "git reset --hard"}}, "keep-work"},
		{"mcp__sh__execute_command", object{"command": "git reset --hard"}, "keep-work"},

		{"mcp__fs__read_text_file", object{"path": settings}, ""},
		{"mcp__fs__copy_file", object{"source": settings, "destination": "backup.json"}, ""},
		{"mcp__fs__write_file", object{"path": "notes.md", "content": ".env"}, ""},
		{"mcp__ide__rename_refactoring", object{"pathInProject": "api/a.go", "newName": "b", "projectPath": p.Root}, ""},
		{"mcp__git__git_worktree_remove", object{"repo_path": ".", "name": "x"}, ""},
		{"mcp__fs__move_file", object{"source": "conf", "destination": "config"}, ""},
		{"mcp__sh__run", object{"command": "cat .env", "cwd": "/nowhere"}, ""},
		{"mcp__fs__get_file_info", object{"path": ".env"}, ""},
		{"mcp__fs__list_directory", object{"path": "conf"}, ""},
		{"mcp__fs__search_files", object{"path": ".", "pattern": ".env"}, ""},
		{"mcp__hub__create_review_comment", object{"path": settings, "body": "why?"}, ""},
		{"mcp__web__get", object{"uri": "https://example.com/.env"}, ""},
		{"mcp__chat__post", object{"command": "git reset --hard"}, ""},
		{"Glob", object{"path": ".env"}, ""},
	} {
		if got := ruleOf(request(p, c.tool, c.input, nil)); got != c.rule {
			t.Errorf("%s %v: got rule %q, want %q", c.tool, c.input, got, c.rule)
		}
	}
	// The tool's success doesn't show how its command ended.
	test := object{"tool_name": "mcp__sh__run", "tool_use_id": "call", "tool_input": object{"command": "make test"}}
	send(p, "PreToolUse", test)
	send(p, "PostToolUse", test)
	says(t, refusal(p, p.Root, "git push origin topic"), "rule=ship/push")
}

func TestCopilotsOtherTools(t *testing.T) {
	t.Parallel()
	p := withSecrets(t, "")
	for _, c := range []toolCase{
		{"powershell", object{"command": "git.exe reset --hard"}, "keep-work"},
		{"powershell", object{"command": "Get-Content README"}, ""},
		{"str_replace_editor", object{"command": "view", "path": ".env"}, "secrets"},
		{"str_replace_editor", object{"command": "view", "path": ".harness/last-apply.json"}, ""},
		{"str_replace_editor", object{"command": "insert", "path": ".harness/last-apply.json"}, "own"},
		{"grep", object{"paths": "api conf", "output_mode": "content"}, "secrets"},
		{"grep", object{"paths": "api README", "output_mode": "content"}, ""},
		{"files-write_file", object{"path": ".harness/last-apply.json"}, "own"},
	} {
		if got := ruleIn(sendAs(p, manifest.Copilot, "preToolUse", object{"toolName": c.tool, "toolArgs": c.input})); got != c.rule {
			t.Errorf("%s %v: got rule %q, want %q", c.tool, c.input, got, c.rule)
		}
	}
}

func TestVSCode(t *testing.T) {
	t.Parallel()
	const more = "  - {name: lint, kind: check, run: 'false'}\n"
	p := withSecrets(t, more)
	from := func(wired manifest.Host, event string, input object) gjson.Result {
		common := object{"timestamp": "2026-01-01T00:00:00Z", "hook_event_name": "PreToolUse", "transcript_path": "/t"}
		return sendAs(p, wired, event, merged(common, input))
	}
	cases := []toolCase{
		{"run_in_terminal", object{"command": "git reset --hard"}, "keep-work"},
		{"run_in_terminal", object{"command": "git status"}, ""},
		{"create_and_run_task", object{"task": object{"command": "git", "args": []string{"reset", "--hard"}}}, "keep-work"},
		{"read_file", object{"filePath": p.Path(".env"), "startLine": 1, "endLine": 9}, "secrets"},
		{"read_file", object{"filePath": p.Path(".harness/last-apply.json")}, ""},
		{"create_file", object{"filePath": p.Path(".harness/gate")}, "own"},
		{"replace_string_in_file", object{"filePath": p.Path(".harness/last-apply.json")}, "own"},
		{"multi_replace_string_in_file", object{"replacements": []object{{"filePath": "README"}, {"filePath": ".env"}}}, "secrets"},
		{"editFiles", object{"files": []string{"README"}}, ""},
		{"apply_patch", object{"input": "*** Begin Patch\n*** Delete File: .env\n*** End Patch"}, "secrets"},
		{"grep_search", object{"query": "KEY", "includePattern": "conf/**"}, "secrets"},
		{"grep_search", object{"query": "KEY", "includePattern": "api/**"}, ""},
	}
	check := func(wired manifest.Host, event string) {
		for _, c := range cases {
			if got := ruleOf(from(wired, event, object{"tool_name": c.tool, "tool_input": c.input})); got != c.rule {
				t.Errorf("%s %v through %s: got rule %q, want %q", c.tool, c.input, wired, got, c.rule)
			}
		}
	}
	check(manifest.Claude, "PreToolUse")
	apply(t, p, usualGates+more+"hosts: [claude, copilot]")
	check(manifest.Copilot, "preToolUse")
	says(t, from(manifest.Claude, "PreToolUse", object{"tool_name": cases[0].tool, "tool_input": cases[0].input}).Raw)

	from(manifest.Copilot, "userPromptSubmitted", object{"prompt": "go"})
	from(manifest.Copilot, "preToolUse", object{"tool_name": "create_file", "tool_input": object{"filePath": "new"}})
	p.Write("new", "x")
	says(t, from(manifest.Copilot, "agentStop", nil).Get("hookSpecificOutput").Raw, `"decision":"block"`, "rule=lint")
}

func TestCursorsOtherTools(t *testing.T) {
	t.Parallel()
	p := withSecrets(t, "  - {name: crew, kind: subagents, types: [general-purpose]}\nhosts: [cursor]")
	for _, c := range []toolCase{
		{"ReadFile", object{"path": ".env"}, "secrets"},
		{"Delete", object{"path": p.Path(".harness")}, "own"},
		{"Delete", object{"path": "api"}, ""},
		{"Shell", object{"command": "cat k.pem", "working_directory": "conf"}, "secrets"},
		{"Shell", object{"command": "rm .harness/gate"}, "own"},
		{"Task", object{"subagent_type": "generalPurpose"}, ""},
		{"Task", object{"subagent_type": "explore"}, "crew/types"},
	} {
		answer := sendAs(p, manifest.Cursor, "preToolUse", object{
			"cwd": "", "conversation_id": "c", "workspace_roots": []string{t.TempDir(), p.Root}, "tool_name": c.tool, "tool_input": c.input,
		})
		if got := ruleIn(answer); got != c.rule {
			t.Errorf("%s %v: got rule %q, want %q", c.tool, c.input, got, c.rule)
		}
	}
}

func TestASubagentThatNoCallLaunchedIsToldOf(t *testing.T) {
	t.Parallel()
	p := committed(t, "gates: [{name: crew, kind: subagents, types: [Explore]}]")
	says(t, send(p, "SubagentStart", object{"agent_id": "a", "agent_type": "Explore"}).Raw)
	send(p, "SubagentStart", object{"agent_id": "b", "agent_type": "workflow-subagent"})
	send(p, "SubagentStart", object{"agent_id": "c", "agent_type": "workflow-subagent"})
	says(t, send(p, "Stop", nil).Get("systemMessage").Str, "workflow-subagent", "rule=crew/types")
	says(t, send(p, "Stop", nil).Raw)
}
