// Package recovery saves what git couldn't give back before a call, works out what the call lost, and brings that back.
// Start with [Saver.Save], [Losses] and [Finder.PlanRestore]. Only a restore writes to a repository or its work tree.
package recovery

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io/fs"
	"iter"
	"slices"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

// graceTime is what is added for the named files once git has used up the time, and for saying what a point lacks.
const graceTime = 500 * time.Millisecond

// Request is what a point is to cover.
type Request struct {
	ID points.ID
	// Start has a Call that package recorded has spelled.
	points.Start
	// Tops are those of work trees, with links resolved.
	Tops []fspath.Path
	// Named are what the call names. They are saved where no work tree covers them.
	Named []Target
	// Skips, if set, leaves a file out.
	Skips func(path fspath.Path) bool
}

// Target is a file or a folder that a call would change.
type Target struct {
	// Path is absolute, and no folder in it is a link.
	Path fspath.Path
	// Below, if set, yields the files in a folder that the call reaches, by their paths from it.
	Below iter.Seq2[string, error]
}

// Saver saves points in a person's state folder.
type Saver struct {
	State state.Folder
	// Git is asked about the work trees of a point.
	Git *git.Client
	// Limit is the option recovery_limit.
	Limit int64
	// Keep, if set, is a point that must not go to make room.
	Keep points.ID
}

// Store returns the store that the points are in.
func (s Saver) Store() points.Store { return points.In(s.State) }

// terms returns those of writes that wait for others until a deadline, or briefly after it.
func (s Saver) terms(now, deadline time.Time) points.Terms {
	patience := func() time.Duration { return max(time.Until(deadline), graceTime) }
	return points.Terms{Limit: s.Limit, Now: now, Patience: patience, Keep: s.Keep}
}

// End stores what a point's call took away.
func (s Saver) End(point *points.Point, outcome points.Outcome, end points.End, now time.Time) error {
	return s.Store().Continue(point, s.terms(now, time.Now().Add(points.MaxTime))).End(outcome, end)
}

// Expire removes the points that have been kept long enough.
func (s Saver) Expire(now time.Time) error {
	return s.Store().Expire(s.terms(now, time.Now().Add(points.MaxTime)))
}

// Save stores a point. With an error, the point says what it lacks if it can, and is nil if it couldn't be begun.
func (s Saver) Save(request Request) (*points.Point, error) {
	request.Understood = true
	deadline := time.Now().Add(points.MaxTime)
	writer, err := s.Store().Begin(request.ID, request.Start, s.terms(request.Time, deadline))
	if err != nil {
		return nil, err
	}

	run := &saving{
		Request:  request,
		store:    s.Store(),
		ownState: fspath.Resolve(s.State),
		writer:   writer,
		deadline: deadline,
		isSaved:  map[fspath.Path]bool{},
		git:      s.Git.Until(deadline),
	}
	run.saveAll()
	return writer.Point, errors.Join(run.failure, writer.Finish(run.lacks))
}

// saving is one point on its way into the store.
type saving struct {
	Request
	store    points.Store
	ownState fspath.Path
	writer   *points.Writer
	deadline time.Time
	git      *git.Client

	// known holds the files of the latest point, which needn't be read again while they are unchanged.
	known map[version]points.File
	// isSaved has the paths whose content was taken.
	isSaved map[fspath.Path]bool
	// part holds the files that are yet to be written, and partSize the bytes that were read for them.
	part     []points.Draft
	partSize int64
	// count is the number of files that were taken, and ignored that of the ignored ones among them.
	count, ignored int
	lacks          []points.Lack
	failure        error
	// isStuck says that the store takes no more.
	isStuck bool
}

// version tells the two versions of a path apart.
type version struct {
	path     fspath.Path
	isStaged bool
}

func versionOf(file points.File) version { return version{file.Path, file.Kind == points.Staged} }

// saveAll saves what is hardest to replace first, since a budget may run out.
func (s *saving) saveAll() {
	var found survey
	for _, top := range s.Tops {
		s.survey(top, &found)
	}
	s.surveyNested(&found)
	if len(found.covered) < len(s.Tops) {
		s.deadline = time.Now().Add(max(time.Until(s.deadline), graceTime))
	}
	s.takeAll(found.changed)
	for _, staged := range found.staged {
		s.takeStaged(staged)
	}
	s.takeNamed(found.covered)
	s.takeAll(scarcestFirst(found.untracked))
	s.takeAll(handmadeFirst(found.ignored))
	s.flush()
}

func (s *saving) takeAll(files []points.File) {
	for _, file := range files {
		if s.admits(file) {
			s.takeFile(file)
		}
	}
}

// admits reports whether a file is wanted, and the budgets of the point have room for it.
func (s *saving) admits(file points.File) bool {
	path := file.Path
	switch {
	case s.isStuck || s.ownState.Holds(path) || (s.Skips != nil && s.Skips(path)):
	case s.hasIgnoredBudget(file) && s.ignored >= points.MaxIgnored:
		s.lack(points.PastIgnored, path)
	case s.count == points.MaxFiles:
		s.lack(points.TooMany, path)
	case time.Now().After(s.deadline):
		s.lack(points.OutOfTime, path)
	default:
		return true
	}
	return false
}

// hasIgnoredBudget reports whether the tighter budgets of ignored files hold for a file. They don't for the sidecar of
// a database that was saved, which is incomplete without it.
func (s *saving) hasIgnoredBudget(file points.File) bool {
	database, isNamed := databaseNamedBy(file.Path)
	return file.Kind == points.Ignored && (!isNamed || !s.isSaved[database])
}

// takeFile adds what a path holds now, if that is a file or a link.
func (s *saving) takeFile(file points.File) {
	path := file.Path
	lookedAt := time.Now()
	stamp, err := disk.StampOf(path)
	switch {
	case disk.IsAbsent(err), err == nil && !isFileOrLink(stamp):
		return
	case err != nil:
		s.lack(points.Unreadable, path)
		return
	}

	largest, tooLarge := int64(points.MaxFileSize), points.TooLarge
	if s.hasIgnoredBudget(file) {
		largest, tooLarge = points.MaxIgnoredSize, points.PastIgnored
	}

	known := s.known[versionOf(file)]
	if stamp.IsSettled(lookedAt) {
		file.Stamp = stamp.Sum()
	}
	file.Size = stamp.Size
	if file.Stamp != 0 && file.Stamp == known.Stamp && file.Kind == known.Kind && s.store.Has(known.Content, known.Size) {
		file.Mode, file.Content, file.Arrival = known.Mode, known.Content, known.Arrival
		s.add(points.Draft{File: file})
		return
	}

	file.Arrival = stamp.Arrival(path, file.InHead == "")
	if file.Kind == points.Named {
		// Without git, only a new folder shows that a file is new, and not one that was written anew.
		folder, _ := disk.Birth(path.Dir())
		file.Arrival = min(file.Arrival, folder)
	}

	if stamp.Size > largest {
		// It is listed, so that the user hears if it goes.
		s.lack(tooLarge, path)
		file.Mode = stamp.Mode
		s.add(points.Draft{File: file})
		return
	}

	bytes, mode, err := readFile(path)
	if err != nil {
		s.lack(points.Unreadable, path)
		return
	}
	s.add(draftOf(file, bytes, mode))
}

func draftOf(file points.File, bytes []byte, mode fs.FileMode) points.Draft {
	file.Mode = mode
	file.Size = int64(len(bytes))
	file.Content = points.ObjectOf(bytes)
	return points.Draft{File: file, Bytes: bytes}
}

// add ends a part after a file that is chosen by its path alone, so that a change to one file makes one new part.
func (s *saving) add(draft points.Draft) {
	const usualLength, longest, largest = 64, 512, 16 << 20
	s.part = append(s.part, draft)
	s.partSize += int64(len(draft.Bytes))
	s.count++
	s.isSaved[draft.Path] = draft.Content != ""
	if draft.Kind == points.Ignored && draft.Content != "" {
		s.ignored++
	}
	isLast := crc32.ChecksumIEEE([]byte(draft.Path))%usualLength == 0
	if isLast || len(s.part) == longest || s.partSize >= largest {
		s.flush()
	}
}

func (s *saving) flush() {
	if len(s.part) == 0 {
		return
	}
	left, err := s.writer.AddFiles(s.part)
	s.part, s.partSize = nil, 0
	for _, file := range left {
		s.lack(points.NoRoom, file.Path)
	}
	if err != nil {
		s.isStuck = true
		s.fail(err, "the rest of its files")
	}
}

// fail notes an error that kept something from being saved.
func (s *saving) fail(err error, what string) {
	switch {
	case errors.Is(err, git.ErrTimeout), errors.Is(err, state.ErrLocked):
		s.lacks = append(s.lacks, points.Lack{Cause: points.OutOfTime, Detail: what})
	case errors.Is(err, points.ErrNoRoom):
		s.lacks = append(s.lacks, points.Lack{Cause: points.NoRoom, Detail: what})
	default:
		const longest = 300
		detail := what + ": " + phrase.Printable(err.Error(), longest)
		s.lacks = append(s.lacks, points.Lack{Cause: points.Failed, Detail: detail})
		s.failure = cmp.Or(s.failure, err)
	}
}

// lack notes a path that isn't saved.
func (s *saving) lack(cause points.Cause, path fspath.Path) {
	at := slices.IndexFunc(s.lacks, func(lack points.Lack) bool { return lack.Cause == cause && lack.Count > 0 })
	if at < 0 {
		s.lacks = append(s.lacks, points.Lack{Cause: cause, Count: 1, Detail: s.shown(path)})
		return
	}
	s.lacks[at].Count++
}

func (s *saving) shown(path fspath.Path) string { return s.Root.Shown(path) }
