package worktree

import (
	"cmp"
	"slices"
)

// Mark is a moment in a work tree, from which [Tree.Since] measures.
type Mark struct {
	Content
	// Moves is how often HEAD had moved, by its reflog.
	Moves int `json:"moves"`
}

// Mark returns the present moment.
func (w *Tree) Mark() (Mark, error) {
	now, err := w.Now()
	moves, movesErr := w.repo.CountMoves()
	return Mark{now, moves}, cmp.Or(err, movesErr)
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
func (w *Tree) Since(mark Mark) (Work, error) {
	now, err := w.Now()
	if err != nil {
		return Work{}, err
	}
	changes, err := w.Diff(mark.Content, now)
	if err != nil || len(changes) == 0 || now.Tree == mark.Tree {
		return Work{changes, changes}, err
	}

	moves, err := w.repo.CountMoves()
	if moves <= mark.Moves {
		return Work{changes, changes}, err
	}
	log, err := w.repo.LastMoves(moves - mark.Moves)
	if err != nil {
		return Work{}, err
	}

	var commits [][2]string
	previous := mark.Tree
	for _, move := range log {
		if move.IsCommit() {
			commits = append(commits, [2]string{previous, move.Tree})
		}
		previous = move.Tree
	}

	work := Work{Edits: slices.Clone(now.Changes)}
	err = w.diffTrees(commits)
	for _, commit := range commits {
		work.Edits = append(work.Edits, w.diffs[commit]...)
	}
	edited := slices.SortedFunc(slices.Values(work.Edits), byPath)
	work.Changes = slices.DeleteFunc(changes, func(c Change) bool {
		isEdited := isAmong(edited, c.Path)
		return !isEdited
	})
	return work, err
}

// Unfinished reports whether a merge or its like awaits its end.
func (w *Tree) Unfinished() (bool, error) { return w.repo.Unfinished() }

// Stored returns the text of those entries that are in the repository and have at most that many bytes.
func (w *Tree) Stored(entries []Entry, most int) (map[Entry][]byte, error) {
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID()
	}
	blobs, err := w.repo.Blobs(ids, most)
	texts := map[Entry][]byte{}
	for _, entry := range entries {
		if text, found := blobs[entry.ID()]; found {
			texts[entry] = text
		}
	}
	return texts, err
}
