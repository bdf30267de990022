package recovery

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/stake"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/sqlite"
	"github.com/harness/harness/internal/store/points"
)

// This file keeps a SQLite database together with its sidecars: they are saved at one moment, and written at one.

// isOpenDatabase reports whether a file is a database that has changed since the latest point, or that has sidecars.
func (s *saving) isOpenDatabase(file stake.File) bool {
	if !sqlite.MayBeDatabase(file.Size) || file.Size > points.MaxFileSize {
		return false
	}
	hasSidecar := disk.Exists(file.Path+sqlite.Log) || disk.Exists(file.Path+sqlite.Journal)
	return (hasSidecar || !s.known[versionOf(file.File)].IsAt(file.Seen)) && sqlite.IsDatabaseAt(file.Path)
}

// draftsOfDatabase reads a database and its sidecars until it has them from one moment. If a program gives it no time
// for that, the latest point's version stands in.
func (s *saving) draftsOfDatabase(database stake.File) []points.Draft {
	const patience = 500 * time.Millisecond
	for began, lacks := time.Now(), len(s.lacks); ; time.Sleep(time.Millisecond) {
		s.lacks = s.lacks[:lacks]
		epoch := sqlite.EpochOf(database.Path)

		var drafts []points.Draft
		for _, suffix := range []fspath.Path{"", sqlite.Log, sqlite.Journal} {
			member := database
			member.Path += suffix
			if member, isThere := member.Look(); isThere {
				drafts = append(drafts, s.draftOf(member))
			}
		}

		// A commit that never ends is one that a crash has cut short.
		isWhole, isLate := len(drafts) > 0 && epoch == sqlite.EpochOf(database.Path), time.Since(began) > patience
		if isWhole && (isLate || !epoch.IsCommitting()) {
			return drafts
		}
		if isLate {
			s.lack(points.Busy, database.Path)
			return s.knownDatabase(database)
		}
	}
}

func (s *saving) knownDatabase(database stake.File) []points.Draft {
	var drafts []points.Draft
	for _, suffix := range []fspath.Path{"", sqlite.Log, sqlite.Journal} {
		known, isKnown := s.known[version{path: database.Path + suffix}]
		if (isKnown || suffix == "") && !s.store.Has(known) {
			return []points.Draft{{File: stamped(database, s.Time)}}
		}
		if isKnown {
			drafts = append(drafts, points.Draft{File: known})
		}
	}
	return drafts
}

// inUse is the obstacle for a database that a program has open. That would go on writing to the file that is replaced.
const inUse = "a program has it open; stop that, and restore it again"

// lockDatabases keeps programs from opening some databases until the returned function is called. It returns an
// obstacle if one has done so already. A file that is absent, or no database, is passed over.
func lockDatabases(paths ...string) (unlock func(), obstacle string) {
	var locks []func()
	unlock = func() {
		for _, release := range locks {
			release()
		}
	}

	for _, path := range paths {
		if !sqlite.IsDatabaseAt(fspath.Of(path)) {
			continue
		}
		release, err := disk.LockRecords(path)
		if errors.Is(err, disk.ErrInUse) {
			return unlock, inUse
		}
		if err == nil {
			locks = append(locks, release)
		}
	}
	return unlock, ""
}

// addSidecars extends a step that writes a database, so that its sidecars become what they were at the point. A
// database whose rows were all in its -wal file looks like a new one, so it is only in place if its sidecars are.
func (f Finder) addSidecars(step *FileStep, point *points.Point, overwrites bool) {
	if step.IsDatabase = f.Store.IsDatabase(step.File); step.Obstacle != "" || !step.IsDatabase {
		return
	}
	files, err := f.Store.Files(point)
	if err != nil {
		step.Obstacle = DamagedCopy
		return
	}

	wasInPlace := step.IsInPlace
	for _, suffix := range sqlite.Sidecars {
		sidecar, isNeeded := sidecarStep(*step, suffix, files, point.Time)
		if !isNeeded {
			continue
		}

		hasLaterRows := !sidecar.IsInPlace && sidecar.replaces != "" && sidecar.replaces != emptyContent()
		if sidecar.Obstacle != "" {
			step.Obstacle = fmt.Sprintf("its %s file can't come back with it: %s", suffix, sidecar.Obstacle)
		} else if hasLaterRows && wasInPlace && !overwrites {
			step.Obstacle = ChangedSince
		}
		step.IsInPlace = step.IsInPlace && sidecar.IsInPlace
		step.sidecars = append(step.sidecars, sidecar)
	}
}

// sidecarStep returns the step that puts back one sidecar of a database. A sidecar that is newer than the point and
// has no saved version is emptied, which SQLite takes for none.
func sidecarStep(database FileStep, suffix string, files []points.File, savedAt time.Time) (FileStep, bool) {
	path := database.File.Path + fspath.Path(suffix)
	at := slices.IndexFunc(files, func(file points.File) bool { return file.Path == path && file.Kind != points.Staged })
	step := FileStep{Target: database.Target + fspath.Path(suffix)}

	if at >= 0 && suffix != sqlite.SharedMemory && database.File.Kind != points.Staged {
		step.File = files[at]
	} else {
		stamp, err := disk.StampOf(step.Target)
		// A program that writes to shared memory doesn't change its times.
		isOlder := at < 0 && suffix != sqlite.SharedMemory && stamp.IsSettled(savedAt)
		if err != nil || isOlder {
			return step, false
		}
		step.File = points.File{Path: path, Mode: database.File.Mode, Content: emptyContent()}
	}

	now := points.PresentAt(step.Target)
	step.replaces = now.Content
	step.IsInPlace = now.Holds(step.File) || suffix == sqlite.SharedMemory
	// Without its database it is of no use, and a program that had that open may still be writing to it.
	step.isDisposable = suffix == sqlite.SharedMemory || database.replaces == ""
	step.Obstacle = obstacleTo(step, now)
	return step, true
}

func emptyContent() points.Object { return points.ObjectOf(nil) }
