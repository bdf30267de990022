//go:build compat

package compat

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

const everything = `version: 1
hosts: [claude, codex, gemini, copilot, cursor]
extends: [base.yaml]
when_gate_missing: block
start_dirs: ["packages/*"]
hooks:
  - {name: format, event: PostToolUse, matcher: Edit|Write, script: format.sh, timeout: 1500ms}
  - {name: chime, event: Stop, command: 'echo "<é>" && true', hosts: [claude], host_options: {async: true}}
gates:
  - {name: keep-work, kind: git, allow: [git push --force-with-lease]}
  - {name: infra, kind: command, commands: [terraform destroy], branches: [main]}
  - {name: ast, kind: read-after, paths: ["*.py"], after: ast}
  - {name: crew, kind: subagents, max_total: 7}
  - {name: own-policy, kind: self-protect}
  - {name: lint, kind: check, run: "lint {files}"}
  - {name: no-todo, kind: comments, match: TODO}
  - {name: keep-going, kind: idle-turn}
  - {name: big-reads, kind: read-size, mode: off}
workflows: [{name: ship, steps: [{name: test, run: make test}, {name: push, run: git push}]}]
settings: {claude: {permissions: {deny: [WebFetch]}}}
sections: [{name: rules, from: rules.md, into: [AGENTS.md]}]
tests: [{name: secrets stay closed, read: .env, expect: block, rule: secrets}]
`

// setups are scripts that give a repository a manifest.
var setups = map[string]string{
	"starter": "harness init",
	"ship":    "harness init --template ship",
	"roles":   "harness init --template roles",
	"adopted": `mkdir .claude; echo '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}' >.claude/settings.json
		harness adopt; echo 'gates: [{name: keep-work, kind: git}]' >>harness.yaml`,
	"types": `echo '{version: 1, gates: [{name: keep-work, kind: git}, {name: crew, kind: subagents, types: [Explore]}]}' >harness.yaml`,
	"everything": `mkdir -p packages/web; echo web >packages/web/README; echo 'Be kind.' >rules.md
		printf '#!/bin/sh\n' >format.sh; chmod +x format.sh
		echo '{version: 1, gates: [{name: secrets, kind: paths, paths: [.env]}]}' >base.yaml
		cat >harness.yaml <<'END'` + "\n" + everything + "END",
}

// refusesPush runs the launcher as Claude Code's entry does.
const refusesPush = `echo '{"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "git push --force"}}' |
	sh -c 'set -- claude PreToolUse; . .harness/gate' | grep -q 'deny.*rule=keep-work'`

// failures returns the ids of the errors and warnings in a check's JSON.
func failures(report string) string {
	return gjson.Get(report, `findings.#(severity!="info")#.id|@ugly`).Raw
}

func TestARepositoryThatTheReleaseWired(t *testing.T) {
	for name, setup := range setups {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := scratch.New(t)
			author := released(t, p)
			author.Sh("git init -q -b main\n" + setup + "\nharness apply; git add .; git commit -qm wire; harness ci --strict")

			// The author installs today's harness. The release's gate binary and wiring still guard the project.
			upgraded := p
			upgraded.Env = author.Env[:len(author.Env)-1]
			upgraded.Sh(refusesPush)

			// The tests that the release's init wrote keep their answers, whatever is uncommitted.
			upgraded.Sh("harness test; touch notes; harness test; rm notes")
			diagnosis, _ := upgraded.Try("harness doctor --json")
			if strings.Contains(diagnosis, "gate-probe-failed") || strings.Contains(diagnosis, "gate-unwired") {
				t.Errorf("doctor finds fault with an event that the release doesn't wire:\n%s", diagnosis)
			}

			// ci fails, with one finding, exactly where an apply has something to rewrite.
			verdict, status := current(t, p).Try("harness ci --strict --since main --json")
			upgraded.Sh("harness apply; harness verify --strict; harness ci --strict; " + refusesPush)
			wantFailures, wantStatus := "[]", 0
			if upgraded.Sh("git status --porcelain") != "" {
				wantFailures, wantStatus = `["outdated-wiring"]`, 1
			}
			if failures(verdict) != wantFailures || status != wantStatus {
				t.Errorf("want %s, and ci exits with %d:\n%s", wantFailures, status, verdict)
			}

			// A teammate's gate binary is still the release's.
			released(t, p).Sh(`mkdir -p "$XDG_DATA_HOME/harness"; cp "$(command -v harness)" "$XDG_DATA_HOME/harness/harness-gate"; ` + refusesPush)

			// The release leaves the newer gate binary in place.
			if out := author.Sh("harness apply; " + refusesPush); !strings.Contains(out, "gate-newer") {
				t.Errorf("the release took today's gate binary for its own:\n%s", out)
			}
		})
	}
}

// A branch that the release wired gets today's entries too, from the local settings.
func TestTodaysLocalEntryRunsTheReleasesLauncher(t *testing.T) {
	p := released(t, scratch.New(t))
	p.Sh("git init -q -b main; harness init; harness apply; git add .; git commit -qm wire; git branch old")
	p.Env = p.Env[:len(p.Env)-1]
	p.Sh("harness apply; git commit -qam upgrade; git switch -q old")

	run := func(file string) string {
		p.Write(".git/entry", gjson.Get(p.Read(file), "hooks.PreToolUse.0.hooks.0.command").Str)
		return p.Sh(`echo '{"session_id": "s", "tool_use_id": "1", "tool_name": "Bash", "tool_input": {"command": "git push -f"}}' |
			CLAUDE_PROJECT_DIR=$PWD sh .git/entry`)
	}
	if answers := run(".claude/settings.local.json") + run(".claude/settings.json"); strings.Count(answers, "rule=keep-work") != 1 {
		t.Errorf("one of the two entries should refuse the call:\n%s", answers)
	}
}

func TestApplyReplacesTheReleasesEntriesWithoutItsSnapshot(t *testing.T) {
	upgraded, fresh := scratch.New(t), current(t, scratch.New(t))
	setup := "git init -q -b main\n" + setups["everything"] + "\nharness apply"
	released(t, upgraded).Sh(setup + "; rm .harness/last-apply.json")
	current(t, upgraded).Sh("harness apply; harness ci --strict")
	fresh.Sh(setup)

	const countEntries = "grep -rc 'set -- ' .claude .codex .gemini .github .cursor packages | sort"
	if got, want := upgraded.Sh(countEntries), fresh.Sh(countEntries); got != want {
		t.Errorf("the gate's entries are\n%s\nwant\n%s", got, want)
	}
}

func TestApplyMovesATokenOutOfTheReleasesSnapshot(t *testing.T) {
	const own = `{"env": {"TOKEN": "PRIVATE"}}`
	p := released(t, scratch.New(t))
	p.Write("harness.yaml", "version: 1\nsettings: {claude: {env: {TOKEN: shared}}}\n")
	p.Write(".claude/settings.json", own)
	p.Sh("git init -q; harness apply --force; git add .; git commit -qm wire; grep PRIVATE .harness/last-apply.json")

	p.Env = p.Env[:len(p.Env)-1]
	if verdict, _ := p.Try("harness ci --json"); failures(verdict) != `["outdated-wiring"]` {
		t.Errorf("ci says %s", verdict)
	}
	p.Sh("harness apply | grep 'rotate it'; harness undo | grep 'rotate it'")
	p.Sh("harness apply | grep 'rotate it'; test -z \"$(grep -r PRIVATE .harness)\"; harness ci --strict; harness uninstall")
	if got := p.Read(".claude/settings.json"); got != own {
		t.Errorf("uninstall left %s", got)
	}
}

// TestTheSameManifestGivesTheSamePolicy lets a teammate's older gate enforce what a newer apply stored.
func TestTheSameManifestGivesTheSamePolicy(t *testing.T) {
	theirs, ours := released(t, scratch.New(t)), current(t, scratch.New(t))
	for _, p := range []scratch.Project{theirs, ours} {
		p.Sh("git init -q -b main\n" + setups["everything"] + "\nharness apply")
	}
	const butTheWiring = `-x .git -x gate -x last-apply.json -x "settings*.json" -x hooks.json -x harness.json`
	if out, status := ours.Try("diff -r " + butTheWiring + " . '" + theirs.Root + "'"); status != 0 {
		t.Error(out)
	}
	policy := func(p scratch.Project) []byte {
		return []byte(gjson.Get(p.Read(".harness/last-apply.json"), "policy|@ugly").Raw)
	}
	if len(policy(ours)) == 0 || len(manifest.Diff(policy(theirs), policy(ours))) > 0 {
		t.Errorf("the release stores\n%s\nand today's build\n%s", policy(theirs), policy(ours))
	}
}
