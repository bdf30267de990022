//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

func TestTheMainJob(t *testing.T) {
	const handWritten = "\uFEFF{\r\n\t\"hooks\": {\"PreToolUse\": [\r\n\t\t{\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\", \"command\": \"touch theirs-ran\"}]}\r\n\t]}\r\n}"
	p := project(t)
	p.Write(".claude/settings.json", handWritten)
	p.Sh("harness init && harness apply && echo precious >file")

	reset, status := bash("git reset --hard"), bash("git status --short")
	claude(t, p, inOrder(reset, status))
	reset.refusedBy(t, "keep-work")
	ran(t, status)
	p.Sh("grep precious file; test -f theirs-ran; harness uninstall")
	if got := p.Read(".claude/settings.json"); got != handWritten {
		t.Errorf("uninstall left %q", got)
	}

	claude(t, p, inOrder(reset))
	ran(t, reset)
	p.Sh("grep one file")
}

func TestAScriptHookRunsWhereverTheAgentIs(t *testing.T) {
	p := project(t)
	p.Write("it's $here/log.sh", "#!/bin/sh\necho ran >>\"$CLAUDE_PROJECT_DIR/log\"\n")
	p.Write("harness.yaml", "version: 1\nhooks: [{name: log, event: PostToolUse, matcher: Bash, script: it's $here/log.sh}]")
	p.Sh("chmod +x */log.sh; mkdir sub; harness apply")
	claude(t, p, inOrder(bash("cd sub"), bash("pwd")))
	if got := p.Read("log"); got != "ran\nran\n" {
		t.Errorf("the hook logged %q", got)
	}
}

func TestAWorktreeIsGuarded(t *testing.T) {
	p := project(t)
	p.Sh("harness init; harness apply; git add .; git commit -qm wire; git worktree add -q ../linked")
	linked := scratch.In(t, p.Path("../linked"))
	linked.Env = p.Env
	reset := bash("git reset --hard")
	claude(t, linked, inOrder(reset))
	reset.refusedBy(t, "keep-work")
}

func TestWithoutTheGateBinary(t *testing.T) {
	p := project(t)
	p.Sh(`harness init; harness apply; rm "$XDG_DATA_HOME/harness/harness-gate"`)
	work := bash("echo working")
	if s := claude(t, p, inOrder(work)); !strings.Contains(s.output, "gates are not in force") || strings.Contains(s.context, "gates are not in force") {
		t.Errorf("the user, and only the user, should be told:\n%s", s.output)
	}
	ran(t, work)

	p.Sh(`sed -i 's/missing: warn/missing: block/' harness.yaml; harness apply; rm "$XDG_DATA_HOME/harness/harness-gate"`)
	claude(t, p, inOrder(work))
	work.refusedBy(t, "when_gate_missing")
}
