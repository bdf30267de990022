package app

import (
	"encoding/json"
	"time"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/state"
	"github.com/harness/harness/manifest"
)

// Status is what is in force in a project.
type Status struct {
	Applied bool `json:"applied"`
	// Pending says that the manifest differs from the policy in force.
	Pending bool           `json:"pending"`
	Gates   []gate.Summary `json:"gates"`
	Paused  state.Pauses   `json:"paused"`
	LastRun time.Time      `json:"last_run,omitzero"`
}

// inForce returns the policy that the gate enforces, or nil if there is none.
func (a App) inForce() json.RawMessage {
	if !disk.Exists(a.path(project.Snapshot)) && !disk.Exists(a.path(project.Launcher)) {
		return nil
	}
	return gate.InForce(a.root)
}

func (a App) armed() []gate.Summary { return gate.Armed(a.inForce()) }

// Status returns what is armed. It needs a manifest or a snapshot.
func (a App) Status() (Status, error) {
	policy := a.inForce()
	m, err := project.Manifest(a.root)
	if policy == nil && err != nil {
		return Status{}, err
	}
	pending := err != nil || len(manifest.Diff(policy, m.Policy())) > 0
	return Status{
		Applied: policy != nil, Pending: pending,
		Gates: gate.Armed(policy), Paused: state.Project(a.root).Pauses(time.Now()), LastRun: a.journal().LastRun(),
	}, nil
}
