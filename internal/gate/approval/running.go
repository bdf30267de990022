package approval

import (
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
)

// This file tells who runs harness approve where there is no terminal, as in an agent's shell.

// Caller is what an agent's call that is running says about a run of harness approve.
type Caller string

// The callers. The zero value is none: no agent's call is known to be running.
const (
	// Asked is a call that plainly runs harness approve, so that it only runs if the person has said yes.
	Asked Caller = "asked"
	// Script is a call that may run it unseen.
	Script Caller = "script"
)

type running struct {
	Origin
	Caller Caller `json:"caller"`
}

// HasRefusals reports whether there may be anything to approve.
func (s Store) HasRefusals() bool { return s.has(refusedPrefix) }

// NoteRunning replaces what is known of a session's running call. The zero caller says that there is none.
func (s Store) NoteRunning(origin Origin, caller Caller) error {
	if caller == "" && !s.has(runningPrefix) {
		return nil
	}

	name := runningPrefix + state.Key(origin.Session)
	if caller == "" {
		return s.folder.Remove(name)
	}
	return s.folder.Save(name, jsonedit.Marshal(running{origin, caller}))
}

// CallerIn returns the caller that is running in a work tree. Of several, it returns [Asked].
func (s Store) CallerIn(root fspath.Path, now time.Time) (Caller, error) {
	var caller Caller
	for _, name := range s.names {
		if !strings.HasPrefix(name, runningPrefix) {
			continue
		}

		call, err := state.Load[running](s.folder, name)
		if err != nil {
			return "", err
		}
		if call.isRecent(now) && slices.ContainsFunc(call.Roots, root.Is) && caller != Asked {
			caller = call.Caller
		}
	}
	return caller, nil
}
