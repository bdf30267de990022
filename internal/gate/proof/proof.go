// Package proof stores what harness saw succeed or fail, by repository and step.
package proof

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/jsonedit"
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
	Content content.Content `json:"content,omitzero"`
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

// Of returns a log in a person's state, for a project as [content.Worktree.Project] names it. The definition says what
// is proved, so that a changed step starts afresh.
func Of(home state.Folder, project string, definition ...string) Log {
	return Log{home.Sub("proof").Sub(state.Key(project)), state.Key(string(jsonedit.Marshal(definition))) + ".json"}
}

// Records returns the records, newest first. A damaged log has none.
func (l Log) Records() []Record {
	var records []Record
	if json.Unmarshal(l.folder.Read(l.name), &records) != nil {
		return nil
	}
	return records
}

// Usable returns why no record could be added.
func (l Log) Usable() error { return l.folder.Usable() }

// Add stores a record.
func (l Log) Add(r Record) error {
	unlock, err := l.folder.Lock(l.name, 20*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	records := slices.Insert(slices.DeleteFunc(l.Records(), func(old Record) bool {
		return old.Content.Identical(r.Content) && old.Input == r.Input && old.Session == r.Session
	}), 0, r)
	for keep := min(len(records), mostRecords); ; keep = (keep + 1) / 2 {
		if encoded := jsonedit.Marshal(records[:keep]); len(encoded) <= mostBytes || keep == 1 {
			return l.folder.Save(l.name, encoded)
		}
	}
}

// Latest returns the newest of some records that is on a work tree's content, as far as the files that count go.
func Latest(tree *content.Worktree, records []Record, counts func(content.Path) bool) (Record, bool, error) {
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
		changes, gone := tree.Diff(r.Content, now)
		if gone == nil && !slices.ContainsFunc(content.Paths(changes), counts) {
			return r, true, nil
		}
	}
	return Record{}, false, nil
}

// Contents returns what each record ran on.
func Contents(records []Record) []content.Content {
	contents := make([]content.Content, len(records))
	for i, r := range records {
		contents[i] = r.Content
	}
	return contents
}
