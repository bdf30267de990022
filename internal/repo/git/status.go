package git

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
)

// Change is a path that differs from HEAD, as git status reports it.
type Change struct {
	// Path is from the top of the work tree. With a final slash it is another repository.
	Path string
	// Index and Worktree are the two letters of git status --short.
	Index, Worktree byte
	// InHead is the committed version, which in a conflict is our side. InIndex is the staged one.
	InHead, InIndex Object
	// WorktreeMode is the mode of a tracked file as it is now.
	WorktreeMode string
}

// Object is a file as git stores it. The mode is all zeros, or empty, where there is no such file.
type Object struct{ Mode, ID string }

// Exists reports whether there is such a file.
func (o Object) Exists() bool { return strings.Trim(o.Mode, "0") != "" }

// IDIfAny returns the id, or "" where there is no such file.
func (o Object) IDIfAny() string {
	if !o.Exists() {
		return ""
	}
	return o.ID
}

// Untracked reports whether git doesn't know the path.
func (c Change) Untracked() bool { return c.Index == '?' }

// Ignored reports whether git ignores the path. With a final slash it is a folder, whose files aren't listed.
func (c Change) Ignored() bool { return c.Index == '!' }

// IsRepository reports whether the path is another repository's work tree: a submodule, or one that git doesn't know.
func (c Change) IsRepository() bool {
	return c.WorktreeMode == "160000" || (c.Untracked() && strings.HasSuffix(c.Path, "/"))
}

// Conflicted reports whether the path is unmerged.
func (c Change) Conflicted() bool {
	addedOrDeletedByBoth := c.Index == c.Worktree && (c.Index == 'A' || c.Index == 'D')
	return c.Index == 'U' || c.Worktree == 'U' || addedOrDeletedByBoth
}

// Unstaged reports whether the file holds content that the index lacks.
func (c Change) Unstaged() bool { return !c.Conflicted() && strings.IndexByte("MTA", c.Worktree) >= 0 }

// Staged reports whether the index holds content that HEAD lacks.
func (c Change) Staged() bool { return !c.Conflicted() && strings.IndexByte("MTA", c.Index) >= 0 }

// Status returns the changes under the pathspecs, or all of them.
func (r Repo) Status(pathspecs ...string) ([]Change, error) {
	listing, err := r.status(nil, pathspecs)
	return slices.Collect(listing.All()), err
}

// StatusWithSubmodules is [Repo.Status] with the changes in submodules that the configuration would hide. The list may
// be long, so it is parsed as it is used.
func (r Repo) StatusWithSubmodules(pathspecs ...string) (Listing, error) {
	return r.status([]string{"--ignore-submodules=none"}, pathspecs)
}

// StatusWithIgnored is [Repo.StatusWithSubmodules] with the files and the folders that an ignore rule matches. It
// blanks the filters, which may be slow and may write into the repository, so a file that has one may look changed.
func (r Repo) StatusWithIgnored() (Listing, error) {
	r.unfiltered = true
	return r.status([]string{"--ignore-submodules=none", "--ignored=matching"}, nil)
}

// StatusOfIgnoredToo is [Repo.Status] with each file that git ignores.
func (r Repo) StatusOfIgnoredToo(pathspecs ...string) ([]Change, error) {
	listing, err := r.status([]string{"--ignored=traditional"}, pathspecs)
	return slices.Collect(listing.All()), err
}

func (r Repo) status(options, pathspecs []string) (Listing, error) {
	if r.IsAssumedClean() {
		return "", nil
	}
	command := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all"}
	out, err := r.Run(nil, slices.Concat(command, options, []string{"--"}, pathspecs)...)
	return Listing(out), err
}

// Listing is the output of git status.
type Listing string

// Len returns the number of changes.
func (l Listing) Len() int { return strings.Count(string(l), "\x00") }

// All yields the changes.
func (l Listing) All() iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for record := range strings.SplitSeq(string(l), "\x00") {
			if change, ok := parseChange(record); ok && !yield(change) {
				return
			}
		}
	}
}

func parseChange(record string) (Change, bool) {
	switch kind, rest, _ := strings.Cut(record, " "); kind {
	case "1":
		// XY, submodule, three modes (HEAD, index, work tree), two ids (HEAD, index), path
		f := strings.SplitN(rest, " ", 8)
		letters := strings.ReplaceAll(f[0], ".", " ")
		return Change{
			Path:         f[7],
			Index:        letters[0],
			Worktree:     letters[1],
			InHead:       Object{f[2], f[5]},
			InIndex:      Object{f[3], f[6]},
			WorktreeMode: f[4],
		}, true
	case "u":
		// XY, submodule, four modes (base, ours, theirs, work tree), three ids (base, ours, theirs), path
		f := strings.SplitN(rest, " ", 10)
		return Change{Path: f[9], Index: f[0][0], Worktree: f[0][1], InHead: Object{f[3], f[7]}, WorktreeMode: f[5]}, true
	case "?", "!":
		return Change{Path: rest, Index: kind[0], Worktree: kind[0]}, true
	}
	return Change{}, false
}

// Unfinished reports whether a merge, rebase, cherry-pick or revert awaits its end.
func (r Repo) Unfinished() bool {
	if r.IsAssumedClean() {
		return false
	}
	gitDir, err := r.Text("rev-parse", "--absolute-git-dir")
	if err != nil {
		return false
	}
	has := func(name string) bool { return disk.Exists(filepath.Join(gitDir, name)) }
	// REBASE_HEAD can outlast its rebase, so the folders tell.
	if slices.ContainsFunc([]string{"MERGE_HEAD", "rebase-merge", "rebase-apply"}, has) {
		return true
	}
	// These two are refs, which a repository that uses reftable doesn't keep as files.
	return slices.ContainsFunc([]string{"CHERRY_PICK_HEAD", "REVERT_HEAD"}, func(name string) bool {
		return has(name) || (has("reftable") && r.Commit(name) != "")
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

// WorktreesOf returns the tops of all work trees that are there, given one, with links resolved. It doesn't run git.
func WorktreesOf(top string) []string {
	tops := []string{top, MainWorktree(top)}
	linked := filepath.Join(CommonDir(top), "worktrees")
	entries, _ := os.ReadDir(linked) // most repositories have none
	for _, entry := range entries {
		if gitFile := followPointer(filepath.Join(linked, entry.Name(), "gitdir"), "/"); disk.Exists(gitFile) {
			tops = append(tops, filepath.Dir(gitFile))
		}
	}
	slices.Sort(tops)
	return slices.DeleteFunc(slices.Compact(tops), func(top string) bool { return !disk.Exists(top + "/.git") })
}

// Literal returns the pathspec that stands for a path and nothing else.
func Literal(path string) string {
	if strings.ContainsAny(path, `*?[\`) || strings.HasPrefix(path, ":") {
		return ":(literal)" + path
	}
	return path
}
