package points

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/state"
)

// Store is the points of one person on one machine.
type Store struct {
	folder state.Folder
	keys   *keys
}

// In returns the store in a person's state folder.
func In(home state.Folder) Store { return Store{home.Sub("recovery"), &keys{home: home}} }

// Folder returns the store's folder, which holds encrypted copies of the files of any project.
func (s Store) Folder() state.Folder { return s.folder }

func (s Store) shelves() state.Folder { return s.folder.Sub("points") }

// shelf returns the folder with the points of the project at root. All work trees of a repository share one, so a point
// outlives the one in which it was saved.
func (s Store) shelf(root fspath.Path) state.Folder {
	if top, inGit := git.CheckoutAt(root); inGit {
		root = git.MainWorktree(top)
	}
	return s.shelves().Sub(state.Key(root))
}

// List returns the points of the project at root that haven't expired, newest first. Where the project's .git is gone,
// root may be any folder in it.
func (s Store) List(root fspath.Path, now time.Time) ([]*Point, error) {
	shelf := s.shelf(root)
	if _, inGit := git.TopLevel(root); !inGit {
		for dir := root; !disk.Exists(shelf) && !dir.HoldsHome(); dir = dir.Dir() {
			shelf = s.shelf(dir)
		}
	}
	listed, err := readShelf(shelf)
	return slices.DeleteFunc(listed, func(p *Point) bool { return p.hasExpired(now) }), err
}

func readShelf(shelf state.Folder) ([]*Point, error) {
	names, err := shelf.Names()
	var all []*Point
	for _, name := range names {
		if point := readPoint(shelf, ID(name)); point != nil {
			all = append(all, point)
		}
	}
	slices.SortFunc(all, newestFirst)
	return all, err
}

func newestFirst(a, b *Point) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.ID, a.ID)) }

func (p *Point) hasExpired(now time.Time) bool { return !p.awaitsWarning() && now.After(p.keptUntil()) }

// isAwaited reports whether the user was told of a loss that the point holds, and that hasn't been restored.
func (p *Point) isAwaited() bool { return p.HasLoss() && p.End.Told && p.End.Restored.IsZero() }

// awaitsWarning reports whether the user has to be told before the point may go.
func (p *Point) awaitsWarning() bool { return p.isAwaited() && p.End.Warned.IsZero() }

// Grace is how long a point stays after the user was told that it is about to go, if there is room.
const Grace = 24 * time.Hour

func (p *Point) keptUntil() time.Time {
	if p.isAwaited() && p.End.Warned.Add(Grace).After(p.Expires) {
		return p.End.Warned.Add(Grace)
	}
	return p.Expires
}

// All returns the points of every project.
func (s Store) All() ([]*Point, error) {
	names, err := s.shelves().Names()
	var all []*Point
	for _, name := range names {
		shelved, shelfErr := readShelf(s.shelves().Sub(name))
		all = append(all, shelved...)
		err = cmp.Or(err, shelfErr)
	}
	return all, err
}

// Orphans returns the points of each project whose folder is gone, newest first.
func (s Store) Orphans(now time.Time) ([][]*Point, error) {
	names, failure := s.shelves().Names()
	var orphans [][]*Point
	for _, name := range names {
		shelf := s.shelves().Sub(name)
		ids, err := idsOn(shelf)
		if failure = cmp.Or(failure, err); len(ids) == 0 {
			continue
		}
		if newest := readPoint(shelf, ids[len(ids)-1]); newest == nil || disk.Exists(newest.Root) {
			continue
		}

		listed, err := readShelf(shelf)
		failure = cmp.Or(failure, err)
		orphans = append(orphans, slices.DeleteFunc(listed, func(p *Point) bool { return p.hasExpired(now) }))
	}
	return orphans, failure
}

// idsOn returns the ids of a shelf's points, oldest first.
func idsOn(shelf state.Folder) ([]ID, error) {
	names, err := shelf.Names()
	var ids []ID
	for _, name := range names {
		if ID(name).isSound() {
			ids = append(ids, ID(name))
		}
	}
	return ids, err
}

// Find returns a point of any project, or nil. It looks first among those of the project at root.
func (s Store) Find(root fspath.Path, id ID) (*Point, error) {
	if point := readPoint(s.shelf(root), id); point != nil {
		return point, nil
	}
	names, err := s.shelves().Names()
	for _, name := range names {
		if point := readPoint(s.shelves().Sub(name), id); point != nil {
			return point, nil
		}
	}
	return nil, err
}

// latestPrefix starts the name of a file on a shelf that has the id of the newest point to cover some work tree. No id
// has a dash.
const latestPrefix = "latest-"

// Latest returns the newest point of the project at root that covers the work tree at top, or nil.
func (s Store) Latest(root, top fspath.Path) *Point {
	return readLatest(s.shelf(root), latestPrefix+state.Key(top))
}

func readLatest(shelf state.Folder, name string) *Point {
	id, _ := shelf.Read(name) // without it, the next point reads each file again
	return readPoint(shelf, ID(strings.TrimSpace(string(id))))
}

// readPoint returns nil if there is no such point. One that can't be read is returned as damaged.
func readPoint(shelf state.Folder, id ID) *Point {
	if !id.isSound() || shelf == "" {
		return nil
	}
	p := &Point{ID: id, path: shelf.Path(string(id))}
	text, err := disk.Read(p.path, maxObject)
	if disk.IsAbsent(err) {
		return nil
	}

	p.size = int64(len(text))
	isDamaged := err != nil
	for encoded := range bytes.Lines(text) {
		var next line
		if json.Unmarshal(encoded, &next) == nil {
			p.take(next)
		} else if len(bytes.TrimSpace(encoded)) > 0 {
			isDamaged = true
		}
	}

	if p.Version == 0 {
		p.Start = startOfDamaged(p.path)
		isDamaged = isDamaged || len(text) > 0
	}
	switch {
	case isDamaged:
		p.Lacks = append(p.Lacks, Lack{Cause: Damaged, Detail: "a part of its record"})
	case !p.isSaved:
		p.Lacks = append(p.Lacks, Lack{Cause: Unfinished})
	}
	return p
}

func startOfDamaged(path string) Start {
	const keptFor = 7 * 24 * time.Hour
	start := Start{Call: "(not known)"}
	if info, err := os.Lstat(path); err == nil {
		start.Time = info.ModTime()
	}
	start.Expires = start.Time.Add(keptFor)
	return start
}

func (p *Point) take(next line) {
	switch {
	case next.Start != nil:
		p.Start = *next.Start
	case next.Tree != nil:
		p.Trees = append(p.Trees, *next.Tree)
	case next.Part != nil:
		p.Parts = append(p.Parts, *next.Part)
	case next.Saved != nil:
		p.Lacks = next.Saved.Lacks
		p.isSaved = true
	case next.End != nil:
		p.End = next.End
	}
}

// Files returns a point's files. With an error, it returns those whose lists aren't damaged.
func (s Store) Files(p *Point) ([]File, error) {
	var all []File
	var failure error
	for _, part := range p.Parts {
		files, err := s.FilesOf(part)
		all = append(all, files...)
		failure = cmp.Or(failure, err)
	}

	for i := range all {
		all[i].Path = p.moved.Apply(all[i].Path)
	}
	return all, failure
}

// FilesOf returns the files of one part.
func (s Store) FilesOf(part Part) ([]File, error) { return load[[]File](s, part.List) }

// Tips returns where a work tree's refs stood.
func (s Store) Tips(tree Tree) (git.Tips, error) { return load[git.Tips](s, tree.Tips) }
