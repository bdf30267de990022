package gitcmd

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/repo/git"
)

// Sweeps returns the absolute paths of the files that a call would stash, remove
// or take from another commit. Discarding changes is a [Loss], and moving to
// another commit, as by switch or pull, is no sweep.
func (c *Call) Sweeps() ([]fspath.Path, error) {
	if c.row.sweeps == nil || c.Effect() == Inspects {
		return nil, nil
	}
	repo, top, _ := c.Checkout() // what git sweeps in an unknown directory isn't known either
	if top == "" || !disk.Exists(c.WorkDir()) {
		return nil, nil
	}

	names, err := c.row.sweeps(c, repo, top)
	if errors.Is(err, git.ErrBadPathspec) {
		return nil, nil
	}
	slices.Sort(names)
	var paths []fspath.Path
	for _, name := range slices.Compact(names) {
		paths = append(paths, top.Join(name))
	}
	return paths, err
}

func (c *Call) stashed(repo git.Repo, _ fspath.Path) ([]string, error) {
	paths := c.Parsed.Operands
	switch {
	case c.hasVerb("push"):
		paths = paths[1:]
	case c.hasVerb("save"):
		paths = nil
	case c.verb() != "" && c.Parsed.Dashes != 0:
		return nil, nil
	}
	return changedNames(repo, paths, c.Parsed.Has("include-untracked", "all"))
}

func changedNames(repo git.Repo, pathspecs []shell.Word, withUntracked bool) ([]string, error) {
	changes, err := repo.Changes(shell.Strings(pathspecs)...)

	var names []string
	for _, change := range changes {
		if withUntracked || !change.Untracked() {
			names = append(names, change.Path)
		}
	}
	return names, err
}

// takenFromSource returns the named files that differ from the revision which a checkout or a restore takes them from.
func (c *Call) takenFromSource(repo git.Repo, _ fspath.Path) ([]string, error) {
	if c.source == "" || len(c.paths) == 0 || c.KeepsWorktree() {
		return nil, nil
	}

	diff := []string{"diff", "-z", "--name-only", "--no-relative", "--no-renames", "--end-of-options"}
	out, diffErr := repo.Ask(slices.Concat(diff, []string{string(c.source), "HEAD", "--"}, shell.Strings(c.paths))...)
	changed, err := changedNames(repo, c.paths, false)
	return append(git.Names(out), changed...), cmp.Or(diffErr, err)
}

func (c *Call) removed(repo git.Repo, _ fspath.Path) ([]string, error) {
	if len(c.Parsed.Operands) == 0 || c.KeepsWorktree() {
		return nil, nil
	}
	return listFiles(repo, c.Parsed.Operands)
}

func (c *Call) leftOutOfSparseCheckout(repo git.Repo, top fspath.Path) ([]string, error) {
	leavesOut := c.sparsity(top)
	if leavesOut == nil {
		return nil, nil
	}

	names, err := listFiles(repo, []shell.Word{":/"})
	return slices.DeleteFunc(names, func(name string) bool { return !leavesOut(name) }), err
}

// sparsity returns what tells the files that git sparse-checkout would take out of the work tree, by their names from
// its top. It returns nil for a call that takes out none.
func (c *Call) sparsity(top fspath.Path) func(name string) bool {
	if !c.hasVerb("set", "init") {
		return nil
	}

	kept := c.Parsed.Operands[1:]
	if c.Parsed.Has("stdin") {
		kept = nil
		for line := range strings.Lines(string(c.Input)) {
			kept = append(kept, shell.Word(strings.TrimSpace(line)))
		}
	}
	if c.Parsed.Has("no-cone") {
		return func(name string) bool { return !glob.Match(kept, name, false) }
	}

	// A cone has the folders that are named, and the files right in each folder above one.
	here, _ := top.NameOf(fspath.Of(c.WorkDir()))
	return func(name string) bool {
		folder := path.Dir(name) + "/"
		return folder != "./" && !slices.ContainsFunc(kept, func(word shell.Word) bool {
			cone := path.Join(here, string(word)) + "/"
			return strings.HasPrefix(folder, cone) || strings.HasPrefix(cone, folder)
		})
	}
}
