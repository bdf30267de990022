package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
)

const (
	settings = ".claude/settings.json"
	policy   = `version: 1
gates:
  - {name: keep-work, kind: git}
  - {name: own-policy, kind: self-protect}
  - {name: crew, kind: subagents, max_total: 7}
  - {name: ast, kind: read-after, paths: ["*.py"], after: ast}
  - {name: lint, kind: check, run: "false"}
workflows: [{name: ship, steps: [{name: test, run: make test}, {name: push, run: git push}]}]
`
)

// committedWith returns a repository in which a manifest is applied and committed, with a home of its own.
func committedWith(t *testing.T, manifest string) scratch.Project {
	t.Helper()
	t.Parallel()
	p := scratch.New(t)
	p.Env = homeWithGate(t)
	p.Write("harness.yaml", manifest)
	p.Sh("git init -q -b main; harness apply; git add .; git commit -qm start")
	return p
}

// hook runs the gate on one of Claude Code's events and returns all that it printed. The session is "one" unless
// the members name another.
func hook(p scratch.Project, event, members string) string {
	p.Env = append(slices.Clip(p.Env), "INPUT={"+members+`, "session_id": "one", "cwd": `+string(jsonedit.Marshal(p.Root))+"}")
	out, status := p.Try(`printf %s "$INPUT" | harness gate claude ` + event)
	if status != 0 {
		return fmt.Sprintf("status %d: %s", status, out)
	}
	return out
}

func line(text string) string {
	return `"tool_name": "Bash", "tool_input": {"command": ` + string(jsonedit.Marshal(text)) + "}"
}

func launch(id int) string {
	return fmt.Sprintf(`"tool_name": "Agent", "tool_use_id": "%d", "tool_input": {}`, id)
}

func expect(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) || part == "" && got != "" {
		t.Errorf("want %q, got %q", part, got)
	}
}

func TestAFileSizeLimitChangesNothing(t *testing.T) {
	t.Parallel()
	// The file is just under the limit of 64 blocks, so its backup fits and its next content doesn't.
	for name, setUp := range map[string]string{"plain": ":", "hard-linked": "ln " + settings + " other"} {
		t.Run(name, func(t *testing.T) {
			p := committedWith(t, policy)
			text := p.Read(settings)
			p.Write(settings, strings.Replace(text, "{", `{"long": "`+strings.Repeat("x", 64*512-20-len(text))+`",`, 1))
			p.Write("harness.yaml", policy+"hooks: [{name: new, event: Stop, command: date}]")
			p.Sh(setUp)
			before := p.Tree(false)
			out, _ := p.Try("ulimit -f 64; harness apply")
			if expect(t, out, "nothing was changed"); !maps.Equal(p.Tree(false), before) {
				t.Error("the failed apply left a trace")
			}
			p.Sh("harness apply; harness doctor --strict")
		})
	}
}

// work leaves state of every kind.
func work(p scratch.Project) {
	hook(p, "SessionStart", `"source": "startup"`)
	hook(p, "UserPromptSubmit", `"prompt": "go"`)
	p.Write("a.py", "changed in the turn\n")
	for _, call := range []string{line("make test"), line("ast a.py"), launch(1)} {
		hook(p, "PreToolUse", call)
		hook(p, "PostToolUse", call+`, "tool_response": {"agentId": "first"}`)
	}
	hook(p, "PreToolUse", line("git reset --hard"))
	hook(p, "Stop", `"stop_hook_active": false`)
	p.Sh("harness pause own-policy --for 9999w")
}

// TestADamagedStateFileCostsOnlyItself gives each file one kind of damage, and under stress every kind.
func TestADamagedStateFileCostsOnlyItself(t *testing.T) {
	p := committedWith(t, policy)
	work(p)
	state := scratch.In(t, strings.TrimSpace(p.Sh(`echo "$XDG_STATE_HOME/harness"`)))
	files := state.Tree(false)
	maps.DeleteFunc(files, func(_, content string) bool { return content == "/" || content == "" })

	for i, name := range slices.Sorted(maps.Keys(files)) {
		whole := files[name]
		damages := []string{whole[:len(whole)/2], "\x00\xff", "null", "[null, 1]"}
		if !scratch.Stress {
			damages = []string{damages[i%len(damages)]}
		}

		for _, damaged := range damages {
			state.Write(name, damaged)
			expect(t, hook(p, "PreToolUse", line("git reset --hard")), "rule=keep-work")
			expect(t, hook(p, "PreToolUse", line("ls")), "")
			status, _ := p.Try("harness why; harness report; harness apply --check; harness doctor; harness status")
			if expect(t, status, "workflow ship"); !strings.HasPrefix(name, "proof/") && !regexp.MustCompile(`test +done`).MatchString(status) {
				t.Errorf("with %q in %s:\n%s", damaged, name, status)
			}
			state.Write(name, whole)
		}
	}
}
