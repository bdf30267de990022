package turn

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/state"
)

// This file keeps what [OwnWork] needs to know of a turn's start and of its calls.

// OwnWorkEvents are those that [OwnWork.Follow] needs.
var OwnWorkEvents = []event.Kind{event.Prompt, event.BeforeTool}

// origin is a work tree at the prompt, or when the turn first came to it. No file is read for it.
type origin struct {
	Head  string `json:"head,omitempty"`
	Moves int    `json:"moves"`
	// Work are the uncommitted files, and Others what else git status lists. Both are sorted, and from the top.
	Work   []worktree.Path `json:"work,omitempty"`
	Others []worktree.Path `json:"others,omitempty"`
	// Stashes are the newest ones, and Stashed has the ids of what they hold.
	Stashes []string                   `json:"stashes,omitempty"`
	Stashed map[worktree.Path][]string `json:"stashed,omitempty"`
}

func originFile(top fspath.Path) string { return "origin-" + state.Key(top) }

// notes are the files and the folders that the turn's calls were seen to move, by their absolute paths.
type notes struct {
	BroughtIn []fspath.Path `json:"brought_in,omitempty"`
	TakenAway []fspath.Path `json:"taken_away,omitempty"`
}

const notePrefix = "note-"

func (o *OwnWork) readNotes() (notes, error) {
	var all notes
	names, err := filesWith(o.memory, notePrefix)
	for _, name := range names {
		one, loadErr := state.Load[notes](o.memory, name)
		all.BroughtIn = append(all.BroughtIn, one.BroughtIn...)
		all.TakenAway = append(all.TakenAway, one.TakenAway...)
		err = errors.Join(err, loadErr)
	}
	return all, err
}

// Follow takes in an event that has been decided. Only the first call does any work.
func (o *OwnWork) Follow(ev event.Event, verdict event.Verdict, call *effects.Effects) error {
	if o.followed || o.memory == "" {
		return nil
	}
	o.followed = true
	switch {
	case ev.Kind == event.Prompt && !ev.Automatic && ev.Agent.Main():
		o.began = time.Time{}
		if err := errors.Join(o.memory.Remove(""), o.memory.Mark(begunMark)); err != nil {
			return err
		}
		return errors.Join(o.takeOrigins(o.repository.RootAt(ev.Dir)), o.awaitNextTick())
	case ev.Kind == event.BeforeTool && verdict != event.Block && call.MayWrite() && o.memory.Has(begunMark):
		roots := append(call.OtherRoots(), o.repository.Root)
		return errors.Join(o.takeOrigins(roots...), o.takeNotes(call))
	}
	return nil
}

// awaitNextTick returns once a new file gets a later time than the prompt, so that the turn's first write counts as its
// own. It gives up on a clock that counts in whole seconds, where such a write is then earlier work.
func (o *OwnWork) awaitNextTick() error {
	const probe = "clock"
	for start := time.Now(); time.Since(start) < disk.LongestTick; time.Sleep(time.Millisecond) {
		if err := errors.Join(o.memory.Remove(probe), o.memory.Mark(probe)); err != nil {
			return err
		}
		stamp, err := disk.StampOf(o.memory.Path(probe))
		if err != nil || o.isAfterPrompt(stamp.Modified) {
			return err
		}
	}
	return nil
}

func (o *OwnWork) takeOrigins(roots ...fspath.Path) error {
	for _, root := range roots {
		top, inGit := git.CheckoutAt(root)
		if !inGit || o.memory.Has(originFile(top)) {
			continue
		}
		// An origin that git can't give is stored as none, so that it isn't asked again before each call.
		if err := o.memory.Save(originFile(top), jsonedit.Marshal(o.originOf(top))); err != nil {
			return err
		}
	}
	return nil
}

// originOf returns nil if git fails, or keeps the person waiting.
func (o *OwnWork) originOf(top fspath.Path) *origin {
	const timeout, mostStashes = 3 * time.Second, 50
	repo := o.repository.Git.Until(time.Now().Add(timeout)).At(top)
	tips, tipsErr := repo.Tips()
	stashes := tips.Stashes[:min(len(tips.Stashes), mostStashes)]
	stashed, stashErr := repo.StashedVersions(stashes...)
	moves, movesErr := repo.CountMoves()
	listing, err := repo.Status()
	if errors.Join(err, tipsErr, stashErr, movesErr) != nil {
		return nil
	}

	taken := &origin{Head: tips.Head, Moves: moves, Stashed: map[worktree.Path][]string{}}
	for _, stash := range stashes {
		taken.Stashes = append(taken.Stashes, stash.ID)
	}

	for name, ids := range stashed {
		taken.Stashed[worktree.Path(name)] = ids
	}
	for change := range listing.All() {
		name := worktree.Path(strings.TrimSuffix(change.Path, "/"))
		if isDeleted := change.WorktreeMode == "000000"; isDeleted || change.Ignored() {
			taken.Others = append(taken.Others, name)
		} else {
			taken.Work = append(taken.Work, name)
		}
	}
	slices.Sort(taken.Work)
	slices.Sort(taken.Others)
	return taken
}

// takeNotes keeps what a call shows of moves, deletions and stashes.
func (o *OwnWork) takeNotes(call *effects.Effects) error {
	var taken notes
	files, _ := call.Files() // what can't be read is like a script
	for _, file := range files {
		path := file.Entry()
		if path == "" || file.Fate() != effects.Deleted || !file.MovesTo.Known() {
			continue
		}
		taken.TakenAway = append(taken.TakenAway, path)
		if file.MovesTo != "" {
			taken.BroughtIn = append(taken.BroughtIn, fspath.Resolve(file.MovesTo))
		}
	}

	runs, _ := call.GitCalls()
	for _, run := range runs {
		repo, isKnown := run.Repo()
		top, inGit := git.TopLevel(repo.Dir)
		if !isKnown || !inGit || run.KeepsContent() || run.FileUse() == gitcmd.Moves {
			continue
		}
		taken.TakenAway = append(taken.TakenAway, top)
		if run.AppliesStash() {
			taken.BroughtIn = append(taken.BroughtIn, stashedPaths(repo, top)...)
		}
	}

	if len(taken.BroughtIn)+len(taken.TakenAway) == 0 {
		return nil
	}
	text := jsonedit.Marshal(taken)
	return o.memory.Save(notePrefix+state.Key(text), text)
}

// stashedPaths returns the files of all stashes or, if git can't tell them, the top.
func stashedPaths(repo git.Repo, top fspath.Path) []fspath.Path {
	names, err := repo.StashedFiles()
	if err != nil {
		return []fspath.Path{top}
	}
	paths := make([]fspath.Path, len(names))
	for i, name := range names {
		paths[i] = top.Join(name)
	}
	return paths
}
