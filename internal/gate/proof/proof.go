// Package proof stores what harness saw succeed or fail, by repository and step.
package proof

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/state"
)

// A log keeps its newest records, up to both limits.
const (
	mostRecords = 32
	mostBytes   = 8 << 20
)

// Record is one observed run.
type Record struct {
	Time time.Time `json:"time"`
	// Session is empty for a run that no host reported.
	Session string `json:"session,omitempty"`
	// Content is what it ran on. It is absent where proof isn't tied to that.
	Content worktree.Content `json:"content,omitzero"`
	// Input tells apart runs that were given different files.
	Input string `json:"input,omitempty"`
	// Failure says why it proves nothing. It is empty for a success.
	Failure string `json:"failure,omitempty"`
}

// Log is the records of one step or check.
type Log struct {
	folder state.Folder
	name   string
}

// Of returns a log in a person's state, for a project as [worktree.Tree.Project] names it. The definition says what
// is proved, so that a changed step starts afresh.
func Of(home state.Folder, project string, definition ...string) Log {
	return Log{home.Sub("proof").Sub(state.Key(project)), state.Key(jsonedit.Marshal(definition)) + ".json"}
}

// Records returns the records, newest first. A log that can't be read has none, and the next record replaces it.
func (l Log) Records() ([]Record, error) { return state.Load[[]Record](l.folder, l.name) }

// Usable returns why no record could be added.
func (l Log) Usable() error { return l.folder.Usable() }

// Add stores a record, whose content is as [worktree.Tree.Storable] returns it. A failure that can't be stored
// withdraws all of the log's proof.
func (l Log) Add(r Record, patience time.Duration) error {
	err := l.add(r, patience)
	if err != nil && r.Failure != "" {
		return errors.Join(err, l.Withdraw())
	}
	return err
}

// Withdraw forgets every record. That needs neither the lock nor room on the disk.
func (l Log) Withdraw() error {
	if l.folder.Remove(l.name) == nil {
		return nil
	}
	// A folder that can't be written may hold a file that can.
	return os.Truncate(l.folder.Path(l.name), 0)
}

func (l Log) add(r Record, patience time.Duration) error {
	unlock, err := l.folder.Lock(l.name, patience)
	if err != nil {
		return err
	}
	defer unlock()
	records, _ := l.Records() // whoever asked for proof was told
	records = slices.Insert(slices.DeleteFunc(records, func(old Record) bool {
		return old.Content.Identical(r.Content) && old.Input == r.Input && old.Session == r.Session
	}), 0, r)
	for keep := min(len(records), mostRecords); ; keep = (keep + 1) / 2 {
		if encoded := jsonedit.Marshal(records[:keep]); len(encoded) <= mostBytes || keep == 1 {
			return l.folder.Save(l.name, encoded)
		}
	}
}

// Latest returns the newest of some records that is on a work tree's content, as far as the files that count go.
func Latest(tree *worktree.Tree, records []Record, counts func(worktree.Path) bool) (Record, bool, error) {
	if len(records) == 0 {
		return Record{}, false, nil
	}
	now, err := tree.Now()
	if err != nil {
		return Record{}, false, err
	}
	if err := tree.Prepare(now, Contents(records)...); err != nil {
		return Record{}, false, err
	}

	for _, r := range records {
		switch changes, err := tree.Diff(r.Content, now); {
		case errors.Is(err, worktree.ErrGone):
		case err != nil:
			return Record{}, false, err
		case !slices.ContainsFunc(worktree.Paths(changes), counts):
			return r, true, nil
		}
	}
	return Record{}, false, nil
}

// Contents returns what each record ran on.
func Contents(records []Record) []worktree.Content {
	contents := make([]worktree.Content, len(records))
	for i, r := range records {
		contents[i] = r.Content
	}
	return contents
}
