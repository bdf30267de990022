package gitcmd_test

import (
	"os"
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// repository returns a work tree on main, one commit after the tag v1, with:
//
//   - the branch merged, at v1;
//   - the branch pushed, whose last commit origin has too;
//   - the branch lonely, the tag lonely-tag and origin's branch theirs, each all that holds a commit;
//   - the files clean, edited, staged, deleted, untracked and src/edited, each as its name says;
//   - the linked work trees ../tidy and ../messy, the second with an untracked file.
func repository(t *testing.T) scratch.Project {
	t.Helper()
	p := scratch.In(t, t.TempDir()+"/repo")
	p.Sh(`commit() { git switch -qc $1 main; echo $1 >$1.txt; git add .; git commit -qm $1; }
		git init -q -b main; git init -q --bare ../origin; git remote add origin ../origin
		mkdir src; echo 1 | tee clean edited staged deleted >src/edited
		git add .; git commit -qm first; git tag v1; git branch merged
		echo 2 >clean; git commit -qam second
		commit pushed; commit lonely; commit theirs; commit tagged; git tag lonely-tag
		git switch -q main; git push -qu origin main merged pushed theirs; git branch -qD theirs tagged
		git worktree add -q --detach ../tidy; git worktree add -q --detach ../messy; touch ../messy/notes
		echo 2 | tee edited staged src/edited >untracked; git add staged; rm deleted`)
	return p
}

// readLine reads a shell line that starts in the project, with git's aliases resolved.
func readLine(t *testing.T, p scratch.Project, text string) *gitcmd.Line {
	t.Helper()
	line, err := shell.Read(text, shell.Context{Dir: p.Root, Expand: gitcmd.Expander(nil, p.Root)})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	withGit, err := gitcmd.Read(nil, line)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return withGit
}

// lastCall returns the last run of git in a shell line.
func lastCall(t *testing.T, p scratch.Project, text string) *gitcmd.Call {
	t.Helper()
	calls := readLine(t, p, text).Calls
	if len(calls) == 0 {
		t.Fatalf("%s: no run of git was found", text)
	}
	return calls[len(calls)-1]
}

// joined returns words with spaces between them, and an ellipsis for what is unknown.
func joined(words []shell.Word) string { return strings.Join(shell.Strings(words), " ") }

// must returns a function that fails the test on a lookup's error, and else returns its words.
func must(t *testing.T) func([]shell.Word, error) []shell.Word {
	return func(words []shell.Word, err error) []shell.Word {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return words
	}
}
