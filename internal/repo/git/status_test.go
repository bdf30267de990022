package git_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// repository has committed the files a, src/b and a .gitignore for *.log, and then runs a script.
func repository(t *testing.T, script string) scratch.Project {
	t.Helper()
	p := scratch.New(t)
	p.Sh(`git init -q -b main; mkdir src; echo a >a; echo b >src/b; echo '*.log' >.gitignore
		git add .; git commit -qm first
		` + script)
	return p
}

// conflict returns a script that merges two branches, each with a commit of what its script did.
func conflict(ours, theirs string) string {
	return fmt.Sprintf(`git switch -qc rival; %s; git add -A; git commit -qm theirs
		git switch -q main; %s; git add -A; git commit -qm ours
		git merge rival || true`, theirs, ours)
}

// status returns each change as git status --short does, followed by the predicates that hold for it.
func status(t *testing.T, dir string, pathspecs ...string) []string {
	t.Helper()
	changes, err := git.Repo{Dir: fspath.Of(dir)}.Changes(pathspecs...)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, c := range changes {
		var holding []string
		for name, holds := range map[string]bool{
			"conflicted": c.Conflicted(), "staged": c.Staged(), "unstaged": c.Unstaged(), "untracked": c.Untracked(),
		} {
			if holds {
				holding = append(holding, name)
			}
		}
		slices.Sort(holding)
		lines = append(lines, fmt.Sprintf("%c%c %s (%s)", c.Index, c.Worktree, c.Path, strings.Join(holding, " ")))
	}
	return lines
}

func TestStatus(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, script string
		want         []string
	}{
		{"clean", "touch a", nil},
		{"ignored", "touch x.log", nil},
		{"modified", "echo 2 >a", []string{" M a (unstaged)"}},
		{"staged", "echo 2 >a; git add a", []string{"M  a (staged)"}},
		{"staged and modified", "echo 2 >a; git add a; echo 33 >a", []string{"MM a (staged unstaged)"}},
		{"added", "touch new; git add new", []string{"A  new (staged)"}},
		{"intended to add", "echo 1 >new; git add -N new", []string{" A new (unstaged)"}},
		{"deleted", "rm a", []string{" D a ()"}},
		{"removed", "git rm -q a", []string{"D  a ()"}},
		{"removed from the index", "git rm -q --cached a", []string{"D  a ()", "?? a (untracked)"}},
		{"renamed", "git mv a z", []string{"D  a ()", "A  z (staged)"}},
		{"made executable", "chmod +x a", []string{" M a (unstaged)"}},
		{"made a link", "ln -sf src/b a", []string{" T a (unstaged)"}},
		{"made a link and staged", "ln -sf src/b a; git add a", []string{"T  a (staged)"}},
		{"untracked folder", "mkdir d; touch d/x d/y", []string{"?? d/x (untracked)", "?? d/y (untracked)"}},
		{"hidden by a setting", "git config status.showUntrackedFiles no; touch x", []string{"?? x (untracked)"}},
		{"odd name", "touch ' \"é\" -> \n'", []string{"??  \"é\" -> \n (untracked)"}},
		{"both modified", conflict("echo 2 >a", "echo 3 >a"), []string{"UU a (conflicted)"}},
		{"both added", conflict("echo 2 >new", "echo 3 >new"), []string{"AA new (conflicted)"}},
		{"deleted by us", conflict("rm a", "echo 3 >a"), []string{"DU a (conflicted)"}},
		{"deleted by them", conflict("echo 2 >a", "rm a"), []string{"UD a (conflicted)"}},
		{
			"renamed two ways", conflict("mv a x", "mv a y"),
			[]string{"DD a (conflicted)", "AU x (conflicted)", "UA y (conflicted)"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := repository(t, c.script)
			if got := status(t, p.Root); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestStatusOfPathspecs(t *testing.T) {
	t.Parallel()
	p := repository(t, "echo 2 | tee a src/b >./-s")
	const a, b, dashed = " M a (unstaged)", " M src/b (unstaged)", "?? -s (untracked)"
	for _, c := range []struct {
		dir, pathspecs string
		want           []string
	}{
		{".", "src", []string{b}},
		{".", "a */b", []string{a, b}},
		{".", "-s", []string{dashed}},
		{".", "missing", nil},
		{"src", "", []string{a, b, dashed}},
		{"src", ".", []string{b}},
		{"src", "../a", []string{a}},
	} {
		if got := status(t, p.Path(c.dir), strings.Fields(c.pathspecs)...); !slices.Equal(got, c.want) {
			t.Errorf("%q in %s: got %q, want %q", c.pathspecs, c.dir, got, c.want)
		}
	}
}

func TestStatusOutsideARepository(t *testing.T) {
	t.Parallel()
	changes, err := git.Repo{Dir: fspath.Of(scratch.New(t).Root)}.Changes()
	if _, failed := errors.AsType[*git.ExitError](err); !failed || len(changes) > 0 {
		t.Errorf("got %v and %v, want git's own failure", changes, err)
	}
}
