package workflow

import (
	"time"

	"github.com/harness/harness/internal/gate/engine"
)

// Session is an agent's session. Proof from harness's own verbs, which no host reports, belongs to every session that
// had started by then.
type Session struct {
	ID      string
	Started time.Time
}

// sessionOf returns a session, which starts now if it hasn't been seen.
func sessionOf(world engine.World, id string, now time.Time) Session {
	if started, seen := world.Project().SessionStart(id); seen {
		return Session{id, started}
	}
	return Session{id, now}
}

// LatestSession returns the project's session that started last. Without one, it returns the zero session, to which all
// proof from harness's own verbs belongs.
func LatestSession(world engine.World) Session {
	var latest Session
	ids, _ := world.Project().Sessions() // no gate decides by this
	for _, id := range ids {
		if session := sessionOf(world, id, time.Time{}); session.Started.After(latest.Started) {
			latest = session
		}
	}
	return latest
}
