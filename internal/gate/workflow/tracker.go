package workflow

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/proof"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

// Session is an agent's session. Proof from harness's own verbs, which no host
// reports, belongs to every session that had started by then.
type Session struct {
	ID      string
	Started time.Time
}

// Tracker reads and records the proof of a project in one work tree, at one moment.
type Tracker struct {
	Root    string
	Session Session
	Time    time.Time

	tree  *content.Worktree
	bases map[string]*content.Content
}

// Worktree returns the project's files.
func (t *Tracker) Worktree() (_ *content.Worktree, err error) {
	if t.tree == nil {
		t.tree, err = content.Open(t.Root)
	}
	return t.tree, err
}

// Now returns what the project's files hold.
func (t *Tracker) Now() (content.Content, error) {
	tree, err := t.Worktree()
	if err != nil {
		return content.Content{}, err
	}
	return tree.Now()
}

// Log returns the project's proof of something.
func (t *Tracker) Log(definition ...string) proof.Log {
	if tree, err := t.Worktree(); err == nil {
		return proof.Of(tree.Project(), definition...)
	}
	return proof.Of(t.Root, definition...)
}

// logOf is part of the stored format: another definition would lose all proof.
func (t *Tracker) logOf(s *Step) proof.Log {
	return t.Log("step", string(s.Rule()), string(jsonedit.Marshal(s.Run)), string(s.Dir), string(s.Subagent), s.Says, string(s.Tool), string(s.ValidFor), string(jsonedit.Marshal(s.Paths)))
}

// Target is what a step is asked of. The zero value is the work tree, on its current branch.
type Target struct {
	// Tip, if set, is a commit to judge in place of the work tree.
	Tip *content.Content
	// Pushed says that the content is to be published, and Branches where.
	Pushed   bool
	Branches []shell.Word
}

// IsFor reports whether the step applies on the target's branches.
func (t *Tracker) IsFor(s *Step, target Target) bool {
	if len(s.Branches) == 0 {
		return true
	}
	if target.Branches == nil && !target.Pushed {
		target.Branches = []shell.Word{shell.Word(git.Repo{Dir: t.Root}.Branch())}
	}
	return slices.ContainsFunc(target.Branches, func(branch shell.Word) bool {
		return branch != "" && slices.ContainsFunc(s.Branches, func(pattern manifest.Branch) bool { return branch.MayMatch(shell.Word(pattern)) })
	})
}

// Standing returns where a step stands.
func (t *Tracker) Standing(s *Step, target Target) (standing Standing, err error) {
	if !t.IsFor(s, target) {
		return Standing{State: Unneeded, Reason: "it is for other branches"}, nil
	}
	switch {
	case s.TurnEnd:
		standing, err = t.standingOfNeeds(s, target)
	case s.Tied():
		standing, err = t.standingOnContent(s, target)
	default:
		standing = t.standingInTime(s)
	}
	if err != nil || !standing.Open() {
		return standing, err
	}
	if t.untouched(s, target) {
		return Standing{State: Unneeded, Reason: "its paths don't differ from the default branch"}, nil
	}
	// A step that can't be recorded could never be done.
	return standing, t.logOf(s).Usable()
}

// standingOfNeeds is Done once the steps that s needs are.
func (t *Tracker) standingOfNeeds(s *Step, target Target) (Standing, error) {
	for _, need := range s.Requires {
		if standing, err := t.Standing(need, target); err != nil || standing.Open() {
			return Standing{State: Owed, Reason: "it waits for " + string(need.Name)}, err
		}
	}
	return Standing{State: Done}, nil
}

func (t *Tracker) standingInTime(s *Step) Standing {
	records, reason := t.logOf(s).Records(), "it was done in another session"
	for _, r := range records {
		counts := r.Session != "" && r.Session == t.Session.ID || r.Session == "" && !r.Time.Before(t.Session.Started)
		if length, err := time.ParseDuration(string(s.ValidFor)); err == nil {
			counts, reason = t.Time.Sub(r.Time) < length, fmt.Sprintf("it was done more than %s ago", length)
		}
		if counts {
			return standingOf(r)
		}
	}
	if len(records) > 0 && records[0].Failure == "" {
		return Standing{State: Stale, Reason: reason}
	}
	return Standing{State: Owed}
}

func standingOf(r proof.Record) Standing {
	if r.Failure != "" {
		return Standing{State: Owed, Reason: r.Failure}
	}
	return Standing{State: Done}
}

func (t *Tracker) contentOf(target Target) (content.Content, error) {
	if target.Tip != nil {
		return *target.Tip, nil
	}
	return t.Now()
}

// standingOnContent goes by the latest run on the same content. Without one, it
// names what differs from the nearest content that was proved.
func (t *Tracker) standingOnContent(s *Step, target Target) (Standing, error) {
	at, err := t.contentOf(target)
	if err != nil {
		return Standing{}, err
	}
	records, standing := t.logOf(s).Records(), Standing{State: Owed}
	for i, r := range records {
		if i == 1 {
			if err := t.tree.Prepare(at, contentsOf(records)...); err != nil {
				return standing, err
			}
		}
		switch files, err := t.Differing(s, r.Content, at); {
		case errors.Is(err, content.ErrGone):
		case err != nil || len(files) == 0:
			return standingOf(r), err
		case r.Failure == "" && (standing.State == Owed || len(files) < len(standing.Files)):
			standing = Standing{State: Stale, Files: files}
		}
	}
	return standing, nil
}

// Latest returns the newest of some records that is on the work tree's content, as
// far as the files that count go.
func (t *Tracker) Latest(records []proof.Record, counts func(content.Path) bool) (proof.Record, bool, error) {
	if len(records) == 0 {
		return proof.Record{}, false, nil
	}
	now, err := t.Now()
	if err == nil {
		err = t.tree.Prepare(now, contentsOf(records)...)
	}
	if err != nil {
		return proof.Record{}, false, err
	}
	for _, r := range records {
		if changes, gone := t.tree.Diff(r.Content, now); gone == nil && !slices.ContainsFunc(content.Paths(changes), counts) {
			return r, true, nil
		}
	}
	return proof.Record{}, false, nil
}

func contentsOf(records []proof.Record) []content.Content {
	contents := make([]content.Content, len(records))
	for i, r := range records {
		contents[i] = r.Content
	}
	return contents
}

// Counts reports whether a file counts for the step.
func (s *Step) Counts(file content.Path) bool {
	return len(s.Paths) == 0 || glob.Match(s.Paths, string(file), false)
}

// Differing returns the files that count for a step and differ between two states.
func (t *Tracker) Differing(s *Step, from, to content.Content) ([]content.Path, error) {
	tree, err := t.Worktree()
	if err != nil {
		return nil, err
	}
	changes, err := tree.Diff(from, to)
	return slices.DeleteFunc(content.Paths(changes), func(file content.Path) bool { return !s.Counts(file) }), err
}

// untouched reports whether the step has paths, of which none differs from the default branch.
func (t *Tracker) untouched(s *Step, target Target) bool {
	if len(s.Paths) == 0 {
		return false
	}
	at, err := t.contentOf(target)
	if err != nil {
		return false
	}
	key := fmt.Sprint(at.Commit, target.Pushed)
	if _, known := t.bases[key]; !known {
		if t.bases == nil {
			t.bases = map[string]*content.Content{}
		}
		t.bases[key] = nil
		if base, ok := t.tree.MergeBase(at, target.Pushed); ok {
			t.bases[key] = &base
		}
	}
	if t.bases[key] == nil {
		return false
	}
	files, err := t.Differing(s, *t.bases[key], at)
	return err == nil && len(files) == 0
}
