package workflow

import (
	"strings"

	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/manifest"
)

// The kinds of gate that are derived from a workflow, and not written in a manifest.
const (
	// KindWorkflow records proof, and objects to nothing.
	KindWorkflow manifest.Kind = "workflow"
	// KindStep refuses a step until those that it needs are done.
	KindStep manifest.Kind = "step"
)

// Gates returns, for each workflow, a gate that observes proof, and one for each step that isn't off. Unless it is nil,
// assumed holds the steps that are done, in place of all proof.
func (set Set) Gates(assumed map[event.Rule]bool) []engine.Gate {
	var gates []engine.Gate
	for _, w := range set {
		observer := proofRule{w, set}.rule()
		common := &manifest.GateCommon{Name: w.Name, Kind: KindWorkflow, Mode: w.Mode}
		if w.Err != nil {
			observer = engine.Unreadable(w.Err)
			common.OnError = w.OnError
		}
		gates = append(gates, engine.Gate{GateCommon: common, Rule: observer})

		for _, s := range w.Steps {
			if s.GateMode() != manifest.Off {
				gates = append(gates, s.gate(set, assumed))
			}
		}
	}
	return gates
}

func (s *Step) gate(set Set, assumed map[event.Rule]bool) engine.Gate {
	common := &manifest.GateCommon{
		Name:    manifest.Name(s.Rule()),
		Kind:    KindStep,
		Mode:    s.GateMode(),
		OnError: s.Workflow.OnError,
		Hint:    strings.TrimSpace(s.Hint + " " + s.Workflow.Hint),
	}

	switch {
	case s.Approve:
		// The engine keeps an agent from approving.
		return engine.Gate{GateCommon: common, Rule: &engine.Rule{}}
	case s.TurnEnd:
		common.Agents = s.Agents
		keys := &manifest.TurnGate{GateCommon: *common, MaxRetries: s.Retries()}
		return engine.Gate{GateCommon: common, Rule: turnEndRule{s}.rule(keys)}
	}
	return engine.Gate{GateCommon: common, Rule: stepRule{s, set, assumed}.rule()}
}

// trackerAt returns the proof of the project in one of its work trees, as an event's session sees it.
func trackerAt(f *engine.Facts, root fspath.Path) *Tracker {
	return &Tracker{World: f.World, Root: root, Session: sessionOf(f.World, f.Session, f.Time), Time: f.Time}
}
