package worktree_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/repo/worktree"
)

func TestDiff(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, before, between, want string }{
		{"nothing", "echo 2 >a", "", ""},
		{"an edit", "echo 2 >a", "echo 2 >src/b", "~src/b"},
		{"more of an edit", "echo 2 >a", "echo 3 >a", "~a"},
		{"an edit taken back", "echo 2 >a", "echo a >a", "~a"},
		{"an untracked file deleted", "touch new", "rm new", "-new"},
		{"a deleted file restored", "rm a", "git checkout -q a", "+a"},
		{"staging", "echo 2 >a; touch new", "git add .", ""},
		{"committing what was there", "echo 2 >a; rm src/b; ln -s a link", "git add .; git commit -qm x", ""},
		{"a commit", "", "git mv a 'z z'; chmod +x src/b; git commit -qam x", "-a ~src/b +z z"},
		{"a commit taken back in the files", "", "echo 2 >a; git commit -qam x; echo a >a", ""},
		{"a commit between edits", "echo 2 >a", "echo 33 >a; git commit -qam x; echo 2 >a; touch new", "+new"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := repository(t, c.before)
			from := now(t, p.Root)
			p.Sh(c.between)
			to := now(t, p.Root)

			forward := diff(t, p.Root, from, to)
			if got := summary(forward); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			var reversed []worktree.Change
			for _, change := range forward {
				reversed = append(reversed, worktree.Change{Path: change.Path, From: change.To, To: change.From})
			}
			if got := diff(t, p.Root, to, from); !slices.Equal(got, reversed) {
				t.Errorf("backwards: got %q, want %q", got, reversed)
			}
		})
	}
}

func TestDiffFromAPrunedCommit(t *testing.T) {
	t.Parallel()
	p := repository(t, "echo 2 >a; git commit -qam second")
	pruned := now(t, p.Root)
	p.Sh("echo 33 >a; git commit -qa --amend -m other; git reflog expire --expire=now --all; git prune")
	tree := open(t, p.Root)
	first, _ := tree.At("HEAD~1")
	head, _ := tree.At("HEAD")
	if err := tree.Prepare(head, pruned, first); err != nil {
		t.Fatal(err)
	}
	if _, err := tree.Diff(pruned, head); !errors.Is(err, worktree.ErrGone) {
		t.Errorf("from the pruned commit: got %v", err)
	}
	if changes, err := tree.Diff(first, head); err != nil || summary(changes) != "~a" {
		t.Errorf("from a commit that is still there: got %q, %v", changes, err)
	}
}

func TestSince(t *testing.T) {
	t.Parallel()
	const (
		theirs = "git switch -qc other; touch theirs; git add .; git commit -qm theirs; git switch -q main"
		mine   = "touch mine; git add .; git commit -qm mine; "
	)
	for _, c := range []struct{ name, before, after, want string }{
		{"nothing", "echo 2 >a", "", ""},
		{"an edit", "echo 2 >a", "rm src/b", "-src/b"},
		{"a commit and an edit", "", mine + "echo 2 >a", "~a +mine"},
		{"an amended commit", mine, "echo 2 >a; git commit -qa --amend -m x", "~a"},
		{"committing what was there", "echo 2 >a", "git commit -qam x", ""},
		{"a commit taken back", "", mine + "rm mine", ""},
		{"a switch", theirs, "git switch -q other", ""},
		{"a switch and an edit of what it brought", theirs, "git switch -q other; echo 2 >theirs", "+theirs"},
		{"a pull", theirs, "git pull -q . other; touch mine", "+mine"},
		{"a merge", theirs, mine + "git merge -q --no-edit other", "+mine"},
		{"a merge ended by a commit", theirs, mine + "git merge --no-commit other; git commit -qm x", "+mine"},
		{"a rebase", theirs, mine + "git rebase -q other", "+mine"},
		{"a cherry-pick", theirs, mine + "git cherry-pick other", "+mine"},
		{
			"a switch without a reflog", theirs + "; git config core.logAllRefUpdates false; rm -r .git/logs",
			"git switch -q other", "+theirs",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := repository(t, c.before)
			mark, err := open(t, p.Root).Mark()
			if err != nil {
				t.Fatal(err)
			}
			p.Sh(c.after)
			work, err := open(t, p.Root).Since(mark)
			if got := summary(work.Changes); err != nil || got != c.want {
				t.Errorf("got %q, %v, want %q", got, err, c.want)
			}
		})
	}
}

func TestSinceListsEachEdit(t *testing.T) {
	t.Parallel()
	p := repository(t, "")
	mark, err := open(t, p.Root).Mark()
	if err != nil {
		t.Fatal(err)
	}
	p.Sh("touch new; git add .; git commit -qm one; echo 2 >new; git commit -qam two; rm a")
	work, err := open(t, p.Root).Since(mark)
	got := slices.Sorted(strings.FieldsSeq(summary(work.Edits)))
	if want := []string{"+new", "-a", "~new"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestMergeBase(t *testing.T) {
	t.Parallel()
	const (
		commit = "git commit -q --allow-empty -m $(git branch --show-current); "
		remote = "git update-ref refs/remotes/origin/main HEAD; "
	)
	for _, c := range []struct {
		name, script string
		published    bool
		// want is the revision of the base, or empty if there is none.
		want string
	}{
		{"on a branch", "git branch topic; " + commit + "git switch -q topic; " + commit, true, "main~1"},
		{"on the default branch", commit, false, "main"},
		{"publishing the default branch", commit, true, ""},
		{"ahead of the remote", remote + commit, true, "main~1"},
		{"no default branch", "git branch -m other", false, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := repository(t, c.script)
			want := ""
			if c.want != "" {
				want = strings.TrimSpace(p.Sh("git rev-parse " + c.want))
			}
			base, err := open(t, p.Root).MergeBase(now(t, p.Root), c.published)
			if base.Commit != want || err != nil {
				t.Errorf("got %+v, %v, want %q", base, err, want)
			}
		})
	}
}

func TestStored(t *testing.T) {
	t.Parallel()
	p := repository(t, "echo 12345 >long; touch empty; git add .; echo new >unstaged")
	entries := map[worktree.Path]worktree.Entry{"a": treeEntry(p, "HEAD", "a")}
	for _, change := range now(t, p.Root).Changes {
		entries[change.Path] = change.To
	}
	texts, err := open(t, p.Root).Stored(slices.Collect(maps.Values(entries)), 5)
	if err != nil {
		t.Fatal(err)
	}
	got := map[worktree.Path]string{}
	for name, entry := range entries {
		if text, ok := texts[entry]; ok {
			got[name] = string(text)
		}
	}
	if want := map[worktree.Path]string{"a": "a\n", "empty": ""}; !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
