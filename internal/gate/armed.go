package gate

import (
	"slices"

	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/rules"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/manifest"
)

// Summary describes an armed gate.
type Summary struct {
	Name   manifest.Name    `json:"name"`
	Kind   manifest.Kind    `json:"kind"`
	Mode   manifest.Mode    `json:"mode"`
	Agents []manifest.Agent `json:"agents,omitempty"`
	// Rules are all that its refusals can cite, and Events those that it needs.
	Rules  []event.Rule `json:"-"`
	Events []event.Kind `json:"-"`
	// SavesPoints says that it saves recovery points.
	SavesPoints bool `json:"-"`
	// JudgesTurn says that it judges what a turn has changed.
	JudgesTurn bool `json:"-"`
}

// Armed returns the gates of a policy, those of its workflows included.
func Armed(p *policy.Policy) []Summary {
	summaries := []Summary{}
	for _, g := range rules.Arm(p, nil) {
		summaries = append(summaries, Summary{
			Name: g.Name, Kind: g.Kind, Mode: g.Mode, Agents: g.Agents, Rules: g.Rules(), Events: g.Events(),
			SavesPoints: g.Rule.Saves != nil, JudgesTurn: g.Rule.Turn != nil,
		})
	}
	return summaries
}

// IsDerived reports whether the gate comes from a workflow.
func (s Summary) IsDerived() bool {
	return s.Kind == workflow.KindWorkflow || s.Kind == workflow.KindStep
}

// FollowsFiles reports whether the gate needs git to tell what has changed.
func (s Summary) FollowsFiles() bool { return s.IsDerived() || s.JudgesTurn }

// Events returns the events to wire for a manifest's gates.
func Events(m *manifest.Manifest) []event.Kind {
	needed := map[event.Kind]bool{}
	for _, g := range rules.Arm(policy.Of(m), nil) {
		// At the start of a session and at each prompt, the launcher says if the gate binary is missing. Before a tool,
		// it may refuse.
		needed[event.SessionStart] = true
		needed[event.Prompt] = true
		if m.WhenGateMissing == manifest.MissingBlock {
			needed[event.BeforeTool] = true
		}
		for _, kind := range g.Events() {
			needed[kind] = true
		}
	}
	needed[event.SkillShell] = needed[event.BeforeTool]
	return slices.DeleteFunc(slices.Clone(event.Kinds), func(kind event.Kind) bool { return !needed[kind] })
}

// Failing returns the gates of a policy whose command's latest run failed, on what the project's files hold now.
func Failing(p *policy.Policy, world engine.World) []manifest.Name {
	names := []manifest.Name{}
	for _, g := range rules.Arm(p, nil) {
		if g.Rule.IsFailing != nil {
			// Where the files can't be read, no run is known to be on them.
			if failing, err := g.Rule.IsFailing(world); err == nil && failing {
				names = append(names, g.Name)
			}
		}
	}
	return names
}
