package git

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
)

// Change is a path that differs from HEAD, with the two letters of git status.
type Change struct {
	Path            string
	Index, Worktree byte
}

// Untracked reports whether git doesn't know the path.
func (c Change) Untracked() bool { return c.Index == '?' }

// Conflicted reports whether the path is unmerged.
func (c Change) Conflicted() bool {
	return c.Index == 'U' || c.Worktree == 'U' || c.Index == c.Worktree && (c.Index == 'A' || c.Index == 'D')
}

// Unstaged reports whether the file holds content that the index lacks.
func (c Change) Unstaged() bool { return !c.Conflicted() && strings.IndexByte("MTA", c.Worktree) >= 0 }

// Staged reports whether the index holds content that HEAD lacks.
func (c Change) Staged() bool { return !c.Conflicted() && strings.IndexByte("MTA", c.Index) >= 0 }

// Status returns the changes under the pathspecs, or all of them. Paths are
// from the top of the work tree.
func (r Repo) Status(pathspecs ...string) ([]Change, error) {
	out, err := r.Run(nil, append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}, pathspecs...)...)
	var changes []Change
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if len(entry) > len("XY ") {
			changes = append(changes, Change{Path: entry[len("XY "):], Index: entry[0], Worktree: entry[1]})
		}
	}
	return changes, err
}

// Unfinished reports whether a merge, rebase, cherry-pick or revert awaits its end.
func (r Repo) Unfinished() bool {
	// REBASE_HEAD can outlast its rebase, so the folders tell.
	out, err := r.Text("rev-parse", "--absolute-git-dir")
	return err == nil && slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}, func(name string) bool {
		return disk.Exists(filepath.Join(out, name))
	})
}

// Worktrees returns the paths of all work trees of the repository.
func (r Repo) Worktrees() []string {
	out, _ := r.Text("worktree", "list", "--porcelain")
	var paths []string
	for line := range strings.SplitSeq(out, "\n") {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			paths = append(paths, path)
		}
	}
	return paths
}
