package main

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
)

// viaEntry runs Claude Code's wired entry for an event in dir, with a shell line as the call.
func viaEntry(p scratch.Project, event, dir, text string) string {
	p.Write(".git/entry", gjson.Get(p.Read(".claude/settings.json"), "hooks."+event+".0.hooks.0.command").Str)
	return p.Sh(`entry=$(cat .git/entry); cd ` + dir + `; echo '{"session_id": "s", "cwd": "'"$PWD"'", ` + line(text) + `}' | sh -c "$entry" 2>/dev/null`)
}

const refusingUname = "version: 1\ngates: [{name: infra, kind: command, commands: [uname]}]\n"

func TestTheGateIsFoundWithoutTheHostsVariable(t *testing.T) {
	p := committedWith(t, refusingUname)
	p.Sh("mkdir -p a/b")
	expect(t, viaEntry(p, "PreToolUse", "a/b", "uname"), "rule=infra")
	expect(t, viaEntry(p, "PreToolUse", "a/b", "ls"), "")
	expect(t, viaEntry(p, "PreSkillShellCommand", ".", "uname"), `"hookEventName":"PreSkillShellCommand","permissionDecision":"deny"`)
	expect(t, viaEntry(p, "PreToolUse", "/", "uname"), "")
}

func TestAGateThatIsDamagedOrGoneFollowsWhenGateMissing(t *testing.T) {
	const gate = `"$XDG_DATA_HOME/harness/harness-gate"`
	for _, damage := range []string{"truncate -s 100000 " + gate, "truncate -s 20 " + gate, "rm -r .harness"} {
		t.Run("block", func(t *testing.T) {
			p := committedWith(t, refusingUname+"when_gate_missing: block\n")
			expect(t, viaEntry(p, "PreToolUse", ".", "ls"), "")
			p.Sh("cp " + gate + " .git/copy; mv .git/copy " + gate + "; " + damage)
			expect(t, viaEntry(p, "PreToolUse", ".", "ls"), "rule=when_gate_missing")
			expect(t, viaEntry(p, "PreSkillShellCommand", ".", "ls"), "rule=when_gate_missing")
		})
	}
	p := committedWith(t, refusingUname)
	p.Sh("cp " + gate + " .git/copy; mv .git/copy " + gate + "; truncate -s 100000 " + gate)
	expect(t, viaEntry(p, "SessionStart", ".", "ls"), "gates are not in force")
}
