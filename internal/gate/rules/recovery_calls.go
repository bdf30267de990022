package rules

import (
	"errors"
	"os"
	"time"

	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

// openCall is a call that has a point, and whose end hasn't been seen.
type openCall struct {
	Point points.ID     `json:"point"`
	Scope project.Scope `json:"scope,omitempty"`
}

// openCalls are those of all sessions and scopes of a project, a file for each. Whoever moves or removes a file is the
// one to deal with its call, so they need no lock.
type openCalls struct {
	// waiting have had no end yet. presumed have had one presumed, and their own may still come.
	waiting, presumed state.Folder
	scope             project.Scope
}

func openCallsOf(f *engine.Facts) openCalls {
	return openCalls{f.Project().Sub("open-calls"), f.Project().Sub("presumed-calls"), f.Scope}
}

// isTakenByOtherScope reports whether another scope's gate has just been told of the same call.
func (c openCalls) isTakenByOtherScope(key string, now time.Time) bool {
	const longestHook = 15 * time.Second
	stamp, err := disk.StampOf(c.waiting.Path(key))
	if err != nil || now.Sub(time.Unix(0, stamp.Modified)) > longestHook {
		return false
	}
	// One that can't be read is still being written.
	call, err := state.Load[openCall](c.waiting, key)
	return err != nil || call.Scope != c.scope
}

// open notes a call, and reports false if another scope's gate was first.
func (c openCalls) open(key string, call openCall) (bool, error) {
	err := c.waiting.Write(key, os.O_EXCL, jsonedit.Marshal(call))
	if errors.Is(err, os.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, errors.Join(err, c.waiting.Remove(key))
	}
	return true, nil
}

// presume takes a call from the waiting ones. It reports false if another process was first, or its file is damaged.
func (c openCalls) presume(key string) (openCall, bool) {
	call, err := state.Load[openCall](c.waiting, key)
	if c.presumed.Create() != nil || disk.Rename(c.waiting.Path(key), c.presumed.Path(key)) != nil {
		// On a full disk, its own end isn't heard.
		return call, os.Remove(c.waiting.Path(key)) == nil && err == nil
	}
	return call, err == nil
}

// take returns a call whose end has come, and whether there is one.
func (c openCalls) take(key string) (openCall, bool) {
	for _, folder := range []state.Folder{c.waiting, c.presumed} {
		call, err := state.Load[openCall](folder, key)
		if err == nil && call.Point != "" && os.Remove(folder.Path(key)) == nil {
			return call, true
		}
	}
	return openCall{}, false
}

// forgetOld removes the calls whose own end won't come any more.
func (c openCalls) forgetOld(now time.Time) { c.presumed.RemoveOlder(now.Add(-24 * time.Hour)) }
