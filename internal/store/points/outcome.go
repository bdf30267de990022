package points

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
)

// End is how a call left things.
type End struct {
	// Presumed says that the call's end wasn't seen, and that a later moment stands for it.
	Presumed bool `json:"presumed,omitempty"`
	// Outcome holds an [Outcome], unless that is empty. Lost says that it has a loss.
	Outcome Object `json:"outcome,omitempty"`
	Lost    bool   `json:"lost,omitempty"`
	// Told says that the loss came as a surprise, of which the user was told.
	Told bool `json:"told,omitempty"`
	// Back has the indexes of the outcome's files that a restore has brought back, and BackRefs those of its refs.
	Back     []int `json:"back,omitempty"`
	BackRefs []int `json:"back_refs,omitempty"`
	// Restored is when all that the point can bring back was back.
	Restored time.Time `json:"restored,omitzero"`
	// Warned is when the user was told that the point is about to go.
	Warned time.Time `json:"warned,omitzero"`
}

// Outcome is what a call took away of a point.
type Outcome struct {
	Files []LostFile `json:"files,omitempty"`
	Refs  []GoneRef  `json:"refs,omitempty"`
	// Unsaved went too, and the point doesn't hold them: files and folders that didn't fit, and git folders.
	Unsaved []LostFile `json:"unsaved,omitempty"`
}

// Owner says whose some content is, as a call's session sees it.
type Owner string

// The owners. What is the session's own, its calls made on top of nothing uncommitted, and nobody has changed since.
const (
	SomeoneElse Owner = ""
	ThisSession Owner = "session"
	ThisTurn    Owner = "turn"
)

// Standing is whose a loss is, and whether the call meant it.
type Standing struct {
	Owner Owner `json:"owner,omitempty"`
	// Expected says that the call plainly asked for it. Routine says that it is also part of everyday work with git, as an
	// amended commit is.
	Expected bool `json:"expected,omitempty"`
	Routine  bool `json:"routine,omitempty"`
}

// ConcernsUser reports whether the user is told of the loss.
func (s Standing) ConcernsUser() bool { return s.Owner != ThisTurn && !s.Routine }

// IsSurprise reports whether the loss is one that the user is told of, and that the call didn't ask for.
func (s Standing) IsSurprise() bool { return s.ConcernsUser() && !s.Expected }

// LostFile is a version of a file that a call deleted, took back or wrote over.
type LostFile struct {
	File
	Standing
	// Left is the hash of what the call left at its path. It is empty if that was no file, or too large a one.
	Left Object `json:"left,omitempty"`
	// Overwritten says that what it left is new content, which git may not have.
	Overwritten bool `json:"overwritten,omitempty"`
	// Incidental marks a file that is no loss by itself, and went with others that are: it is empty, or its content was
	// already somewhere else.
	Incidental bool `json:"incidental,omitempty"`
	// HasOtherBase says that the call left another commit's version than the one that this was an edit of.
	HasOtherBase bool `json:"has_other_base,omitempty"`
}

// GoneRef is a branch, a tag, a stash or a detached HEAD that a call deleted, or moved off its commits.
type GoneRef struct {
	Standing
	GitDir fspath.Path `json:"git_dir"`
	// Name is a ref's full name, or HEAD. ID is the object that it named.
	Name worktree.Path `json:"name"`
	ID   string        `json:"id"`
	// Stash is set for one of refs/stash.
	Stash *git.Stash `json:"stash,omitempty"`
	// Lost says that no ref reaches its commit any more, and that its changes are nowhere else.
	Lost bool `json:"lost,omitempty"`
	// Pruned says that git no longer has it at all.
	Pruned bool `json:"pruned,omitempty"`
}

// String names the ref for a person, as in "branch topic".
func (r GoneRef) String() string {
	if branch, ok := strings.CutPrefix(string(r.Name), "refs/heads/"); ok {
		return "branch " + branch
	}
	if tag, ok := strings.CutPrefix(string(r.Name), "refs/tags/"); ok {
		return "tag " + tag
	}
	if r.Stash != nil {
		return fmt.Sprintf("stash %q", r.Stash.Message)
	}
	return "detached HEAD " + r.ID[:min(len(r.ID), 7)]
}

// HasLoss reports whether any content or commit was lost.
func (o Outcome) HasLoss() bool { return len(o.Losses("")) > 0 }

// Loss is one lost file or ref.
type Loss struct {
	Standing
	Name string
	// File is set for a file, and Ref for a ref. Index is its place in the outcome's list.
	File  *LostFile
	Ref   *GoneRef
	Index int
	// IsUnsaved says that no restore brings it back.
	IsUnsaved bool
}

// Losses lists what was lost: the files by their names from root, and then the refs.
func (o Outcome) Losses(root fspath.Path) []Loss {
	var losses []Loss
	for i, file := range slices.Concat(o.Files, o.Unsaved) {
		if !file.Incidental {
			losses = append(losses,
				Loss{Standing: file.Standing, Name: root.Shown(file.Path), File: &file, Index: i, IsUnsaved: i >= len(o.Files)})
		}
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(a.Name, b.Name) })

	for i, ref := range o.Refs {
		if ref.Lost {
			losses = append(losses, Loss{Standing: ref.Standing, Name: ref.String(), Ref: &ref, Index: i, IsUnsaved: ref.Pruned})
		}
	}
	return losses
}

// AnyLoss is the test that every loss passes.
func AnyLoss(Loss) bool { return true }

// NamesOf returns the name of each loss that passes a test, once.
func NamesOf(losses []Loss, passes func(Loss) bool) []string {
	names := []string{}
	for _, loss := range losses {
		if passes(loss) {
			names = append(names, loss.Name)
		}
	}
	return slices.Compact(names)
}

// Outcome returns what the call took away, for a point that has its end.
func (s Store) Outcome(p *Point) (Outcome, error) {
	outcome, err := load[Outcome](s, p.End.Outcome)
	for _, files := range [][]LostFile{outcome.Files, outcome.Unsaved} {
		for i := range files {
			files[i].Path = p.moved.Apply(files[i].Path)
		}
	}
	for i := range outcome.Refs {
		outcome.Refs[i].GitDir = p.moved.Apply(outcome.Refs[i].GitDir)
	}

	if p.Version == 1 {
		s.upgrade(&outcome, p.End.Told)
	}
	return outcome, err
}

// upgrade reads an outcome of version 1. That has sidecars among its losses, and says only of the whole loss whether it
// was a surprise.
func (s Store) upgrade(outcome *Outcome, wasTold bool) {
	outcome.Files = slices.DeleteFunc(outcome.Files, func(lost LostFile) bool { return s.IsSidecar(lost.File) })
	if wasTold {
		return
	}

	routine := Standing{Expected: true, Routine: true}
	for i := range outcome.Files {
		outcome.Files[i].Standing = routine
	}
	for i := range outcome.Refs {
		outcome.Refs[i].Standing = routine
	}
}
