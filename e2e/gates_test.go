//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// guarded returns a project with the rest of a manifest applied and committed.
func guarded(t *testing.T, text string) scratch.Project {
	t.Helper()
	p := project(t)
	p.Write("harness.yaml", "version: 1\n"+text)
	p.Sh("harness apply; git add .; git commit -qm wire")
	return p
}

func read(p scratch.Project, name string) *call {
	return &call{tool: "Read", input: object{"file_path": p.Path(name)}}
}

func write(p scratch.Project, name, content string) *call {
	return &call{tool: "Write", input: object{"file_path": p.Path(name), "content": content}}
}

// agent returns the launch of a subagent, which the main agent waits for.
func agent(kind string, script ...turn) *call {
	return &call{tool: "Agent", input: object{"subagent_type": kind, "run_in_background": false}, script: script}
}

func TestReadSize(t *testing.T) {
	p := guarded(t, "gates: [{name: big, kind: read-size}]")
	p.Write("long", strings.Repeat("x\n", 1000))
	whole, part, delegated := read(p, "long"), read(p, "long"), read(p, "long")
	part.input["limit"] = 10
	claude(t, p, inOrder(whole, part, agent("general-purpose", inOrder(delegated)...)))
	whole.refusedBy(t, "big")
	ran(t, part, delegated)

	p.Sh("harness config set gates.big.mode warn")
	if s := claude(t, p, inOrder(whole)); !strings.Contains(s.output, "rule=big") || strings.Contains(s.context, "rule=big") {
		t.Errorf("the user, and only the user, should be warned:\n%s", s.output)
	}
	ran(t, whole)
}

func TestReadAfter(t *testing.T) {
	p := guarded(t, "gates: [{name: ast, kind: read-after, paths: ['*.py'], after: outline}]")
	p.Write("src/ship.py", "pass\n")
	p.Sh(`printf '#!/bin/sh\necho outlined; test -z "$2"\n' >outline; chmod +x outline`)
	early, failed, opened, cat := read(p, "src/ship.py"), read(p, "src/ship.py"), read(p, "src/ship.py"), bash("cat ship.py")
	claude(t, p, inOrder(early, bash("./outline src/ship.py fail"), failed, bash("cd src && ../outline ship.py"), opened, cat))
	for _, c := range []*call{early, failed, cat} {
		c.refusedBy(t, "ast")
	}
	ran(t, opened)
}

func TestPathsAndCommands(t *testing.T) {
	p := guarded(t, "gates: [{name: secrets, kind: paths, paths: [.env*], except: [.env.example]}, {name: not-main, kind: command, commands: [git commit], branches: [main]}]")
	p.Sh("echo KEY=1 | tee .env >.env.example")
	closed := []*call{read(p, ".env"), write(p, ".env.local", "x"), bash("cat .env"), {tool: "Grep", input: object{"pattern": "KEY", "output_mode": "content"}}}
	example, onMain, onTopic := read(p, ".env.example"), bash("git commit --allow-empty -m x"), bash("git switch -c topic && git commit --allow-empty -m x")
	claude(t, p, inOrder(append(closed, example, onMain, onTopic)...))
	for _, c := range closed {
		c.refusedBy(t, "secrets")
	}
	onMain.refusedBy(t, "not-main")
	ran(t, example, onTopic)
}

func TestSubagents(t *testing.T) {
	p := guarded(t, "gates: [{name: crew, kind: subagents, types: [general-purpose], models: [haiku], max_concurrent: 2, max_total: 3}]")
	var together []*call
	for range 6 {
		together = append(together, agent("general-purpose", inOrder(bash("sleep 3"))...))
	}
	explorer, costly, third, fourth := agent("Explore"), agent("general-purpose"), agent("general-purpose"), agent("general-purpose")
	costly.input["model"] = "opus"
	claude(t, p, append([]turn{{calls: together}}, inOrder(explorer, costly, third, fourth)...))
	admitted := 0
	for _, c := range together {
		if c.failed {
			c.refusedBy(t, "crew/max-concurrent")
		} else {
			admitted++
		}
	}
	if admitted != 2 {
		t.Errorf("%d of the parallel requests were admitted", admitted)
	}
	explorer.refusedBy(t, "crew/types")
	costly.refusedBy(t, "crew/models")
	ran(t, third)
	fourth.refusedBy(t, "crew/max-total")
}

func TestSelfProtectAndTheJournal(t *testing.T) {
	p := guarded(t, "gates: [{name: own, kind: self-protect}]")
	look, edit, remove, apply := read(p, ".harness/last-apply.json"), bash("echo '# a note' | tee -a harness.yaml"), bash("rm .harness/gate"), bash("harness apply")
	claude(t, p, inOrder(look, edit, remove, apply))
	ran(t, look, edit)
	remove.refusedBy(t, "own")
	apply.refusedBy(t, "own")
	p.Sh(`harness why | grep 'block  *own  *rm .harness/gate'; harness why | grep '^2 calls passed'; harness report | grep '^Tokens: 50 input, 5 output.* 5 messages'`)
}
