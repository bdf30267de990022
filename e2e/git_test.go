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
