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

// Of returns a log of a project, as [content.Worktree.Project] names it. The
// definition says what is proved, so that a changed step starts afresh.
func Of(project string, definition ...string) Log {
	return Log{state.Folder(state.Dir()).Sub("proof").Sub(state.Key(project)), state.Key(string(jsonedit.Marshal(definition))) + ".json"}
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
