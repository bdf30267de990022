// Package points stores recovery points: what git couldn't give back, as it was before a call. All projects of a
// machine share one [Store], which stays within one limit.
//
// The store's folder has
//
//	objects/SHA256        a file's bytes, or a list in JSON, named by its hash
//	points/SHELF/ID       a point: lines of JSON, each of which adds to it
//	ledger                how much is used, and when the first point is due to go
//
// A point only grows, and each line is written after the objects that it names. So a kill or a full disk leaves a point
// that holds what it lists, and lacks its line "saved". Readers skip the keys that they don't know.
package points

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
)

// formatVersion is in the first line of each point.
const formatVersion = 1

// ID names a point. Later ones sort after earlier ones, to the millisecond.
type ID string

const idDigits = "0123456789abcdefghijklmnopqrstuvwxyz"

// NewID returns an id for a point that is saved now.
func NewID(now time.Time) ID {
	id := []byte(strconv.FormatInt(now.UnixMilli(), len(idDigits)))
	for range 3 {
		id = append(id, idDigits[rand.IntN(len(idDigits))])
	}
	return ID(id)
}

func (id ID) isSound() bool { return id != "" && strings.Trim(string(id), idDigits) == "" }

// Point is what the lines of a point's file add up to.
type Point struct {
	ID ID
	Start
	Trees []Tree
	Parts []Part
	// Lacks says what it doesn't hold. A point without any is whole.
	Lacks []Lack
	// End is nil until the call's end has been seen or presumed.
	End *End

	path string
	// size is that of its file.
	size int64
	// isSaved says that saving came to its end.
	isSaved bool
}

// line is one line of a point's file. It has one of its keys.
type line struct {
	Start *Start `json:"start,omitempty"`
	Tree  *Tree  `json:"tree,omitempty"`
	Part  *Part  `json:"part,omitempty"`
	Saved *saved `json:"saved,omitempty"`
	End   *End   `json:"end,omitempty"`
}

type saved struct {
	Lacks []Lack `json:"lacks,omitempty"`
}

// Start is what is known of a point before any file is read.
type Start struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Expires time.Time `json:"expires"`
	// Call is the call that followed. Understood says that it has only the words that harness understands, which a point
	// of 0.2 may not.
	Call       string `json:"call"`
	Understood bool   `json:"understood,omitempty"`
	// Root is the project's.
	Root fspath.Path `json:"root"`
	// Edits says that the call is a file tool's, which shows the agent all that it does.
	Edits bool `json:"edits,omitempty"`
	// Moves are those that the call shows.
	Moves []Move `json:"moves,omitempty"`
}

// Move is a file or a folder that a call gives another path.
type Move struct {
	From fspath.Path `json:"from"`
	To   fspath.Path `json:"to"`
}

// Tree is a work tree that a point covers.
type Tree struct {
	Top fspath.Path `json:"top"`
	// GitDir is the folder that all work trees of its repository share.
	GitDir fspath.Path `json:"git_dir"`
	// Index is the sum of the index's stamp.
	Index uint64 `json:"index,omitempty"`
	// Tips holds a [git.Tips]. It is empty if git couldn't tell them.
	Tips Object `json:"tips,omitempty"`
}

// Part is some of a point's files. Points have the same part where none of its files has changed.
type Part struct {
	// List holds a list of [File], of which Count are saved.
	List  Object `json:"list"`
	Count int    `json:"count"`
}

// Kind says why git couldn't give a file back.
type Kind string

// The kinds. A Named file is one that a call names, and about which git wasn't asked.
const (
	Changed   Kind = "changed"
	Staged    Kind = "staged"
	Untracked Kind = "untracked"
	Ignored   Kind = "ignored"
	Named     Kind = "named"
)

// File is one version of a file or a link.
type File struct {
	// Path is absolute, and no folder in it is a link.
	Path fspath.Path `json:"path"`
	Kind Kind        `json:"kind"`
	// Mode has the permissions, and marks a link, whose content is its target.
	Mode fs.FileMode `json:"mode,omitempty"`
	Size int64       `json:"size"`
	// Content is empty for a file that was too large to save.
	Content Object `json:"content,omitempty"`
	// Stamp is the sum of a stamp that any later write changes, or 0.
	Stamp uint64 `json:"stamp,omitempty"`
	// Arrival is the stamp's, in nanoseconds.
	Arrival int64 `json:"arrival,omitempty"`
	// InHead and InIndex are git's ids for the committed and the staged version.
	InHead  string `json:"in_head,omitempty"`
	InIndex string `json:"in_index,omitempty"`
}

// IsLink reports whether the file is a symbolic link.
func (f File) IsLink() bool { return f.Mode&fs.ModeSymlink != 0 }

// Count returns how many versions of files the point holds.
func (p *Point) Count() int {
	count := 0
	for _, part := range p.Parts {
		count += part.Count
	}
	return count
}

// HasLoss reports whether the call is known to have lost something.
func (p *Point) HasLoss() bool { return p.End != nil && p.End.Lost }

// End is how a call left things.
type End struct {
	// Presumed says that the call's end wasn't seen, and that a later moment stands for it.
	Presumed bool `json:"presumed,omitempty"`
	// Outcome holds an [Outcome], unless that is empty. Lost says that it has a loss.
	Outcome Object `json:"outcome,omitempty"`
	Lost    bool   `json:"lost,omitempty"`
	// Told says that the loss came as a surprise, of which the user was told.
	Told bool `json:"told,omitempty"`
	// Restored is when a restore brought back all that was lost.
	Restored time.Time `json:"restored,omitzero"`
}

// Outcome is what a call took away of a point.
type Outcome struct {
	Files []LostFile `json:"files,omitempty"`
	Refs  []GoneRef  `json:"refs,omitempty"`
	// Unsaved went too, and the point doesn't hold them: files that were too large, and the project's git folder.
	Unsaved []LostFile `json:"-"`
}

// LostFile is a version of a file that a call deleted, or took back.
type LostFile struct {
	File
	// Left is the hash of what the call left at its path. It is empty if that was no file.
	Left Object `json:"left,omitempty"`
	// Incidental marks a file that is no loss by itself, and went with others that are: it is empty, or its content was
	// already somewhere else.
	Incidental bool `json:"incidental,omitempty"`
	// HasOtherBase says that the call left another commit's version than the one that this was an edit of.
	HasOtherBase bool `json:"has_other_base,omitempty"`
}

// GoneRef is a branch, a tag, a stash or a detached HEAD that a call deleted, or moved off its commits.
type GoneRef struct {
	GitDir fspath.Path `json:"git_dir"`
	// Name is a ref's full name, or HEAD. ID is the object that it named.
	Name worktree.Path `json:"name"`
	ID   string        `json:"id"`
	// Stash is set for one of refs/stash.
	Stash *git.Stash `json:"stash,omitempty"`
	// Lost says that no ref reaches its commit any more.
	Lost bool `json:"lost,omitempty"`
	// Pruned says that git no longer has it at all.
	Pruned bool `json:"pruned,omitempty"`
}

// HasLoss reports whether any content or commit was lost.
func (o Outcome) HasLoss() bool {
	return len(o.Files) > 0 || slices.ContainsFunc(o.Refs, func(ref GoneRef) bool { return ref.Lost })
}

// Names lists the losses: each file once, from root if it lies there, and then the refs.
func (o Outcome) Names(root fspath.Path) []string {
	names := []string{}
	for _, file := range o.Files {
		names = append(names, root.Shown(file.Path))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, ref := range o.Refs {
		if ref.Lost {
			names = append(names, ref.String())
		}
	}
	return names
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
