// Package gate decides on a host's events. It runs before every tool call, so it
// reads only the snapshot, prints nothing for people, and does no work for a
// gate that a call doesn't concern.
//
// Each kind of gate is one evaluator, which only says what it objects to. Modes,
// agents, hints, pauses and failures are handled here, the same way for all.
package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

// evaluator is the behaviour of one kind of gate.
type evaluator interface {
	// judges returns the events that it can object to.
	judges() []event.Kind
	// judge returns its objection to such an event, or nil.
	judge(c *call) (*objection, error)
}

// An observer is an evaluator that remembers what happens. It sees every
// agent's events, also while it is paused, but none of a dry run.
type observer interface {
	observes() []event.Kind
	// observe is called once the event is decided.
	observe(c *call, verdict event.Verdict) error
}

// beforeTool is embedded by the evaluators that judge tool calls.
type beforeTool struct{}

func (beforeTool) judges() []event.Kind { return []event.Kind{event.BeforeTool} }

// objection is what a gate has against an event.
type objection struct {
	// what and instead are whole sentences.
	what, instead string
	// part names the rule within the gate, as in max-total.
	part string
	// atMost, if set, is the strictest verdict that it calls for.
	atMost event.Verdict
	// about, if set, is the command that the journal names in place of the whole line.
	about *shell.Command
}

func evaluatorFor(g manifest.Gate) evaluator {
	switch g := g.(type) {
	case *manifest.GitGate:
		return gitGate{GitGate: g}
	case *manifest.CommandGate:
		return commandGate{CommandGate: g}
	case *manifest.PathsGate:
		return pathsGate{PathsGate: g}
	case *manifest.ReadSizeGate:
		return readSizeGate{ReadSizeGate: g}
	case *manifest.ReadAfterGate:
		return readAfterGate{ReadAfterGate: g}
	case *manifest.SubagentsGate:
		return subagentsGate{SubagentsGate: g}
	case *manifest.SelfProtectGate:
		return selfProtectGate{}
	case *manifest.CheckGate:
		return turnEnd{checkGate{g}, &g.TurnGate}
	case *manifest.CommentsGate:
		return turnEnd{commentsGate{g}, &g.TurnGate}
	case *manifest.IdleTurnGate:
		return turnEnd{idleTurnGate{}, &g.TurnGate}
	default:
		return unreadableGate{err: fmt.Errorf("unknown kind %q", g.Common().Kind)}
	}
}

// unreadableGate stands for a gate that this release can't enforce.
type unreadableGate struct {
	beforeTool
	err error
}

func (g unreadableGate) judge(*call) (*objection, error) { return nil, g.err }

// armed is a gate of the policy that isn't off.
type armed struct {
	*manifest.GateCommon
	evaluator evaluator
}

// events returns the events that the gate needs.
func (g armed) events() []event.Kind {
	if o, ok := g.evaluator.(observer); ok {
		return slices.Concat(g.evaluator.judges(), o.observes())
	}
	return g.evaluator.judges()
}

// Events returns the events to wire for a manifest's gates.
func Events(m *manifest.Manifest) []event.Kind {
	var needed []event.Kind
	for _, g := range Armed(m.Policy()) {
		needed = append(append(needed, event.SessionStart), g.Events...)
		if m.WhenGateMissing == manifest.MissingBlock {
			needed = append(needed, event.BeforeTool)
		}
	}
	return slices.DeleteFunc(slices.Clone(event.Kinds), func(kind event.Kind) bool { return !slices.Contains(needed, kind) })
}

// ruling is what one gate made of an event.
type ruling struct {
	gate     armed
	decision event.Decision
	// excused says why the gate didn't judge, or why its objection doesn't count.
	excused string
	// fault is its failure.
	fault error
}

// decide returns the strictest decision of the gates, and how each ruled.
func decide(p policy, c *call) (strictest event.Decision, rulings []ruling) {
	gates := p.gates
	c.resolved, c.gates, c.workflows = p.resolved, p.gates, p.workflows
	for _, g := range gates {
		r := g.rule(c)
		if rulings = append(rulings, r); r.decision.Stricter(strictest) {
			strictest = r.decision
		}
	}
	for i, g := range gates {
		if o, ok := g.evaluator.(observer); ok && !c.dry && c.garbled == nil && slices.Contains(o.observes(), c.Kind) {
			if err := guard(func() error { return o.observe(c, strictest.Verdict()) }); rulings[i].fault == nil {
				rulings[i].fault = err
			}
		}
	}
	return strictest, rulings
}

func (g armed) rule(c *call) ruling {
	r, rule := ruling{gate: g}, event.Rule(g.Name)
	switch {
	case !slices.Contains(g.evaluator.judges(), c.Kind):
		r.excused = "doesn't judge this event"
	case c.garbled == nil && !appliesTo(g.Agents, c.Agent):
		r.excused = "doesn't apply to this agent"
	case c.pauses.Cover(rule):
		r.excused = "paused"
	}
	if r.excused != "" {
		return r
	}
	var found *objection
	if r.fault = c.garbled; r.fault == nil {
		r.fault = guard(func() (err error) {
			found, err = g.evaluator.judge(c)
			return err
		})
	}
	switch {
	case found != nil:
		if found.about != nil {
			c.detail[rule] = string(shell.Quote(shell.Strings(found.about.Args)))
		}
		verdict, instead := verdictOf(g.Mode).AtMost(found.atMost), strings.TrimSpace(found.instead+" "+g.Hint)
		if verdict == event.Ask && c.Host.CannotAsk {
			verdict, instead = event.Block, strings.TrimSpace(instead+" It needs the user's yes, which this host can't ask for, so leave it to them.")
		}
		r.fault, r.decision = nil, rule.Part(found.part).Decide(verdict, found.what, instead)
	case r.fault != nil && g.OnError == manifest.FailClosed && c.Kind == event.BeforeTool:
		r.decision = rule.Decide(event.Block, fmt.Sprintf("the gate could not judge the call (%v), and is set to on_error: block.", r.fault),
			"Try a shorter, simpler call, or ask the user to run `harness doctor`.")
	}
	return r
}

// guard keeps one gate's failure, even a panic, from reaching the others.
func guard(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return run()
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
