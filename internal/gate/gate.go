// Package gate decides on a host's events. It runs before every tool call, so it
// reads only the snapshot, prints nothing for people, and does no work for a
// gate that a call doesn't concern.
//
// Each kind of gate is one evaluator, which only says what it objects to. Modes,
// agents, hints and failures are handled here, the same way for all.
package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/manifest"
)

// evaluator is the behaviour of one kind of gate.
type evaluator interface {
	// events returns the events that it needs.
	events() []event.Kind
	// judge returns its objection to an event, or nil.
	judge(c *call) (*objection, error)
}

// objection is what a gate has against an event.
type objection struct {
	// what and instead are whole sentences.
	what, instead string
}

func evaluatorFor(g manifest.Gate) evaluator {
	switch g := g.(type) {
	case *manifest.GitGate:
		return gitGate{g}
	default:
		return nil
	}
}

// Events returns the events to wire for a manifest's gates.
func Events(m *manifest.Manifest) []event.Kind {
	var needed []event.Kind
	for _, g := range m.Gates {
		if g.Common().Mode == manifest.Off {
			continue
		}
		needed = append(append(needed, event.SessionStart), evaluatorFor(g).events()...)
		if m.WhenGateMissing == manifest.MissingBlock {
			needed = append(needed, event.BeforeTool)
		}
	}
	return slices.DeleteFunc(slices.Clone(event.Kinds), func(kind event.Kind) bool { return !slices.Contains(needed, kind) })
}

// decide returns the strictest decision of the gates.
func decide(gates []armed, c *call) event.Decision {
	var strictest event.Decision
	for _, g := range gates {
		if decision := g.decide(c); decision.Stricter(strictest) {
			strictest = decision
		}
	}
	return strictest
}

func (g armed) decide(c *call) event.Decision {
	if c.Kind != event.BeforeTool || c.garbled == nil && !appliesTo(g.Agents, c.Agent) {
		return event.Decision{}
	}
	rule := event.Rule(g.Name)
	found, err := g.evaluate(c)
	switch {
	case found != nil:
		return rule.Decide(verdictOf(g.Mode), found.what, strings.TrimSpace(found.instead+" "+g.Hint))
	case err != nil && g.OnError == manifest.FailClosed:
		return rule.Decide(event.Block, fmt.Sprintf("the gate could not judge the call (%v), and is set to on_error: block.", err),
			"Try a shorter, simpler call, or ask the user to run `harness doctor`.")
	}
	return event.Decision{}
}

// evaluate keeps one gate's failure, even a panic, from reaching the others.
func (g armed) evaluate(c *call) (found *objection, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			found, err = nil, fmt.Errorf("internal error: %v", cause)
		}
	}()
	switch {
	case g.unreadable != nil:
		return nil, g.unreadable
	case c.garbled != nil:
		return nil, c.garbled
	}
	return g.evaluator.judge(c)
}

func verdictOf(mode manifest.Mode) event.Verdict {
	switch mode {
	case manifest.Warn:
		return event.Warn
	case manifest.Ask:
		return event.Ask
	default:
		return event.Block
	}
}

// appliesTo reports whether an agents list, in which empty means all, has the agent.
func appliesTo(agents []manifest.Agent, agent event.Agent) bool {
	if agent.Main() {
		return len(agents) == 0 || slices.Contains(agents, manifest.MainAgent)
	}
	return len(agents) == 0 || slices.Contains(agents, manifest.AnySubagents) || slices.Contains(agents, manifest.Agent(agent.Type))
}
