package workflow

import (
	"strings"

	"github.com/harness/harness/internal/lib/content"
)

// State is where a step stands.
type State string

// The states. Ready is a goal whose needs are met, and Unneeded is a step for other files or branches.
const (
	Done     State = "done"
	Owed     State = "owed"
	Stale    State = "stale"
	Ready    State = "ready"
	Unneeded State = "unneeded"
)

// Standing is a state with its grounds.
type Standing struct {
	State State `json:"state"`
	// Files have changed since a stale step was done.
	Files []content.Path `json:"files,omitempty"`
	// Reason is given where the state alone doesn't tell.
	Reason string `json:"reason,omitempty"`
}

// Open reports whether the step is still to be taken.
func (s Standing) Open() bool { return s.State == Owed || s.State == Stale }

// Grounds says why the step stands as it does, where the state alone doesn't tell.
func (s Standing) Grounds() string {
	if len(s.Files) > 0 {
		return content.Named(s.Files) + " changed"
	}
	return s.Reason
}

// String returns the standing for a message.
func (s Standing) String() string { return strings.TrimSuffix(string(s.State)+": "+s.Grounds(), ": ") }
