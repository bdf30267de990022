package state

import (
	"os"
	"strings"
	"time"
)

const (
	sessions = "sessions"
	// sessionLife is how long a session's state outlasts its last change.
	sessionLife = 30 * 24 * time.Hour
)

// Session returns the state of one of the project's sessions. An id that is
// missing, or isn't safe as a file name, gives the empty folder, which reads as
// empty and refuses writes.
func (f Folder) Session(id string) Folder {
	const longest = 128
	if id == "" || len(id) > longest || id[0] == '.' ||
		strings.Trim(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") != "" {
		return ""
	}
	return f.Sub(sessions).Sub(id)
}

// PruneSessions removes the state of sessions that ended long ago.
func (f Folder) PruneSessions(now time.Time) {
	folder := f.Sub(sessions)
	entries, _ := os.ReadDir(string(folder))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > sessionLife {
			_ = folder.Remove(entry.Name())
		}
	}
}

// Sessions returns the ids of the project's sessions.
func (f Folder) Sessions() []string { return f.Sub(sessions).Names() }
