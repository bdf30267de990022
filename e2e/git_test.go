//go:build e2e && linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// TestARecentGit has the gate judge lines in a repository that keeps its refs in a reftable.
func TestARecentGit(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Env = append(scratch.Env(scratch.New(t).Root), "PATH="+shells()+":"+os.Getenv("PATH"))
	p.Write("harness.yaml", "version: 1\ngates: [{name: keep-work, kind: git}]")
	p.Sh(`git init -q -b main --ref-format reftable; harness apply; echo 1 >file; git add .; git commit -qm one
		git branch merged; git switch -qc side; echo side >file; git commit -qam side; git switch -q main
		echo 2 >file; git commit -qam two`)
	check := func(lines map[string]bool) {
		t.Helper()
		for line, refused := range lines {
			out, status := p.Try("harness explain '" + line + "'")
			if strings.Contains(out, "rule=keep-work") != refused {
				t.Errorf("%s: status %d:\n%s", line, status, out)
			}
		}
	}
	check(map[string]bool{
		"git refs delete refs/heads/side": true, "git refs delete refs/heads/merged": false, "git refs list": false,
		"git sparse-checkout clean -f": true, "git sparse-checkout clean --dry-run": false, "git history drop HEAD": true,
	})
	p.Sh("! git cherry-pick side; echo resolved >file; git add file")
	check(map[string]bool{"git cherry-pick --continue": false, "git cherry-pick --abort": false, "git checkout --theirs file": false})
}

// A reftable keeps the mark of an unfinished cherry-pick as a ref, and not as a file.
func TestATurnWaitsForACherryPickInAReftable(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Env = append(scratch.Env(scratch.New(t).Root), "PATH="+shells()+":"+os.Getenv("PATH"))
	p.Write("harness.yaml", "version: 1\ngates: [{name: lint, kind: check, run: 'false'}]")
	p.Sh(`git init -q -b main --ref-format reftable; harness apply; echo 1 >file; git add .; git commit -qm one
		git switch -qc side; echo side >file; git commit -qam side; git switch -q main; echo 2 >file; git commit -qam two`)
	send := func(event, fields string) string {
		return p.Sh(`echo '{"session_id": "s", ` + fields + `}' | sh -c 'set -- claude ` + event + `; . .harness/gate'`)
	}
	send("UserPromptSubmit", `"prompt": "go"`)
	send("PreToolUse", `"tool_name": "Bash", "tool_input": {"command": "git cherry-pick side"}`)
	p.Sh("git cherry-pick side && exit 1; test ! -e .git/CHERRY_PICK_HEAD; echo resolved >file; git add file")
	if answer := send("Stop", `"stop_hook_active": false`); answer != "" {
		t.Errorf("the turn was judged during the cherry-pick: %s", answer)
	}
	p.Sh("git cherry-pick --quit")
	if answer := send("Stop", `"stop_hook_active": false`); !strings.Contains(answer, "rule=lint") {
		t.Errorf("the turn wasn't judged after the cherry-pick: %s", answer)
	}
}
