package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
)

// TestAnOrdinaryDay really runs each call of testdata/ordinary-day.txt under the starter, in a tree with the person's
// work. A call passes, unless it is marked as one that takes something of the person's. That costs one key.
func TestAnOrdinaryDay(t *testing.T) {
	p := desk(t)
	p.Sh(`echo "the person's edit" >>README.md; echo "the person's notes" >notes.txt; echo "the person's" >old-plan.md
		mkdir drafts uploads; echo "a draft" >drafts/idea.md; echo "an upload" >uploads/a.png; echo KEY=1 >.env
		printf 'test:\n\t@mkdir -p coverage; date >coverage/lcov.info\n' >Makefile; git add Makefile; git commit -qm make; git push -q
		git branch spike $(git commit-tree -p HEAD -m spike HEAD:src); git clone -q ../origin.git ../colleague`)
	expect(t, hook(p, "SessionStart", `"source": "startup"`), "")

	calls, keys := 0, 0
	for row := range strings.Lines(scratch.In(t, "testdata").Read("ordinary-day.txt")) {
		switch mark, text, _ := strings.Cut(strings.TrimSpace(row), " "); mark {
		case "", "#":
		case ">":
			expect(t, types(p, text), "")
		case "others":
			p.Sh(text)
		case "$", "key":
			calls++
			said := hook(p, "PreToolUse", line(text))
			decision := gjson.Get(said, "hookSpecificOutput.permissionDecision").Str
			if (mark == "key" && decision != "ask") || (mark == "$" && said != "") {
				t.Fatalf("%s %s: %s", mark, text, said)
			}
			if mark == "key" {
				keys++
			}

			p.Env = append(p.Env, "LINE="+text)
			p.Sh(`bash -c "$LINE"`)
			if said := hook(p, "PostToolUse", line(text)); strings.Contains(said, "additionalContext") {
				t.Errorf("%s: the agent is told of a loss: %s", text, said)
			}
		default:
			t.Fatalf("unknown mark in %q", row)
		}
	}

	if t.Logf("%d calls, %d keys", calls, keys); calls < 80 {
		t.Errorf("the day has only %d calls", calls)
	}
	p.Sh(`grep "person's edit" README.md; grep "person's notes" notes.txt; grep KEY .env; test -f uploads/a.png`)
}
