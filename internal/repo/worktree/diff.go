package worktree

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// ErrGone is the error for a state whose commit, or whose list of changes, has been pruned.
var ErrGone = errors.New("an earlier state of the files can no longer be read")

// Diff returns the changes that lead from one state to another.
func (w *Tree) Diff(from, to Content) ([]Change, error) {
	changes, err := w.diffAsWritten(from, to)
	if err != nil {
		return nil, err
	}
	return w.withoutRespelled(changes, to)
}

// diffAsWritten compares entries as text, so a file's stamp differs from its id.
func (w *Tree) diffAsWritten(from, to Content) ([]Change, error) {
	if err := w.Prepare(to, from); err != nil {
		return nil, err
	}
	between, ok := w.diffs[[2]string{from.Tree, to.Tree}]
	if !ok && from.Tree != to.Tree {
		return nil, ErrGone
	}
	before, after, err := w.unshared(from, to)
	if err != nil {
		return nil, err
	}
	return chain(chain(reversed(before), between), after), nil
}

// withoutRespelled leaves out the changes that only lead from a file's stamp to its id, as a commit of a large file
// does. The file still has that stamp then, and is now as it is in the state that the changes lead to.
func (w *Tree) withoutRespelled(changes []Change, to Content) ([]Change, error) {
	mayBeRespelled := func(c Change) bool { return c.From.IsStamp() && c.To != "" && !c.To.IsStamp() }
	if !slices.ContainsFunc(changes, mayBeRespelled) {
		return changes, nil
	}

	now, err := w.Now()
	if err != nil {
		return nil, err
	}
	sinceThen, err := w.diffAsWritten(to, now)
	if err != nil {
		return nil, err
	}

	root, err := os.Open(string(w.Root))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return slices.DeleteFunc(changes, func(c Change) bool {
		if isAmong(sinceThen, c.Path) || !mayBeRespelled(c) {
			return false
		}
		stamp, err := disk.StampIn(root, string(c.Path))
		return err == nil && stampID(stamp) == c.From.ID()
	}), nil
}

// Prepare readies the diffs from several states with one run of git.
func (w *Tree) Prepare(to Content, from ...Content) error {
	var pairs [][2]string
	for _, each := range from {
		pairs = append(pairs, [2]string{each.Tree, to.Tree})
	}
	return w.diffTrees(pairs)
}

func (w *Tree) diffTrees(pairs [][2]string) error {
	var lines []string
	for _, pair := range pairs {
		if _, known := w.diffs[pair]; !known && pair[0] != pair[1] {
			lines = append(lines, pair[0]+" "+pair[1]+"\n")
		}
	}
	slices.Sort(lines)
	if len(lines) == 0 {
		return nil
	}

	// Trees need no index, and reading a large one would take most of the time.
	repo := w.repo
	repo.Env = []string{"GIT_INDEX_FILE=" + fspath.Join(os.TempDir(), "harness-no-index", "none")}
	command := []string{
		"diff-tree", "--stdin", "-r", "-z",
		"--no-renames", "--no-abbrev", "--ignore-submodules=none", "--",
	}
	out, err := repo.Run([]byte(strings.Join(slices.Compact(lines), "")), append(command, w.pathspecs()...)...)

	// Each pair that git has is repeated on a line, and followed by its changes.
	var pair [2]string
	for rest := string(out); rest != ""; {
		var record, name string
		if rest[0] != ':' {
			record, rest, _ = strings.Cut(rest, "\n")
			pair[0], pair[1], _ = strings.Cut(record, " ")
			w.diffs[pair] = nil
			continue
		}
		record, rest, _ = strings.Cut(rest[1:], "\x00")
		name, rest, _ = strings.Cut(rest, "\x00")
		f := strings.Fields(record)
		w.diffs[pair] = append(w.diffs[pair], Change{w.path(name), entryOf(f[0], f[2]), entryOf(f[1], f[3])})
	}

	for _, pair := range pairs {
		slices.SortFunc(w.diffs[pair], byPath)
	}
	return err
}

// MergeBase returns the content where a state's commit left the default branch. Without one, it has no Commit. With
// published, only a remote's copy of that branch will do for a commit that is on it.
func (w *Tree) MergeBase(c Content, published bool) (Content, error) {
	trunk, err := w.repo.Trunk()
	if trunk == "" || c.Commit == "" {
		return Content{}, err
	}
	if published {
		if branch, err := w.repo.Branch(); err != nil || trunk == "refs/heads/"+branch {
			return Content{}, err
		}
	}

	switch base, err := w.repo.Ask("merge-base", trunk, c.Commit); base {
	case "":
		return Content{}, err
	case c.Commit:
		return Content{Commit: base, Tree: c.Tree}, nil
	default:
		return w.At(base)
	}
}
