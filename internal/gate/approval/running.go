package approval

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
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
	// Script is a call that may run it unseen, and Job one that may do so after its own end.
	Script Caller = "script"
	Job    Caller = "job"
)

type running struct {
	Origin
	Caller Caller `json:"caller"`
}

func runningPrefixOf(session string) string { return runningPrefix + state.Key(session) + "-" }

func runningFile(ev event.Event, caller Caller) string {
	return runningPrefixOf(ev.Session) + string(caller) + "-" + state.Key(ev.Call.Identity())
}

// HasRefusals reports whether there may be anything to approve.
func (s Store) HasRefusals() bool { return s.has(refusedPrefix) }

// Start notes that an event's call is about to run.
func (s Store) Start(ev event.Event, origin Origin, caller Caller) error {
	return s.folder.Save(runningFile(ev, caller), jsonedit.Marshal(running{origin, caller}))
}

// End forgets a script whose call has ended, unless it has gone to the background.
func (s Store) End(ev event.Event) error {
	if !s.has(runningPrefix) || !s.folder.Has(runningFile(ev, Script)) {
		return nil
	}
	if ev.Result.Detached {
		return disk.Rename(s.folder.Path(runningFile(ev, Script)), s.folder.Path(runningFile(ev, Job)))
	}
	return s.folder.Remove(runningFile(ev, Script))
}

// Forget drops a session's calls of one kind, whose end may never be heard of.
func (s Store) Forget(session string, caller Caller) error {
	var failure error
	for _, name := range s.names {
		if strings.HasPrefix(name, runningPrefixOf(session)+string(caller)) {
			failure = errors.Join(failure, s.folder.Remove(name))
		}
	}
	return failure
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
