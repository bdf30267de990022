package turn

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/harness/harness/internal/lib/disk"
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
	trees    map[string]*history
}

// OwnWorkIn returns the work of the present turn, given its session's state.
func OwnWorkIn(session state.Folder, repository *worktree.Repository) *OwnWork {
	return &OwnWork{memory: session.Sub("own-work"), repository: repository, trees: map[string]*history{}}
}

// Version is what an uncommitted file holds, or held.
type Version struct {
	// Top is that of its work tree, or "" outside git. Path is absolute.
	Top, Path string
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
func (o *OwnWork) HasChange(top string, change git.Change) bool {
	const largest = 16 << 20
	path := filepath.Join(top, change.Path)
	version := Version{Top: top, Path: path, IsNew: !change.InHead.Exists()}
	version.Read = func() ([]byte, error) { return disk.Read(path, largest) }
	stamp, err := disk.StampOf(path)
	version.Arrival = stamp.Arrival(path, version.IsNew)
	return err == nil && !change.Conflicted() && !change.IsRepository() && o.Has(version)
}

// HasCreated reports whether the file at an absolute path is the turn's own work, and in no commit yet.
func (o *OwnWork) HasCreated(path string) bool {
	if _, isSeen := o.Began(); !isSeen {
		return false
	}
	path = disk.Resolve(path)
	top, inGit := git.TopLevel(path)
	if !inGit {
		return false
	}
	changes, _ := o.repository.Git.At(top).Status(git.Literal(path)) // git's client knows of a failure
	if len(changes) != 1 || filepath.Join(top, changes[0].Path) != path {
		return false
	}
	return !changes[0].InHead.Exists() && o.HasChange(top, changes[0])
}

// isAfterPrompt reports whether a file's time, in nanoseconds, is known to be later than the prompt. A file system's
// clock moves in ticks, so a file with the prompt's very time may have come before it.
func (o *OwnWork) isAfterPrompt(fileTime int64) bool {
	began, isSeen := o.Began()
	return isSeen && fileTime > began.UnixNano()
}

// Has reports whether a version is the turn's own work.
func (o *OwnWork) Has(v Version) bool {
	if !o.isAfterPrompt(v.Arrival) {
		return false
	}
	tree := o.historyOf(v.Top)
	if slices.ContainsFunc(tree.notes.BroughtIn, holding(v.Path)) {
		return false
	}
	if tree.origin == nil {
		birth, isKnown := disk.Birth(filepath.Join(v.Top, ".git"))
		return v.Top == "" || (isKnown && o.isAfterPrompt(birth) && o.repository.IsElsewhere(v.Top))
	}
	name := strings.TrimPrefix(v.Path, v.Top+"/")
	wasBroughtIn := func() bool { return tree.wasReset()[name] || tree.wasStashed(name, v.Read) }
	return !tree.wasDirty(name) && (!v.IsNew || !tree.mayHaveMovedWork()) && !wasBroughtIn()
}

func holding(path string) func(worktree.Path) bool {
	return func(folder worktree.Path) bool { return disk.Holds(string(folder), path) }
}

// history is what has happened to a work tree in this turn. Git is asked once, and only if need be.
type history struct {
	repo git.Repo
	// origin is nil if it wasn't taken, or can't be read.
	origin *origin
	notes  notes

	// wasReset has the files in which a reset has left a commit's changes. mayHaveMovedWork says that a file of earlier
	// work is gone, and that no call showed where to.
	wasReset         func() map[string]bool
	mayHaveMovedWork func() bool
	hasLostStash     func() bool
}

func (o *OwnWork) historyOf(top string) *history {
	if known := o.trees[top]; known != nil {
		return known
	}
	h := &history{repo: o.repository.Git.At(top)}
	// With a record that can't be read, less is the turn's own.
	h.origin, _ = state.Load[*origin](o.memory, originFile(top))
	var err error
	if h.notes, err = o.readNotes(); err != nil {
		h.notes.BroughtIn = []worktree.Path{"/"}
	}
	h.wasReset = sync.OnceValue(h.readResets)
	h.mayHaveMovedWork = sync.OnceValue(h.findVanished)
	h.hasLostStash = sync.OnceValue(h.findLostStash)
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
		path := filepath.Join(h.repo.Dir, string(name))
		return !disk.Exists(path) && !slices.ContainsFunc(h.notes.TakenAway, holding(path))
	})
}

// readResets goes by HEAD's reflog. Without one, any move of HEAD may have been a reset. If git fails, its client
// knows.
func (h *history) readResets() map[string]bool {
	if h.origin.Head == "" {
		return nil
	}
	var pairs []string
	count := h.repo.CountMoves() - h.origin.Moves
	if count <= 0 {
		if head := h.repo.Commit("HEAD"); head != "" && head != h.origin.Head {
			pairs = append(pairs, head+" "+h.origin.Head)
		}
	} else {
		moves, _ := h.repo.LastMoves(count)
		previous := h.origin.Head
		for _, move := range moves {
			if move.IsReset() && move.To != previous {
				pairs = append(pairs, move.To+" "+previous)
			}
			previous = move.To
		}
	}
	versions, _ := h.repo.VersionsIn(pairs)
	names := map[string]bool{}
	for name := range versions {
		names[name] = true
	}
	return names
}

// wasStashed reports whether a script may have taken a file's content from a stash that was there at the prompt.
func (h *history) wasStashed(name string, read func() ([]byte, error)) bool {
	stashed := h.origin.Stashed[worktree.Path(name)]
	if len(stashed) == 0 {
		return false
	}
	bytes, err := read()
	isStashed := func(id string) bool { return slices.Contains(stashed, id) }
	return err != nil || slices.ContainsFunc(git.BlobIDs(bytes, len(h.origin.Stashes[0])), isStashed) || h.hasLostStash()
}

func (h *history) findLostStash() bool {
	now, err := h.repo.Tips()
	return err != nil || slices.ContainsFunc(h.origin.Stashes, func(id string) bool { return !now.HasStash(id) })
}
