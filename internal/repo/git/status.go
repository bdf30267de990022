package git

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/harness/harness/internal/lib/fspath"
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

// Changes returns what is changed, staged or untracked under some pathspecs, or in the whole work tree.
func (r Repo) Changes(pathspecs ...string) ([]Change, error) {
	listing, err := r.Status()
	if err != nil || listing == "" {
		return nil, err
	}
	top, err := r.workTree()
	if err != nil {
		return nil, err
	}
	selection, err := parsePathspecs(top, r.Dir, pathspecs)
	if err != nil {
		return nil, err
	}

	var changes []Change
	for change := range listing.All() {
		if !change.Ignored() && selection.has(strings.TrimSuffix(change.Path, "/")) {
			changes = append(changes, change)
		}
	}
	if len(r.Env) == 0 {
		r.Dir = top
	}
	return r.withoutFilterNoise(changes)
}

// workTree returns the top of the work tree, with links resolved.
func (r Repo) workTree() (fspath.Path, error) {
	if top, inGit := r.top(); inGit && len(r.Env) == 0 {
		return top, nil
	}
	top, err := r.Text("rev-parse", "--show-toplevel")
	return fspath.Of(top), err
}

// withoutFilterNoise drops the changes that only show because [Repo.Status] runs no filter, as for a file in Git LFS
// that was touched.
func (r Repo) withoutFilterNoise(changes []Change) ([]Change, error) {
	var modified []string
	for _, change := range changes {
		if change.Worktree == 'M' && change.WorktreeMode == change.InIndex.Mode {
			modified = append(modified, change.Path)
		}
	}
	if len(modified) == 0 || len(r.Env) > 0 {
		return changes, nil
	}
	config, err := r.Config()
	if !slices.ContainsFunc(config, func(s Setting) bool { return strings.HasPrefix(s.Key, "filter.") }) {
		return changes, err
	}

	isFiltered, err := r.Filtered(modified)
	names := slices.Sorted(maps.Keys(isFiltered))
	ids, hashErr := r.Hash(names)
	if err = cmp.Or(err, hashErr); err != nil {
		return nil, err
	}

	var kept []Change
	for _, change := range changes {
		if at, isHashed := slices.BinarySearch(names, change.Path); isHashed && ids[at] == change.InIndex.ID {
			change.Worktree = ' '
		}
		if change.Index != ' ' || change.Worktree != ' ' {
			kept = append(kept, change)
		}
	}
	return kept, nil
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

// WouldClean returns the files and the folders that git clean would remove with some arguments.
func (r Repo) WouldClean(args []string) ([]fspath.Path, error) {
	r.Env = append(slices.Clip(r.Env), "LC_ALL=C")
	out, err := r.Run(nil, append([]string{"-c", "core.quotePath=true", "clean", "--dry-run"}, args...)...)

	var paths []fspath.Path
	for line := range strings.Lines(string(out)) {
		name, isRemoved := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = unquoted
		}
		if isRemoved {
			paths = append(paths, r.Dir.Join(name))
		}
	}
	return paths, err
}
