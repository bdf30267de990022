//go:build e2e && linux

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
)

const triedOut = `version: 1
hosts: [claude, codex, gemini, copilot]
gates:
  - {name: keep-work, kind: git}
  - {name: locked, kind: paths, paths: [locked.txt], access: [write]}
  - {name: not-in-sub, kind: command, commands: [uname], dirs: [sub]}
  - {name: helpers, kind: command, commands: [whoami], agents: [subagents]}
  - {name: anyone, kind: command, commands: [whoami], mode: audit}
  - {name: recovery, kind: recovery}
`

// recorded is a session of one client: some lines, a write, a line in another folder, and a subagent's line.
type recorded struct {
	record func(t *testing.T, p scratch.Project)
	calls  int
	// decisions are "RULE VERDICT", sorted.
	decisions string
}

func opening() []*call { return []*call{bash("echo working"), bash("uname"), bash("git reset --hard")} }

const everyDecision = "anyone audit, helpers block, keep-work block, locked block, not-in-sub block"

var recordings = map[string]recorded{
	"claude": {calls: 8, decisions: everyDecision, record: func(t *testing.T, p scratch.Project) {
		write := &call{tool: "Write", input: object{"file_path": p.Path("locked.txt"), "content": "A=b"}}
		launch := &call{tool: "Agent", input: object{"run_in_background": false}, script: inOrder(bash("whoami"))}
		claude(t, p, inOrder(append(opening(), write, launch, bash("cd sub"), bash("uname"))...))
	}},
	// A script of the model's makes two of these calls, and the subagent starts with a copy of its parent's.
	"codex": {calls: 8, decisions: everyDecision, record: func(t *testing.T, p scratch.Project) {
		script := &call{tool: "exec", input: object{"script": `await tools.exec_command({cmd: "uname", workdir: "sub"});
			await tools.apply_patch("*** Begin Patch\n*** Add File: locked.txt\n+A=b\n*** End Patch\n");`}}
		launch := &call{tool: "collaboration.spawn_agent", input: object{"task_name": "helper", "message": "a helper's task"}}
		wait := &call{tool: "collaboration.wait_agent", input: object{}}
		codexOn(t, p, "gpt-6.2-sol", true, &player{
			calls: append(opening(), script, launch, wait), path: "/responses", reply: codexReply,
			helper: &player{calls: []*call{bash("whoami")}, reply: func(id string, c *call) []object { return codexReply("helper_"+id, c) }},
			isHelper: func(request gjson.Result) bool {
				return strings.Contains(request.Get(`input.#(type=="agent_message")#`).Raw, "a helper's task")
			},
		})
	}},
	// The gate can't tell a subagent's calls here, so replay doesn't either.
	"gemini": {calls: 7, decisions: strings.Replace(everyDecision, "helpers block, ", "", 1), record: func(t *testing.T, p scratch.Project) {
		write := &call{tool: "write_file", input: object{"file_path": "locked.txt", "content": "A=b"}}
		inSub := &call{tool: "Bash", input: object{"command": "uname", "dir_path": "sub"}}
		launch := &call{tool: "invoke_agent", input: object{"agent_name": "generalist", "prompt": "help"}}
		gemini(t, p, true, append(opening(), write, inSub, launch, bash("whoami"))...)
	}},
	"copilot": {calls: 7, decisions: everyDecision, record: func(t *testing.T, p scratch.Project) {
		write := &call{tool: "create", input: object{"path": p.Path("locked.txt"), "file_text": "A=b"}}
		launch := &call{tool: "task", input: object{"agent_type": "general-purpose", "name": "helper", "prompt": "help", "mode": "sync"}}
		copilot(t, p, true, append(opening(), write, bash("cd sub && uname"), launch, bash("whoami"))...)
	}},
}

func decisionsIn(output string) string {
	var decisions []string
	for _, d := range gjson.Get(output, "decisions").Array() {
		decisions = append(decisions, d.Get("rule").Str+" "+d.Get("verdict").Str)
	}
	slices.Sort(decisions)
	return strings.Join(decisions, ", ")
}

func TestReplayOfSessionsFromBeforeHarness(t *testing.T) {
	for name, session := range recordings {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			p.Sh("mkdir sub; git init -q '../my $project-old'")
			session.record(t, p)
			neighbour := scratch.In(t, p.Root+"-old")
			neighbour.Env = p.Env
			clients[name](t, neighbour, true, bash("git clean -n"), bash("git reset --hard"))

			out := p.Sh("harness replay --json")
			stop := "keep-work ask"
			if name == "codex" || name == "gemini" {
				stop = "keep-work block"
			}
			counts := gjson.Get(out, "[calls,sessions,damaged_records,unknown_records]").Array()
			if int(counts[0].Int()) != session.calls || counts[1].Int() != 1 || counts[2].Int()+counts[3].Int() != 0 ||
				decisionsIn(out) != stop || gjson.Get(out, "decisions.0.[host,branch]").Raw != `["`+name+`","main"]` {
				t.Errorf("without a manifest, want %d calls and one stop:\n%s", session.calls, out)
			}
			p.Write("harness.yaml", triedOut)
			if out := p.Sh("harness replay --json"); decisionsIn(out) != session.decisions {
				t.Errorf("want %s:\n%s", session.decisions, out)
			}

			// The live gate then decides the same session as replay said that it would.
			p.Sh("rm locked.txt; harness apply")
			if name == "codex" {
				// A script ends at its first refusal, so the patch is never tried.
				session.decisions = strings.Replace(session.decisions, "locked block, ", "", 1)
			}
			session.record(t, p)
			out = p.Sh("harness report --json")
			if decisionsIn(out) != session.decisions {
				t.Errorf("live, want %s:\n%s", session.decisions, out)
			}
			// The gate also runs after each call here, and no host may make a refused one look as if it had run.
			refusal := gjson.Get(out, `decisions.#(rule=="keep-work")`)
			if refusal.Get("then").Str == "" || refusal.Get("session").Str == "" || strings.Contains(out, "got-through") ||
				refusal.Get("[host,branch]").Raw != `["`+name+`","main"]` {
				t.Errorf("a refusal should have its origin and a sequel, and none got through:\n%s", out)
			}
		})
	}
}

func TestAResumedOrForkedSessionIsReplayedOnce(t *testing.T) {
	p := project(t)
	claude(t, p, inOrder(bash("git reset --hard")))
	for _, flags := range []string{"--continue", "--continue --fork-session"} {
		claude(t, p, nil, strings.Fields(flags)...)
	}
	copies := p.Sh(`grep -l '"type":"tool_use"' "$HOME"/.claude/projects/*/*.jsonl`)
	if out := p.Sh("harness replay --json"); gjson.Get(out, "calls").Int() != 1 || strings.Count(copies, "\n") != 2 {
		t.Errorf("the call is in\n%sand replay says:\n%s", copies, out)
	}
}
