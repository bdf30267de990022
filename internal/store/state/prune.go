package state

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/harness/harness/internal/lib/fspath"
)

const (
	// sessionLife is how long a session's state outlasts its last change.
	sessionLife = 30 * 24 * time.Hour
	// orphanLife is how long a project's state outlasts its last session, once the project's folder is gone. The folder
	// may only be on a disk that isn't mounted.
	orphanLife = 7 * 24 * time.Hour
)

// Tidy notes, in a home folder, that a session starts in a project. It then removes what no session needs any more: old
// sessions, old lists of files, old pages, and what is kept for projects and work trees that were deleted. What can't
// be removed stays.
func (f Folder) Tidy(root fspath.Path, now time.Time) {
	f.NoteRoot(root)
	_ = os.Chtimes(f.Project(root).Path(rootFile), time.Time{}, now)
	f.Content().RemoveOlder(now.Add(-sessionLife))
	f.Authors().RemoveOlder(now.Add(-sessionLife))
	f.Pages().RemoveOlder(now.Add(-sessionLife))
	removeOrphanedCopies()
	keys, _ := f.Sub(projects).Names()
	for _, key := range keys {
		if project := f.Sub(projects).Sub(key); project.isOrphan(now) {
			_ = project.Remove("")
		} else {
			project.Sub(sessions).RemoveOlder(now.Add(-sessionLife))
		}
	}
}

func (f Folder) isOrphan(now time.Time) bool {
	info, err := os.Stat(f.Path(rootFile))
	if err != nil || now.Sub(info.ModTime()) < orphanLife {
		return false
	}
	root, isNoted := f.notedRoot()
	if !isNoted {
		return false
	}
	_, err = os.Lstat(string(root))
	return errors.Is(err, fs.ErrNotExist)
}

// RemoveOlder removes what was last changed before a time, as far as it can.
func (f Folder) RemoveOlder(limit time.Time) {
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(limit) {
			_ = f.Remove(entry.Name())
		}
	}
}
