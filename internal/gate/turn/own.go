package turn

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/state"
)

// OwnWork tells the turn's own work from earlier work. Its own is what has changed since the person's prompt, in files
// that were clean or absent then. What a stash, a move or a reset brought in never is, and if it isn't known, nothing
// is. A subagent's work counts for the turn that started it.
type OwnWork struct {
	memory     state.Folder
	repository *worktree.Repository

	followed bool
	began    time.Time
	trees    map[fspath.Path]*history
}

// OwnWorkIn returns the work of the present turn, given its session's state.
func OwnWorkIn(session state.Folder, repository *worktree.Repository) *OwnWork {
	return &OwnWork{memory: session.Sub("own-work"), repository: repository, trees: map[fspath.Path]*history{}}
}

// Version is what an uncommitted file holds, or held.
type Version struct {
	// Top is that of its work tree, or "" outside git. Path is absolute.
	Top, Path fspath.Path
	// IsNew says that HEAD has no such file, and Arrival is [disk.Stamp.Arrival].
	IsNew   bool
	Arrival int64
	// Read returns its content.
	Read func() ([]byte, error)
}

// Began returns when the person's prompt arrived, by the file system's clock, if that was seen.
func (o *OwnWork) Began() (time.Time, bool) {
	if o.began.IsZero() && o.memory != "" {
		if stamp, err := disk.StampOf(o.memory.Path(begunMark)); err == nil {
			o.began = time.Unix(0, stamp.Modified)
		}
	}
	return o.began, !o.began.IsZero()
}

// HasChange is [OwnWork.Has] for what git status lists now in the work tree at top.
func (o *OwnWork) HasChange(top fspath.Path, change git.Change) (bool, error) {
	const largest = 16 << 20
	path := top.Join(change.Path)
	stamp, err := disk.StampOf(path)
	if isThere := err == nil; !isThere || change.Conflicted() || change.IsRepository() {
		return false, nil
	}

	version := Version{Top: top, Path: path, IsNew: !change.InHead.Exists()}
	version.Read = func() ([]byte, error) { return disk.Read(path, largest) }
	version.Arrival = stamp.Arrival(path, version.IsNew)
	return o.Has(version)
}

// HasCreated reports whether the file at a resolved path is the turn's own work, and in no commit yet.
func (o *OwnWork) HasCreated(path fspath.Path) (bool, error) {
	top, inGit := git.TopLevel(path)
	if _, isSeen := o.Began(); !isSeen || !inGit {
		return false, nil
	}

	changes, err := o.repository.Git.At(top).Changes(git.Literal(string(path)))
	if len(changes) != 1 || top.Join(changes[0].Path) != path || changes[0].InHead.Exists() {
		return false, err
	}
	return o.HasChange(top, changes[0])
}

// isAfterPrompt reports whether a file's time, in nanoseconds, is known to be later than the prompt. A file system's
// clock moves in ticks, so a file with the prompt's very time may have come before it.
func (o *OwnWork) isAfterPrompt(fileTime int64) bool {
	began, isSeen := o.Began()
	return isSeen && fileTime > began.UnixNano()
}

// Has reports whether a version is the turn's own work. With an error, it isn't known to be.
func (o *OwnWork) Has(v Version) (bool, error) {
	if !o.isAfterPrompt(v.Arrival) {
		return false, nil
	}
	tree := o.historyOf(v.Top)
	if v.Path.IsInAny(tree.notes.BroughtIn) {
		return false, nil
	}

	// A work tree that wasn't seen at the prompt counts only if the turn has made its repository.
	if tree.origin == nil {
		birth, isKnown := disk.Birth(v.Top.Join(".git"))
		return v.Top == "" || (isKnown && o.isAfterPrompt(birth) && o.repository.IsElsewhere(v.Top)), nil
	}

	// The file already held uncommitted work at the prompt.
	name := v.Top.Shown(v.Path)
	if tree.wasDirty(name) {
		return false, nil
	}
	// A new file may be earlier work that a script has moved here.
	if v.IsNew && tree.mayHaveMovedWork() {
		return false, nil
	}
	// A reset or a stash may have put earlier work into it.
	if reset, err := tree.wasReset(); reset[name] || err != nil {
		return false, err
	}
	isFromStash, err := tree.wasStashed(name, v.Read)
	return !isFromStash, err
}

// history is what has happened to a work tree in this turn. Git is asked once, and only if need be.
type history struct {
	repo git.Repo
	// origin is nil if it wasn't taken, or can't be read.
	origin *origin
	notes  notes

	// wasReset has the files in which a reset has left a commit's changes. mayHaveMovedWork says that a file of earlier
	// work is gone, and that no call showed where to.
	wasReset         func() (map[string]bool, error)
	mayHaveMovedWork func() bool
}

func (o *OwnWork) historyOf(top fspath.Path) *history {
	if known := o.trees[top]; known != nil {
		return known
	}
	h := &history{repo: o.repository.Git.At(top)}
	// With a record that can't be read, less is the turn's own.
	h.origin, _ = state.Load[*origin](o.memory, originFile(top))
	var err error
	if h.notes, err = o.readNotes(); err != nil {
		h.notes.BroughtIn = []fspath.Path{"/"}
	}
	h.wasReset = sync.OnceValues(h.readResets)
	h.mayHaveMovedWork = sync.OnceValue(h.findVanished)
	o.trees[top] = h
	return h
}

// wasDirty reports whether git status listed a file at the prompt, or a folder above it.
func (h *history) wasDirty(name string) bool {
	for ; name != "."; name = filepath.Dir(name) {
		_, isWork := slices.BinarySearch(h.origin.Work, worktree.Path(name))
		_, isOther := slices.BinarySearch(h.origin.Others, worktree.Path(name))
		if isWork || isOther {
			return true
		}
	}
	return false
}

func (h *history) findVanished() bool {
	return slices.ContainsFunc(h.origin.Work, func(name worktree.Path) bool {
		path := h.repo.Dir.Join(string(name))
		return !disk.Exists(path) && !path.IsInAny(h.notes.TakenAway)
	})
}

// readResets goes by HEAD's reflog. Without one, any move of HEAD may have been a reset.
func (h *history) readResets() (map[string]bool, error) {
	if h.origin.Head == "" {
		return nil, nil
	}
	count, err := h.repo.CountMoves()
	if err != nil {
		return nil, err
	}

	var moves []git.Move
	if count > h.origin.Moves {
		moves, err = h.repo.LastMoves(count - h.origin.Moves)
	} else {
		moves = make([]git.Move, 1)
		moves[0].To, err = h.repo.Commit("HEAD")
	}

	var pairs []string
	previous := h.origin.Head
	for _, move := range moves {
		if move.IsReset() && move.To != previous && move.To != "" {
			pairs = append(pairs, move.To+" "+previous)
		}
		previous = move.To
	}

	versions, versionsErr := h.repo.VersionsIn(pairs)
	names := map[string]bool{}
	for name := range versions {
		names[name] = true
	}
	return names, cmp.Or(err, versionsErr)
}

// wasStashed reports whether a script may have taken a file's content from a stash that was there at the prompt.
func (h *history) wasStashed(name string, read func() ([]byte, error)) (bool, error) {
	stashed := h.origin.Stashed[worktree.Path(name)]
	if len(stashed) == 0 {
		return false, nil
	}

	bytes, err := read()
	isStashed := func(id string) bool { return slices.Contains(stashed, id) }
	if isRead := err == nil; !isRead || slices.ContainsFunc(git.BlobIDs(bytes, len(h.origin.Stashes[0])), isStashed) {
		return true, nil
	}

	// A stash that is gone may have been merged into the file.
	now, err := h.repo.Tips()
	return slices.ContainsFunc(h.origin.Stashes, func(id string) bool { return !now.HasStash(id) }), err
}
