// Package authorship tells which session made each uncommitted file of a work tree, and each commit.
//
// A version of a file is a session's own if that session's calls made it, on top of nothing uncommitted, and nobody has
// changed it since. All else has no [Author], and so has whatever is in doubt.
//
// The gate adds a line to the [Log] before and after each call that could write. That costs no run of git. [Log.Read]
// goes through those lines, and then through the files as they are now:
//
//   - A file that a call names is that call's if it changed between the two lines.
//   - Any other file is a script's if it changed while that script ran, and no other session's did. This takes a listing
//     of the work tree from just before the script, so the gate calls [Log.Settle] then. At the script's start and end it
//     calls [disk.AwaitClock], so that a file's time is on the right side of both.
//
// All sessions and scopes share one log for a work tree.
package authorship

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/state"
)

// Author is the session that made a version of a file, or a commit. The zero value is anyone else.
type Author struct {
	Session string `json:"session"`
	// Since is when the call began that made the oldest uncommitted part of it.
	Since time.Time `json:"since"`
	// Script names the script that made all of it, unless some was written by hand.
	Script string `json:"script,omitempty"`
}

// Sighting is a file at one moment.
type Sighting struct {
	Path fspath.Path `json:"path"`
	// Stamp is the zero value where there is no file. Born is when the file was made, or 0 if that wasn't asked.
	Stamp disk.Stamp `json:"stamp,omitzero"`
	Born  int64      `json:"born,omitempty"`
	// IDs are those that git may have for its content, and InHead is that of the committed version. Each may be missing.
	IDs    []string `json:"ids,omitempty"`
	InHead string   `json:"-"`
}

func (s Sighting) exists() bool { return s.Stamp != disk.Stamp{} }

// Start is a call that is about to run.
type Start struct {
	// Call joins it to its end.
	Call    string    `json:"call"`
	Session string    `json:"session"`
	Agent   string    `json:"agent,omitempty"`
	Time    time.Time `json:"time"`
	// Files are those that it names to write.
	Files []Sighting `json:"files,omitempty"`

	// IsWide says that it may write others too, and Script names what it runs for that. IsBlind says that the work tree
	// couldn't be listed before it.
	IsWide  bool   `json:"wide,omitempty"`
	IsBlind bool   `json:"blind,omitempty"`
	Script  string `json:"script,omitempty"`
	// TakesIn says that it fills files from commits which may be anyone's, as git merge --squash does.
	TakesIn bool `json:"takes_in,omitempty"`
	// Departures and Arrivals are where it moves things from and to, and Deletes is what it plainly deletes.
	Departures []fspath.Path `json:"departures,omitempty"`
	Arrivals   []fspath.Path `json:"arrivals,omitempty"`
	Deletes    []fspath.Path `json:"deletes,omitempty"`
}

// End is a call that has run.
type End struct {
	Call string    `json:"call"`
	Time time.Time `json:"time"`
	// Took is how long it ran, if the host says that.
	Took  time.Duration `json:"took,omitempty"`
	Files []Sighting    `json:"files,omitempty"`
	// Head and Stash are the newest commit and stash after a wide call.
	Head  string     `json:"head,omitempty"`
	Stash *git.Stash `json:"stash,omitempty"`
	// Branches are the tips of all refs, after a call that may have committed to a branch and then left it.
	Branches []string `json:"branches,omitempty"`
}

// Assignment gives files to an author, or with the zero one to nobody, whatever else the log says.
type Assignment struct {
	Files  []Sighting `json:"files"`
	Author Author     `json:"author,omitzero"`
}

// Entry is one line of a log. It has one of its keys.
type Entry struct {
	Start      *Start      `json:"start,omitempty"`
	End        *End        `json:"end,omitempty"`
	Assignment *Assignment `json:"assignment,omitempty"`
}

// Log is what is known of one work tree, or of a project outside git.
type Log struct {
	folder state.Folder
	// patience is how long it waits for its lock.
	patience time.Duration
}

// The files of a log: the record up to the last listing, and the entries since.
const (
	recordFile  = "record"
	entriesFile = "entries"
)

// LogOf returns the log of a work tree in a person's state folder.
func LogOf(home state.Folder, top fspath.Path, patience time.Duration) Log {
	return Log{home.Authors().Sub(state.Key(top)), patience}
}

// Add appends an entry.
func (l Log) Add(entry Entry) error {
	unlock, err := l.folder.Lock(recordFile, l.patience)
	if err != nil {
		return err
	}
	defer unlock()

	// After a line that a full disk cut short, the line break starts a new one.
	return l.folder.Write(entriesFile, os.O_APPEND, append([]byte{'\n'}, jsonedit.Marshal(entry)...))
}

// Present is a work tree as it is now.
type Present struct {
	// Top is empty outside git, where nothing is listed.
	Top  fspath.Path
	Repo git.Repo
	Tips git.Tips
	Time time.Time
	// Files are the uncommitted ones. Unlisted are the folders that may have more.
	Files    []Sighting
	Unlisted []fspath.Path
}

// Read returns who has made what, up to the present. What can't be read of the log has no author. The error is git's,
// and the record then has fewer authors.
func (l Log) Read(present Present) (*Record, error) {
	record, _ := state.Load[Record](l.folder, recordFile)
	entries, _ := l.folder.Read(entriesFile)

	reading := newReading(&record, present)
	for text := range bytes.Lines(entries) {
		var entry Entry
		if json.Unmarshal(text, &entry) == nil {
			reading.take(entry)
		}
	}
	reading.takePresent()
	return &record, reading.failure
}

// Settle stores what [Log.Read] returns, in place of the entries.
func (l Log) Settle(present Present) error {
	unlock, err := l.folder.Lock(recordFile, l.patience)
	if err != nil {
		return err
	}
	defer unlock()

	record, gitErr := l.Read(present)
	if err := l.folder.Save(recordFile, jsonedit.Marshal(record)); err != nil {
		return err
	}
	return errors.Join(gitErr, l.folder.Remove(entriesFile))
}
