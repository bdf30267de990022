package content

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// Mark is a moment in a work tree, from which [Worktree.Since] measures.
type Mark struct {
	Content
	// Moves is how often HEAD had moved, by its reflog.
	Moves int `json:"moves"`
}

// Mark returns the present moment.
func (w *Worktree) Mark() (Mark, error) {
	now, err := w.Now()
	return Mark{now, w.moves()}, err
}

func (w *Worktree) moves() int {
	out, _ := w.repo.Text("rev-list", "--walk-reflogs", "--count", "HEAD") // it fails where there is no reflog
	count, _ := strconv.Atoi(out)
	return count
}

// Work is what was done to the files since a [Mark], leaving out what a pull, a
// rebase, a merge or a switch of branch brought in.
type Work struct {
	// Changes lead from the mark to the present.
	Changes []Change
	// Edits are the changes of each commit that was made, and those not committed yet.
	Edits []Change
}

// Since returns the work since a mark. The reflog tells a commit from HEAD's other
// moves. Without it, every change counts.
func (w *Worktree) Since(mark Mark) (Work, error) {
	now, err := w.Now()
	if err != nil {
		return Work{}, err
	}
	changes, err := w.Diff(mark.Content, now)
	if err != nil || len(changes) == 0 || now.Tree == mark.Tree {
		return Work{changes, changes}, err
	}
	moves := w.moves() - mark.Moves
	if moves <= 0 {
		return Work{changes, changes}, nil
	}
	log, err := w.repo.Text("log", "--walk-reflogs", "--no-show-signature",
		"--format=%T %gs", "--max-count="+strconv.Itoa(moves), "HEAD", "--")
	if err != nil {
		return Work{}, err
	}
	var commits [][2]string
	previous := mark.Tree
	for _, move := range slices.Backward(strings.Split(log, "\n")) {
		tree, how, _ := strings.Cut(move, " ")
		if strings.HasPrefix(how, "commit") && !strings.HasPrefix(how, "commit (merge)") &&
			!strings.HasPrefix(how, "commit (cherry-pick)") {
			commits = append(commits, [2]string{previous, tree})
		}
		previous = tree
	}
	work := Work{Edits: slices.Clone(now.Changes)}
	err = w.diffTrees(commits)
	for _, commit := range commits {
		work.Edits = append(work.Edits, w.diffs[commit]...)
	}
	edited := slices.SortedFunc(slices.Values(work.Edits), byPath)
	work.Changes = slices.DeleteFunc(changes, func(c Change) bool {
		_, isEdited := find(edited, c.Path)
		return !isEdited
	})
	return work, err
}

// Unfinished reports whether a merge or its like awaits its end.
func (w *Worktree) Unfinished() bool { return w.repo.Unfinished() }

// Stored returns the text of those entries that are in the repository and have at most that many bytes.
func (w *Worktree) Stored(entries []Entry, most int) (map[Entry][]byte, error) {
	ask := func(how string) ([]byte, error) {
		var ids []byte
		for _, entry := range entries {
			ids = append(append(ids, entry.ID()...), '\n')
		}
		return w.repo.Run(ids, "cat-file", how)
	}
	sizes, err := ask("--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	var small []Entry
	for i, line := range strings.SplitN(string(sizes), "\n", len(entries)) {
		if size, err := strconv.Atoi(strings.TrimSpace(line)); err == nil && size <= most {
			small = append(small, entries[i])
		}
	}
	entries = small
	out, err := ask("--batch=%(objectsize)")
	texts := map[Entry][]byte{}
	for _, entry := range entries {
		line, rest, _ := bytes.Cut(out, []byte{'\n'})
		if size, err := strconv.Atoi(string(line)); err == nil && size < len(rest) {
			texts[entry] = rest[:size]
			rest = rest[size+1:]
		}
		out = rest
	}
	return texts, err
}
