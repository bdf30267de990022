package state

import (
	"os"
	"strings"
	"time"
)

const sessions = "sessions"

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

// Sessions returns the ids of the project's sessions.
func (f Folder) Sessions() ([]string, error) { return f.Sub(sessions).Names() }

// startMark is the file in a session's state that dates its first event.
const startMark = "seen"

// StartSession notes that a session has begun, and reports true the first time that it can.
func (f Folder) StartSession(id string) bool {
	first, err := f.Session(id).Claim(startMark)
	return err == nil && first
}

// SessionStart returns when [Folder.StartSession] first saw a session.
func (f Folder) SessionStart(id string) (time.Time, bool) {
	session := f.Session(id)
	if session == "" {
		return time.Time{}, false
	}
	info, err := os.Stat(session.Path(startMark))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

// IsFirstTime reports true the first time that it is asked about something in a session, and then leaves a mark.
// Where the session's state can't be written, the mark goes into the system's temporary folder. It returns an error if
// that fails too.
func (f Folder) IsFirstTime(session, what string) (bool, error) {
	first, err := f.Claim("told-" + Key(what))
	if err == nil || session == "" {
		return first, err
	}
	return Folder(os.TempDir()).Claim("harness-told-" + Key(string(f)+"\x00"+session+"\x00"+what))
}
