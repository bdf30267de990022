package gate

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/project"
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
}

// Armed returns the gates of a [manifest.Manifest.Policy] that aren't off.
func Armed(resolved json.RawMessage) []Summary {
	summaries := []Summary{}
	for _, g := range parsePolicy(gjson.ParseBytes(resolved)).gates {
		rules := []event.Rule{event.Rule(g.Name)}
		if divided, ok := g.evaluator.(interface{ parts() []string }); ok {
			for _, part := range divided.parts() {
				rules = append(rules, rules[0].Part(part))
			}
		}
		summaries = append(summaries, Summary{g.Name, g.Kind, g.Mode, g.Agents, rules, g.events()})
	}
	return summaries
}

// Trial is a call to decide without changing any state, with no counts and nothing opened for reading.
type Trial struct {
	Root string
	// Policy is a [manifest.Manifest.Policy].
	Policy json.RawMessage
	Dir    string
	Agent  manifest.Agent
	Call   event.Call
	// Paused says that the project's pauses count.
	Paused bool
	// Done, unless it is nil, holds the steps that are done, in place of all proof.
	Done map[event.Rule]bool
}

// Opinion is a verdict with its grounds.
type Opinion struct {
	Verdict event.Verdict `json:"verdict"`
	Rule    event.Rule    `json:"rule,omitempty"`
	Reason  string        `json:"reason,omitempty"`
}

// Explanation is the decision on a trial, and what each gate made of it.
type Explanation struct {
	Opinion
	// Commands are what a shell line would run.
	Commands []string  `json:"commands"`
	Gates    []Opinion `json:"gates"`
}

func opinionOf(decision event.Decision) Opinion {
	if decision.Verdict() == event.Allow {
		return Opinion{Verdict: event.Allow}
	}
	return Opinion{decision.Verdict(), decision.Rule(), decision.Reason()}
}

// Explain decides the trial.
func (t Trial) Explain() Explanation {
	ev := event.Event{Kind: event.BeforeTool, Dir: t.Dir, Call: t.Call}
	if t.Agent != "" && t.Agent != manifest.MainAgent {
		ev.Agent = event.Agent{ID: "trial", Type: string(t.Agent)}
	}
	c := newCall(t.Root, project.Shared.At(t.Root), ev)
	if c.dry = true; !t.Paused {
		c.pauses = nil
	}
	if c.assumed = t.Done; t.Done == nil {
		c.Session = LatestSession(t.Root).ID
	}
	decision, rulings := decide(parsePolicy(gjson.ParseBytes(t.Policy)), c)
	explained := Explanation{Opinion: opinionOf(decision), Commands: []string{}, Gates: []Opinion{}}
	line, _ := c.shellLine() // each gate that needs the line reports the error
	for _, command := range line.Commands {
		explained.Commands = append(explained.Commands, command.String())
	}
	for _, r := range rulings {
		if r.gate.Kind == kindWorkflow && r.fault == nil {
			continue
		}
		opinion := opinionOf(r.decision)
		if opinion.Verdict == event.Allow {
			if opinion.Rule, opinion.Reason = event.Rule(r.gate.Name), r.excused; r.fault != nil {
				opinion.Reason = "failed, and lets the call through: " + r.fault.Error()
			}
		}
		explained.Gates = append(explained.Gates, opinion)
	}
	return explained
}

// Failing returns the checks of a policy whose latest run on the tracker's content failed.
func Failing(resolved json.RawMessage, tracker *workflow.Tracker) []manifest.Name {
	names := []manifest.Name{}
	for _, g := range parsePolicy(gjson.ParseBytes(resolved)).gates {
		end, _ := g.evaluator.(turnEnd)
		if check, ok := end.rule.(checkGate); ok {
			if _, failed, _ := check.failure(tracker); failed {
				names = append(names, g.Name)
			}
		}
	}
	return names
}

// IsDerived reports whether the gate comes from a workflow.
func (s Summary) IsDerived() bool { return s.Kind == kindWorkflow || s.Kind == kindStep }

// FollowsFiles reports whether the gate needs git to tell what has changed.
func (s Summary) FollowsFiles() bool { return s.IsDerived() || slices.Contains(s.Events, event.Prompt) }
