package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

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
	p.Env = scratch.Env(scratch.New(t).Root)
	p.Write("harness.yaml", manifest)
	p.Sh("git init -q -b main; harness apply; git add .; git commit -qm start")
	return p
}

// hook runs the gate on one of Claude Code's events in the session "one", and returns all that it printed.
func hook(p scratch.Project, event, members string) string {
	p.Env = append(slices.Clip(p.Env), `INPUT={"session_id": "one", "cwd": `+string(jsonedit.Marshal(p.Root))+", "+members+"}")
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

func TestTwentyAppliesAndAForeignWriter(t *testing.T) {
	p := committedWith(t, policy)
	wanted := p.Tree(false)
	p.Sh("harness uninstall; mkdir .claude; echo '{\"model\": \"opus\"}' >" + settings)
	var running sync.WaitGroup
	for range 20 {
		running.Go(func() {
			if out, status := p.Try("harness apply"); status != 0 && !strings.Contains(out, "[file-changed]") && !strings.Contains(out, "[drift]") {
				t.Errorf("status %d: %s", status, out)
			}
		})
	}
	// It saves the file as an editor does, from what it read a moment before.
	const saves = 20
	for save := range saves {
		text := p.Read(settings)
		if !json.Valid([]byte(text)) {
			t.Errorf("a reader saw %q", text)
		}
		p.Write(".claude/theirs", strings.Replace(text, "{", fmt.Sprintf(`{"save%d": true, `, save), 1))
		p.Sh("mv .claude/theirs " + settings)
	}
	running.Wait()
	p.Sh("harness apply --force; harness doctor")
	got := p.Tree(false)
	hooks := func(text string) string { return jsonedit.Canonical([]byte(gjson.Get(text, "hooks").Raw)) }
	// A save is lost only in the instant between an apply's last look and its rename, and few applies write at all.
	if hooks(got[settings]) != hooks(wanted[settings]) || len(got) != len(wanted) || strings.Count(got[settings], `"save`) < saves-2 || !strings.Contains(got[settings], "opus") {
		t.Errorf("got %q\nwant %q", got, wanted)
	}
}

func TestAFileSizeLimitChangesNothing(t *testing.T) {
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

func TestTwoHundredGatesAtOnce(t *testing.T) {
	var steps []string
	for i := range 50 {
		steps = append(steps, fmt.Sprintf("{name: s%d, run: check %[1]d, needs: []}", i))
	}
	p := committedWith(t, strings.Replace(policy, "{name: test, run: make test}", strings.Join(steps, ", "), 1))
	var running sync.WaitGroup
	var admitted atomic.Int32
	for i := range 50 {
		running.Go(func() { expect(t, hook(p, "PreToolUse", line("git reset --hard")), "rule=keep-work") })
		running.Go(func() { expect(t, hook(p, "PreToolUse", line("ls")), "") })
		running.Go(func() {
			if hook(p, "PreToolUse", launch(i)) == "" {
				admitted.Add(1)
			}
		})
		running.Go(func() {
			for _, event := range []string{"PreToolUse", "PostToolUse"} {
				expect(t, hook(p, event, line(fmt.Sprint("check ", i))), "")
			}
		})
	}
	running.Wait()
	why := gjson.Parse(p.Sh("harness status --check >/dev/null; harness why 999 --json"))
	if admitted.Load() != 7 || why.Get("passed").Int() != 107 || why.Get("decisions.#").Int() != 93 {
		t.Errorf("%d launches were admitted, %d calls passed and %d were refused", admitted.Load(), why.Get("passed").Int(), why.Get("decisions.#").Int())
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

func TestADamagedStateFileCostsOnlyItself(t *testing.T) {
	p := committedWith(t, policy)
	work(p)
	state := scratch.In(t, strings.TrimSpace(p.Sh(`echo "$XDG_STATE_HOME/harness"`)))
	for name, whole := range state.Tree(false) {
		if whole == "/" || whole == "" {
			continue
		}
		for _, damaged := range []string{whole[:len(whole)/2], "\x00\xff", "null", "[null, 1]"} {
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
