package worktree_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// repository has committed the files a, src/b and a .gitignore for *.log on main, and then runs a script.
func repository(t *testing.T, script string) scratch.Project {
	t.Helper()
	p := scratch.In(t, t.TempDir()+"/repo")
	p.Sh(`git init -q -b main; mkdir src; echo a >a; echo b >src/b; echo '*.log' >.gitignore
		git add .; git commit -qm first
		` + script)
	return p
}

// open returns the work tree as it is at this moment.
func open(t *testing.T, root string) *worktree.Tree {
	t.Helper()
	tree, err := worktree.Open(fspath.Of(root))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func now(t *testing.T, root string) worktree.Content {
	t.Helper()
	state, err := open(t, root).Now()
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func diff(t *testing.T, root string, from, to worktree.Content) []worktree.Change {
	t.Helper()
	changes, err := open(t, root).Diff(from, to)
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

// summary lists changes as +added, -deleted and ~modified.
func summary(changes []worktree.Change) string {
	var names []string
	for _, change := range changes {
		sign := "~"
		if change.From == "" {
			sign = "+"
		} else if change.To == "" {
			sign = "-"
		}
		names = append(names, sign+string(change.Path))
	}
	return strings.Join(names, " ")
}

// treeEntry asks git for a file's entry in a tree, which is empty if there is none.
func treeEntry(p scratch.Project, tree string, name worktree.Path) worktree.Entry {
	p.Env = []string{"NAME=" + string(name)}
	fields := strings.Fields(p.Sh(`git --literal-pathspecs ls-tree ` + tree + ` -- "$NAME"`))
	if len(fields) == 0 || fields[1] == "tree" {
		return ""
	}
	return worktree.Entry(fields[0] + " " + fields[2])
}

// checkAgainstGit compares the entries of changes with those in two of git's trees.
func checkAgainstGit(t *testing.T, p scratch.Project, changes []worktree.Change, from, to string) {
	t.Helper()
	for _, change := range changes {
		want := worktree.Change{
			Path: change.Path,
			From: treeEntry(p, from, change.Path),
			To:   treeEntry(p, to, change.Path),
		}
		if change != want {
			t.Errorf("got %q, but git has %q", change, want)
		}
	}
}

// conflict returns a script that merges two branches, each with a commit of what its script did.
func conflict(ours, theirs string) string {
	return fmt.Sprintf(`git switch -qc rival; %s; git add -A; git commit -qm theirs
		git switch -q main; %s; git add -A; git commit -qm ours
		git merge rival || true`, theirs, ours)
}
