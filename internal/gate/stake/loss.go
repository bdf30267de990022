package stake

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/sqlite"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// Verdict is what a call took away of a point.
type Verdict struct {
	points.Outcome
	// Copies are the files that are now all that is left of someone else's content. Rewritten are those that the call has
	// written anew, so that nothing of anyone else's is left in them.
	Copies, Rewritten []fspath.Path
}

// judging is one point's comparison with the present.
type judging struct {
	*View
	store points.Store
	point *points.Point
	// isPresumed says that the call's end wasn't seen, so that a person may have worked since.
	isPresumed bool
	// logs has the saved log of each database that had rows in one.
	logs    map[fspath.Path]points.File
	verdict Verdict
	// failure is git's, and damage the store's.
	failure, damage error
}

func (j *judging) note(err error) { j.failure = cmp.Or(j.failure, err) }

// Losses compares a point with the present. Git is asked about files only if a saved one has changed. An error comes
// with what could be told all the same, which may then have copies.
func (v *View) Losses(point *points.Point, isPresumed bool) (Verdict, error) {
	j := &judging{View: v, store: points.In(v.State), point: point, isPresumed: isPresumed}
	files, damage := j.store.Files(point)
	files = j.setSidecarsAside(files)

	trees := map[fspath.Path]*comparison{}
	for _, tree := range point.Trees {
		trees[tree.Top] = j.compare(tree)
	}

	var unchanged []points.File
	for _, file := range files {
		stamp, err := disk.StampOf(file.Path)
		if err == nil && file.IsAt(stamp) && file.Kind != points.Staged {
			unchanged = append(unchanged, file)
			continue
		}

		top := point.TopOf(file.Path)
		if trees[top] == nil {
			trees[top] = j.compare(points.Tree{Top: top})
		}
		trees[top].look(file, stamp)
	}

	var went []points.LostFile
	for _, top := range slices.Sorted(maps.Keys(trees)) {
		c := trees[top]
		j.addRefs(c.goneRefs())
		went = append(went, c.lostFiles(unchanged)...)
		if c.tookHistory() {
			gitDir := points.File{Path: c.tree.GitDir, Kind: points.Changed, Mode: fs.ModeDir}
			went = append(went, points.LostFile{File: gitDir})
		}
	}

	j.addFiles(went)
	return j.verdict, cmp.Or(j.failure, damage, j.damage)
}

// setSidecarsAside returns a point's files without the sidecars of databases, which are never a loss by themselves.
func (j *judging) setSidecarsAside(files []points.File) []points.File {
	j.logs = map[fspath.Path]points.File{}
	return slices.DeleteFunc(files, func(file points.File) bool {
		database, _ := sqlite.DatabaseOf(file.Path)
		isSidecar := j.store.IsSidecar(file)
		if isSidecar && file.Size > 0 && file.Path == database+sqlite.Log {
			j.logs[database] = file
		}
		return isSidecar
	})
}

// tookHistory reports whether the call removed a git folder that had the only copy of some commits.
func (c *comparison) tookHistory() bool {
	isOwn := len(c.point.Trees) > 0 && c.tree.Top == c.point.Trees[0].Top
	if c.tree.GitDir == "" || c.hasRepository || (!isOwn && !c.tree.HasUnpushed) {
		return false
	}

	isArrival := func(move points.Move) bool { return git.IsRepository(move.Apply(c.tree.GitDir)) }
	return !slices.ContainsFunc(c.point.Moves, isArrival)
}

func (j *judging) addRefs(refs []points.GoneRef) {
	for _, ref := range refs {
		// All work trees of a repository have the same refs.
		isListed := slices.ContainsFunc(j.verdict.Refs, func(other points.GoneRef) bool {
			return other.GitDir == ref.GitDir && other.Name == ref.Name && other.ID == ref.ID
		})
		if !isListed {
			j.verdict.Refs = append(j.verdict.Refs, ref)
		}
	}
}

// addFiles splits the files that went into those whose content the store has, and the others. Incidental ones are kept
// only beside a loss.
func (j *judging) addFiles(went []points.LostFile) {
	var saved []points.LostFile
	for _, file := range went {
		log, hasLog := j.logs[file.Path]
		isWhole := file.Content != "" && (!file.Churns || j.store.Has(file.File)) && (!hasLog || log.Content != "")
		switch {
		case isWhole:
			saved = append(saved, file)
		case !file.Incidental:
			j.verdict.Unsaved = append(j.verdict.Unsaved, file)
		}
	}

	if slices.ContainsFunc(saved, func(file points.LostFile) bool { return !file.Incidental }) {
		j.verdict.Files = saved
	}
}

// mayHaveDone reports whether the point's call may have been at work at a time. Where the point is for background jobs,
// a person may have been too. A job is taken to do its harm as it starts or as it ends, and not while it serves.
func (j *judging) mayHaveDone(when time.Time) bool {
	const startingUp, longestWatch = time.Minute, time.Hour
	jobs := j.point.Intent.Jobs
	return len(jobs) == 0 || slices.ContainsFunc(jobs, func(job points.Job) bool {
		return when.Sub(job.Started) < startingUp || (!job.IsRunning() && when.Sub(j.point.Time) < longestWatch)
	})
}

// changeTime returns the latest time at which a file can have been changed or deleted.
func changeTime(path fspath.Path) time.Time {
	for nearest := range path.Upwards {
		if stamp, err := disk.StampOf(nearest); err == nil {
			return time.Unix(0, stamp.Changed)
		}
	}
	return time.Now()
}
