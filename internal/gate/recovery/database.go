package recovery

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/store/points"
)

// This file keeps a SQLite database together with its sidecars. They come and go as programs open and close the
// database, and one from another moment corrupts it. So a sidecar is never a loss, and is only written with its
// database.

// sharedMemorySuffix marks the one sidecar that holds no data.
const sharedMemorySuffix = "-shm"

var sidecarSuffixes = []string{"-wal", sharedMemorySuffix, "-journal"}

// databaseNamedBy returns the path of the database that a sidecar of this name would belong to.
func databaseNamedBy(path fspath.Path) (fspath.Path, bool) {
	for _, suffix := range sidecarSuffixes {
		if database, ok := strings.CutSuffix(string(path), suffix); ok {
			return fspath.Path(database), true
		}
	}
	return "", false
}

// isSidecar reports whether a saved file is a database's sidecar. A sidecar is never text, so a diary named
// work-journal is an ordinary file.
func isSidecar(store points.Store, file points.File) bool {
	if _, isNamed := databaseNamedBy(file.Path); !isNamed || file.IsLink() {
		return false
	}

	saved, err := store.Read(file.Content)
	return err != nil || len(saved) == 0 || bytes.IndexByte(saved, 0) >= 0
}

// withoutSidecars returns an outcome with no sidecar among its losses.
func withoutSidecars(store points.Store, outcome points.Outcome) points.Outcome {
	isLostSidecar := func(lost points.LostFile) bool { return isSidecar(store, lost.File) }
	outcome.Files = slices.DeleteFunc(outcome.Files, isLostSidecar)
	outcome.Unsaved = slices.DeleteFunc(outcome.Unsaved, isLostSidecar)

	if !slices.ContainsFunc(outcome.Files, func(lost points.LostFile) bool { return !lost.Incidental }) {
		outcome.Files = nil
	}
	return outcome
}

// isDatabase reports whether a saved file starts as a SQLite database does.
func isDatabase(store points.Store, file points.File) bool {
	const smallestPage = 512
	if file.Size == 0 || file.Size%smallestPage != 0 {
		return false
	}

	saved, err := store.Read(file.Content)
	return err == nil && bytes.HasPrefix(saved, []byte("SQLite format 3\x00"))
}

// addSidecars extends a step that writes a database, so that its sidecars become what they were at the point. A
// database whose rows were all in its -wal file looks like a new one, so it is only in place if its sidecars are.
func (f Finder) addSidecars(step *FileStep, point *points.Point, overwrites bool) {
	if step.Obstacle != "" || !isDatabase(f.Store, step.File) {
		return
	}
	files, err := f.Store.Files(point)
	if err != nil {
		step.Obstacle = DamagedCopy
		return
	}

	wasInPlace := step.IsInPlace
	for _, suffix := range sidecarSuffixes {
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

	if at >= 0 && suffix != sharedMemorySuffix && database.File.Kind != points.Staged {
		step.File = files[at]
	} else {
		stamp, err := disk.StampOf(step.Target)
		if err != nil || (at < 0 && stamp.IsSettled(savedAt)) {
			return step, false
		}
		step.File = points.File{Path: path, Mode: database.File.Mode, Content: emptyContent()}
	}

	now := presentAt(step.Target)
	step.replaces = now.content
	step.IsInPlace = now.holds(step.File) || suffix == sharedMemorySuffix
	step.Obstacle = obstacleTo(step, now)
	return step, true
}

func emptyContent() points.Object { return points.ObjectOf(nil) }
