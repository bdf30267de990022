package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/turn"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// TurnRule is the behaviour of a gate at the end of a turn.
type TurnRule struct {
	// Rule may have traits, and may judge and observe tool calls as well.
	Rule
	// JudgeTurn is [Rule.Judge], given what the turn did in each work tree that it has been in.
	JudgeTurn func(f *Facts, work []turn.Work) (*Objection, error)
	// KeepBase is set for a rule that needs more of a turn's start than which files there were.
	KeepBase func(f *Facts, base turn.Base) error
}

// AtTurnEnd returns a rule that follows turns for another, and limits how often that sends the agent back.
func AtTurnEnd(keys *manifest.TurnGate, inner TurnRule) *Rule {
	inner.Turn = keys
	rule := &Rule{Judge: inner.judge, Observe: inner.observe, Traits: inner.Traits}
	rule.Observes = append(inner.turnEvents(), inner.Observes...)

	rule.Judges = []event.Kind{event.Stop}
	if inner.isForSubagents() {
		rule.Judges = append(rule.Judges, event.AgentStop)
	}
	if inner.Judge != nil {
		rule.Judges = append(rule.Judges, event.BeforeTool)
	}
	return rule
}

// isForSubagents reports whether the gate names any. By default it is for the main agent alone, whose turn takes in the
// work of its subagents.
func (t *TurnRule) isForSubagents() bool {
	return slices.ContainsFunc(t.Turn.Agents, func(agent manifest.Agent) bool { return agent != manifest.MainAgent })
}

// judge asks the rule, unless the turn only waits or its start wasn't seen.
func (t *TurnRule) judge(f *Facts) (*Objection, error) {
	if f.Kind == event.BeforeTool {
		return t.Judge(f)
	}

	namesNoAgent := f.Kind == event.AgentStop && f.Agent.Main()
	waitsForAgents := f.Kind == event.Stop && len(f.Working) > 0
	if namesNoAgent || waitsForAgents {
		return nil, nil
	}

	// Where the tries can't be counted, the agent could be sent back for ever. So only a failure after this may refuse.
	if err := f.Turn.Memory.Writable(); err != nil {
		return nil, err
	}
	if !f.Turn.HasBegun() {
		return nil, nil
	}
	tries, err := f.Turn.TimesSentBack()
	if err != nil {
		return nil, err
	}

	objection, err := t.judgeWork(f)
	if objection == nil && err != nil && t.Turn.OnError == manifest.FailClosed {
		objection = &Objection{What: couldNotJudge("turn", err), Instead: "Tell the user, who can run `harness doctor`."}
	}
	if objection != nil && objection.IsReport {
		t.leaveOutRepeat(f, objection)
	}
	if objection != nil && t.Turn.Mode == manifest.Block && tries >= t.Turn.MaxRetries {
		objection.AtMost = event.Warn
		objection.What = fmt.Sprintf("the turn ends although the agent was sent back %d×, and still %s",
			tries, objection.What)
		objection.Instead = ""
		objection.Generic = ""
	}
	if objection != nil && t.Turn.Mode == manifest.Ask {
		// Nobody can be asked at the end of a turn.
		objection.AtMost = event.Warn
	}
	return objection, err
}

// leaveOutRepeat keeps the same report from filling the screen each time that a turn is sent back. A report that only
// differs in its numbers, such as the time that a test took, is the same.
func (t *TurnRule) leaveOutRepeat(f *Facts, objection *Objection) {
	headline, report, hasReport := strings.Cut(objection.What, "\n")
	if !hasReport || f.Mode != effects.Live {
		return
	}

	mark := "reported-" + state.Key(string(t.Turn.Name)+withoutNumbers(report))
	if isFirst, err := f.Turn.Memory.Claim(mark); !isFirst && err == nil {
		objection.What = headline + "\nIts output is much as before in this turn."
	}
}

func (t *TurnRule) judgeWork(f *Facts) (objection *Objection, err error) {
	err = f.attempt(func() error {
		work, err := f.Turn.Work()
		if err != nil {
			return err
		}
		if isMerging, err := f.Turn.IsMerging(); isMerging || err != nil {
			return err
		}

		objection, err = t.JudgeTurn(f, work)
		return err
	})
	return objection, err
}

// turnEvents returns the events that make up a turn.
func (t *TurnRule) turnEvents() []event.Kind {
	if t.isForSubagents() {
		return []event.Kind{event.Prompt, event.BeforeTool, event.Stop, event.AgentStart, event.AgentStop}
	}
	return []event.Kind{event.Prompt, event.BeforeTool, event.Stop}
}

// observe follows the main agent's turn, and that of each subagent which the gate names.
func (t *TurnRule) observe(f *Facts, outcome *Outcome) error {
	err := t.follow(f, outcome)
	if slices.Contains(t.Observes, f.Kind) {
		err = errors.Join(err, t.Observe(f, outcome))
	}
	return err
}

func (t *TurnRule) follow(f *Facts, outcome *Outcome) error {
	isOtherAgent := !f.Agent.Main() && (!t.isForSubagents() || !AppliesTo(t.Turn.Agents, f.Agent))
	if isOtherAgent || !slices.Contains(t.turnEvents(), f.Kind) {
		return nil
	}

	bases, err := f.Turn.Follow(outcome.Verdict, f.Effects)
	if t.KeepBase != nil {
		for _, base := range bases {
			err = errors.Join(err, t.KeepBase(f, base))
		}
	}
	return err
}
