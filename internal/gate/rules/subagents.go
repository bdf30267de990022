package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/subagents"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.SubagentsGate) *engine.Rule {
		r := subagentsRule{g}
		traits := engine.Traits{
			Observes: r.observes(),
			Parts:    []string{partTypes, partModels, partRole, partMaxTotal, partMaxConcurrent},
		}
		if r.counts() {
			traits.BlindSpot.Needs = "a live session, to count its subagents"
		}
		return &engine.Rule{Judge: r.judge, Observe: r.observe, Traits: traits}
	})
}

// subagentsRule limits which subagents start, and how many.
type subagentsRule struct{ *manifest.SubagentsGate }

const (
	partTypes         = "types"
	partModels        = "models"
	partRole          = "role"
	partMaxTotal      = "max-total"
	partMaxConcurrent = "max-concurrent"
)

func (r subagentsRule) isInForce(f *engine.Facts, part string) bool {
	return !f.IsPaused(event.Rule(r.Name).Part(part))
}

func (r subagentsRule) counts() bool { return r.MaxTotal != nil || r.MaxConcurrent != nil }

func (r subagentsRule) changeLedger(f *engine.Facts, change func(*subagents.Ledger)) error {
	return subagents.Change(f.Memory, "subagents-"+state.Key(r.Name), f.LockTimeout(), f.Event, change)
}

func (r subagentsRule) judge(f *engine.Facts) (*engine.Objection, error) {
	if f.Call.Action != event.Launch {
		return nil, nil
	}

	objection := r.judgeChoice(f)
	switch {
	case objection != nil || !r.counts():
		return objection, nil
	case f.Mode != effects.Live:
		return r.judgeCounts(f, &subagents.Ledger{}), nil
	case f.Memory == "":
		return nil, errors.New("the event has no usable session id, so subagents can't be counted")
	}

	// The slot is taken under the same lock as the count, so parallel requests can't share it.
	err := r.changeLedger(f, func(l *subagents.Ledger) {
		objection = r.judgeCounts(f, l)
		if objection == nil {
			l.Reserve()
		}
	})
	return objection, err
}

// judgeChoice judges the type and the model that a launch asks for.
func (r subagentsRule) judgeChoice(f *engine.Facts) *engine.Objection {
	agentType := manifest.Agent(f.Call.AgentType)
	isLaunched := func(allowed manifest.Agent) bool { return f.Call.Launches(string(allowed)) }
	if len(r.Types) > 0 && !slices.ContainsFunc(r.Types, isLaunched) && r.isInForce(f, partTypes) {
		return &engine.Objection{
			Part:    partTypes,
			What:    phrase.Quoted(f.Call.AgentType) + " is not a type of subagent that may start here.",
			Instead: "Use one of: " + phrase.List(r.Types) + ".",
		}
	}

	if f.Call.Model == "" {
		return nil
	}
	isAskedFor := func(family manifest.Model) bool {
		return strings.Contains(strings.ToLower(f.Call.Model), strings.ToLower(string(family)))
	}
	if own := f.Policy.RoleModels[agentType]; own != "" && !isAskedFor(own) && r.isInForce(f, partRole) {
		return &engine.Objection{
			Part: partRole,
			What: fmt.Sprintf("the role %s runs on %s, and this call asks for %s.",
				phrase.Quoted(f.Call.AgentType), phrase.Quoted(string(own)), phrase.Quoted(f.Call.Model)),
			Instead: "Launch it without a model.",
		}
	}

	if len(r.Models) > 0 && !slices.ContainsFunc(r.Models, isAskedFor) && r.isInForce(f, partModels) {
		return &engine.Objection{
			Part:    partModels,
			What:    phrase.Quoted(f.Call.Model) + " is not a model that a subagent may use here.",
			Instead: "Use one of: " + phrase.List(r.Models) + ".",
		}
	}
	return nil
}

func (r subagentsRule) judgeCounts(f *engine.Facts, l *subagents.Ledger) *engine.Objection {
	switch {
	case r.MaxTotal != nil && l.Total() >= *r.MaxTotal && r.isInForce(f, partMaxTotal):
		return &engine.Objection{
			Part:    partMaxTotal,
			What:    fmt.Sprintf("this session has started as many subagents as it may (%d).", *r.MaxTotal),
			Generic: "Do the work yourself, or ask the user to start a new session.",
		}
	case r.MaxConcurrent != nil && l.Concurrent() >= *r.MaxConcurrent && r.isInForce(f, partMaxConcurrent):
		return &engine.Objection{
			Part:    partMaxConcurrent,
			What:    fmt.Sprintf("as many subagents are running as may at once (%d).", *r.MaxConcurrent),
			Instead: "Wait for one to finish, and then launch this one.",
		}
	}
	return nil
}

func (r subagentsRule) observes() []event.Kind {
	switch {
	case r.counts():
		return []event.Kind{
			event.SessionStart, event.BeforeTool, event.AfterTool,
			event.ToolFailed, event.AgentStart, event.AgentStop, event.Stop,
		}
	case len(r.Types) > 0:
		// On these, a subagent of a wrong type is noticed and told of.
		return []event.Kind{event.AgentStart, event.Stop}
	}
	return nil
}

// observe keeps the ledger up to date, and tells of a subagent that started against the gate.
func (r subagentsRule) observe(f *engine.Facts, outcome *engine.Outcome) error {
	if f.Kind == event.AgentStart {
		return r.observeStart(f, outcome)
	}
	if f.Memory == "" || !r.counts() {
		return nil
	}
	if f.Kind.IsOfCall() {
		return r.observeCall(f, outcome)
	}

	refused := outcome.Verdict == event.Block
	return r.changeLedger(f, func(l *subagents.Ledger) {
		switch {
		case f.Kind == event.AgentStop && !refused:
			l.Stop()
		// Not every host lists the agents that run, so none is forgotten while the turn goes on.
		case f.Kind == event.Stop && (!refused || len(f.Working) > 0):
			l.KeepRunning(f.Working)
		case f.Kind == event.SessionStart && f.Resumed:
			l.Resume()
		}
	})
}

// observeStart counts a subagent. A host starts some without a call that could be refused, as for a skill that forks.
func (r subagentsRule) observeStart(f *engine.Facts, outcome *engine.Outcome) error {
	// Without a request, only a gate for all agents can tell that the start is its own.
	isForAll := len(r.Agents) == 0
	// In another mode, a launch that was judged goes ahead too.
	unrequested := isForAll && f.Agent.Type != "" && r.Mode == manifest.Block

	var part, breach string
	var err error
	if r.counts() && f.Memory != "" {
		err = r.changeLedger(f, func(l *subagents.Ledger) {
			unrequested = l.Start(isForAll)
			if r.MaxTotal != nil && l.Total() > *r.MaxTotal {
				part, breach = partMaxTotal, fmt.Sprintf("beyond the session's limit of %d", *r.MaxTotal)
			} else if r.MaxConcurrent != nil && l.Concurrent() > *r.MaxConcurrent {
				part, breach = partMaxConcurrent, fmt.Sprintf("beyond the limit of %d at once", *r.MaxConcurrent)
			}
		})
	}
	if len(r.Types) > 0 && !slices.Contains(r.Types, manifest.Agent(f.Agent.Type)) {
		part, breach = partTypes, "of the type "+phrase.Quoted(f.Agent.Type)+", which isn't allowed here"
	}

	if !unrequested || breach == "" || !r.isInForce(f, part) {
		return err
	}
	const notice = "a subagent started %s. A workflow or a skill started it, with no call that could be refused. rule=%s"
	return errors.Join(err, outcome.TellUserOnce(fmt.Sprintf(notice, breach, event.Rule(r.Name).Part(part))))
}

func (r subagentsRule) observeCall(f *engine.Facts, outcome *engine.Outcome) error {
	if f.Call.Action == event.Halt && f.Kind == event.AfterTool {
		return r.changeLedger(f, (*subagents.Ledger).Halt)
	}
	if f.Call.Action != event.Launch || !engine.AppliesTo(r.Agents, f.Agent) {
		return nil
	}
	hasSlot := outcome.Passed
	goesAhead := outcome.Verdict != event.Block
	switch {
	case f.Kind == event.AfterTool:
		return r.changeLedger(f, (*subagents.Ledger).Launched)
	case f.Kind == event.ToolFailed, hasSlot && !goesAhead:
		return r.changeLedger(f, (*subagents.Ledger).Release)
	case goesAhead && !hasSlot:
		// The launch goes past a warning, a question or a pause.
		return r.changeLedger(f, (*subagents.Ledger).Reserve)
	}
	return nil
}
