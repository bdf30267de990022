package recovery

import (
	"cmp"
	"maps"
	"slices"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// Losses compares a point with the present. Git is asked about files only if a saved one has changed. An error that
// wraps [points.ErrDamaged] comes with what could be told all the same.
func Losses(store points.Store, client *git.Client, point *points.Point) (points.Outcome, error) {
	files, damage := store.Files(point)
	trees := map[fspath.Path]*comparison{}
	for _, tree := range point.Trees {
		trees[tree.Top] = compareTree(store, client, point, tree)
	}
	for _, file := range files {
		top := TopOf(point, file)
		if trees[top] == nil {
			trees[top] = compareNamed(store, client, point, top)
		}
		trees[top].look(file)
	}

	var outcome points.Outcome
	for _, top := range slices.Sorted(maps.Keys(trees)) {
		c := trees[top]
		outcome.Refs = append(outcome.Refs, slices.DeleteFunc(c.goneRefs(), func(ref points.GoneRef) bool {
			// All work trees of a repository have the same refs.
			return slices.ContainsFunc(outcome.Refs, func(other points.GoneRef) bool {
				return other.GitDir == ref.GitDir && other.Name == ref.Name && other.ID == ref.ID
			})
		})...)
		outcome.Files = append(outcome.Files, c.lostFiles()...)
		if c.failure != nil {
			return points.Outcome{}, c.failure
		}
		damage = cmp.Or(damage, c.damage)
	}

	outcome.Files, outcome.Unsaved = splitBySaved(outcome.Files, files)
	if len(point.Trees) > 0 && !isRepository(point.Trees[0].GitDir) {
		gitDir := points.File{Path: point.Trees[0].GitDir, Kind: points.Changed}
		outcome.Unsaved = append(outcome.Unsaved, points.LostFile{File: gitDir})
	}
	return withoutSidecars(store, outcome), damage
}

// splitBySaved splits the files that a call took into those whose content the point holds, and those that were too
// large to save. The first list is empty if all of its files are incidental.
func splitBySaved(went []points.LostFile, all []points.File) (lost, unsaved []points.LostFile) {
	if len(went) == 0 {
		return nil, nil
	}

	// Another work tree may have had the same file.
	stillHeld := map[points.Object]bool{}
	for _, file := range all {
		if stamp, err := disk.StampOf(file.Path); err == nil && stamp.Sum() == file.Stamp {
			stillHeld[file.Content] = true
		}
	}

	hasLoss := false
	for _, file := range went {
		if file.Content == "" {
			unsaved = append(unsaved, file)
			continue
		}
		file.Incidental = file.Incidental || stillHeld[file.Content]
		hasLoss = hasLoss || !file.Incidental
		lost = append(lost, file)
	}

	if !hasLoss {
		return nil, unsaved
	}
	return lost, unsaved
}

// TopOf returns the top of the work tree that held a file, or "" for none.
func TopOf(point *points.Point, file points.File) fspath.Path {
	var nearest fspath.Path
	for _, tree := range point.Trees {
		if top := tree.Top; top.Holds(file.Path) && len(top) > len(nearest) {
			nearest = top
		}
	}
	if nearest == "" {
		nearest, _ = git.TopLevel(file.Path.Dir())
	}
	return nearest
}

// suspect is a saved version that may be lost.
type suspect struct {
	points.LostFile
	// name is from the top of the work tree.
	name string
	// isGone says that the path holds no file.
	isGone bool
	// savedIDs and presentIDs are those that git may have for the version, and for what the path holds now.
	savedIDs, presentIDs []string
}

// isAsBefore reports whether the path holds the version that HEAD or the index had at the point.
func (s suspect) isAsBefore() bool {
	return slices.Contains(s.presentIDs, s.InHead) || slices.Contains(s.presentIDs, s.InIndex)
}

// look notes a saved version if its file has changed or, for a staged one, its index.
func (c *comparison) look(file points.File) {
	path := file.Path
	stamp, err := disk.StampOf(path)
	switch {
	case file.Kind == points.Staged && !c.indexChanged:
		return
	case err == nil && stamp.Sum() == file.Stamp:
		return
	case err == nil && isFileOrLink(stamp) && (c.point.Edits || file.Content == ""):
		return
	}

	now := presentAt(path)
	if now.holds(file) || (now.isFile && now.content == "") {
		return
	}
	c.suspects = append(c.suspects, suspect{
		LostFile: points.LostFile{File: file, Left: now.content},
		name:     c.top.Shown(path),
		isGone:   !now.isFile,
	})
}

// lostFiles returns the suspects whose files are gone or were taken back, and which the call put nowhere else.
func (c *comparison) lostFiles() []points.LostFile {
	suspects := slices.DeleteFunc(c.suspects, c.wasMoved)
	if len(suspects) > 0 && c.hasRepository {
		c.identify(suspects)
		suspects = slices.DeleteFunc(suspects, func(s suspect) bool { return c.wasCommitted(s) || !c.wasTakenAway(s) })
		suspects = c.withoutFiltered(suspects)
	}

	var lost []points.LostFile
	for _, s := range suspects {
		isEdit := !s.isGone && !c.hasRepository
		if isEdit || c.isStillStaged(s) || (s.Content == "" && c.hasFileOfSize(s.Size)) {
			continue
		}

		copies := c.copiesOf(s.File, suspects)
		if slices.ContainsFunc(copies, c.isNew) {
			continue
		}

		s.Incidental = s.Size == 0 || len(copies) > 0 || c.isInHistory(s.savedIDs)
		s.HasOtherBase = !s.isGone && !s.isAsBefore()
		lost = append(lost, s.LostFile)
	}
	return lost
}

// wasMoved reports whether a version is where one of the call's moves would have put it.
func (c *comparison) wasMoved(s suspect) bool {
	return slices.ContainsFunc(c.point.Moves, func(move points.Move) bool {
		below, isMoved := move.From.NameOf(s.Path)
		return isMoved && s.isGone && presentAt(move.To.Join(below)).isFile
	})
}

// identify gives the suspects their ids, and asks git which of those it has.
func (c *comparison) identify(suspects []suspect) {
	var all []string
	for i := range suspects {
		s := &suspects[i]
		if s.Content != "" {
			saved, err := c.store.Read(s.Content)
			c.damage = cmp.Or(c.damage, err)
			if err == nil {
				s.savedIDs = git.BlobIDs(saved, c.idLength())
			}
		}
		if now := presentAt(s.Path); now.content != "" {
			s.presentIDs = git.BlobIDs(now.bytes, c.idLength())
		}
		all = append(append(all, s.savedIDs...), s.presentIDs...)
	}
	c.find(all)
}

// wasCommitted reports whether a commit or a stash that the call made has the version, or an edit of it.
func (c *comparison) wasCommitted(s suspect) bool {
	return slices.ContainsFunc(c.madeVersions()[s.name], func(id string) bool {
		isEdit := id != s.InHead && id != s.InIndex && id != ""
		return isEdit || slices.Contains(s.savedIDs, id)
	})
}

// wasTakenAway reports whether a file is gone, or holds a version that git had before. Anything else is an edit.
func (c *comparison) wasTakenAway(s suspect) bool {
	if s.isGone || s.isAsBefore() {
		return true
	}
	// Most repositories have an empty file, which says nothing of this one.
	return s.Left != emptyContent() && c.isInHistory(s.presentIDs)
}

// withoutFiltered leaves out tracked files that have a filter, since they may only have looked changed.
func (c *comparison) withoutFiltered(suspects []suspect) []suspect {
	mayLookChanged := func(s suspect) bool { return s.InHead != "" || s.Kind == points.Named }
	var names []string
	for _, s := range suspects {
		if mayLookChanged(s) {
			names = append(names, s.name)
		}
	}
	if len(names) == 0 || !c.hasWorktree {
		return suspects
	}
	filtered, err := c.repo.Filtered(names)
	c.note(err)
	return slices.DeleteFunc(suspects, func(s suspect) bool { return filtered[s.name] && mayLookChanged(s) })
}

func (c *comparison) isStillStaged(s suspect) bool {
	return s.Kind == points.Staged && c.changes()[s.name].InIndex.ID == s.InIndex
}

// copiesOf returns the uncommitted files that have a version's content now.
func (c *comparison) copiesOf(file points.File, suspects []suspect) []fspath.Path {
	if c.copies == nil {
		c.copies = c.findCopies(suspects)
	}
	return c.copies[file.Content]
}

func (c *comparison) findCopies(suspects []suspect) map[points.Object][]fspath.Path {
	sizes := map[int64]bool{}
	for _, s := range suspects {
		sizes[s.Size] = s.Size > 0 && s.Content != ""
	}
	copies := map[points.Object][]fspath.Path{}
	for name := range c.changes() {
		path := c.top.Join(name)
		if stamp, err := disk.StampOf(path); err != nil || !sizes[stamp.Size] {
			continue
		}
		if now := presentAt(path); now.content != "" {
			copies[now.content] = append(copies[now.content], path)
		}
	}
	return copies
}

// isNew reports whether a file has changed since the point, so that the call has put its content there.
func (c *comparison) isNew(path fspath.Path) bool {
	stamp, err := disk.StampOf(path)
	return err == nil && !stamp.IsSettled(c.point.Time)
}

// hasFileOfSize stands in for copiesOf where a file was too large to be read.
func (c *comparison) hasFileOfSize(size int64) bool {
	for name := range c.changes() {
		if stamp, err := disk.StampOf(c.top.Join(name)); err == nil && stamp.Size == size {
			return true
		}
	}
	return false
}
