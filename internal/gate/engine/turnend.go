package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/turn"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/manifest"
)

// TurnRule is the behaviour of a gate at the end of a turn. [TurnEnd] makes it a [Rule].
type TurnRule interface {
	// JudgeTurn is [Rule.Judge], given what the turn did in each work tree that it has been in.
	JudgeTurn(f *Facts, work []turn.Work) (*Objection, error)
}

// A BaseKeeper is a [TurnRule] that needs more of a turn's start than which files there were.
type BaseKeeper interface {
	KeepBase(f *Facts, base turn.Base) error
}

// An OpenWorkLister is a [TurnRule] that can leave work open from one turn to the next.
type OpenWorkLister interface {
	// OpenWork lists what this session has left open in a work tree, a line for each.
	OpenWork(f *Facts, tree *worktree.Tree) (string, error)
}

// TurnEnd follows turns for a rule, and limits how often that sends the agent back. If the rule is a [Rule] too, it
// also judges tool calls, and may be an [Observer] of those.
type TurnEnd struct {
	Rule TurnRule
	Keys *manifest.TurnGate
}

// isForSubagents reports whether the gate names any. By default it is for the main agent alone, whose turn takes in the
// work of its subagents.
func (t TurnEnd) isForSubagents() bool {
	return slices.ContainsFunc(t.Keys.Agents, func(agent manifest.Agent) bool { return agent != manifest.MainAgent })
}

// Judges returns the events that end a turn, and the one before a call for a rule that judges those.
func (t TurnEnd) Judges() []event.Kind {
	kinds := []event.Kind{event.Stop}
	if t.isForSubagents() {
		kinds = append(kinds, event.AgentStop)
	}
	if _, judgesCalls := t.Rule.(Rule); judgesCalls {
		kinds = append(kinds, event.BeforeTool)
	}
	return kinds
}

// Judge asks the rule, unless the turn only waits or its start wasn't seen.
func (t TurnEnd) Judge(f *Facts) (*Objection, error) {
	if rule, judgesCalls := t.Rule.(Rule); judgesCalls && f.Kind == event.BeforeTool {
		return rule.Judge(f)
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
	if objection == nil && err != nil && t.Keys.OnError == manifest.FailClosed {
		objection = &Objection{What: couldNotJudge("turn", err), Instead: "Tell the user, who can run `harness doctor`."}
	}
	if objection != nil && t.Keys.Mode == manifest.Block && tries >= t.Keys.MaxRetries {
		objection.AtMost = event.Warn
		objection.What = fmt.Sprintf("the turn ends although the agent was sent back %d×, and still %s",
			tries, objection.What)
		objection.Instead = ""
		objection.Generic = ""
	}
	if objection != nil && t.Keys.Mode == manifest.Ask {
		// Nobody can be asked at the end of a turn.
		objection.AtMost = event.Warn
	}
	return objection, err
}

func (t TurnEnd) judgeWork(f *Facts) (objection *Objection, err error) {
	err = f.attempt(func() error {
		work, err := f.Turn.Work()
		if err != nil || f.Turn.IsMerging() {
			return err
		}
		objection, err = t.Rule.JudgeTurn(f, work)
		return err
	})
	return objection, err
}

// turnEvents returns the events that make up a turn.
func (t TurnEnd) turnEvents() []event.Kind {
	if t.isForSubagents() {
		return []event.Kind{event.Prompt, event.BeforeTool, event.Stop, event.AgentStart, event.AgentStop}
	}
	return []event.Kind{event.Prompt, event.BeforeTool, event.Stop}
}

// Observes returns the events of a turn, and the rule's own.
func (t TurnEnd) Observes() []event.Kind {
	if observer, ok := t.Rule.(Observer); ok {
		return append(t.turnEvents(), observer.Observes()...)
	}
	return t.turnEvents()
}

// Observe follows the main agent's turn, and that of each subagent which the gate names.
func (t TurnEnd) Observe(f *Facts, outcome *Outcome) error {
	err := t.follow(f, outcome)
	if observer, ok := t.Rule.(Observer); ok && slices.Contains(observer.Observes(), f.Kind) {
		err = errors.Join(err, observer.Observe(f, outcome))
	}
	return err
}

func (t TurnEnd) follow(f *Facts, outcome *Outcome) error {
	isOtherAgent := !f.Agent.Main() && (!t.isForSubagents() || !AppliesTo(t.Keys.Agents, f.Agent))
	if isOtherAgent || !slices.Contains(t.turnEvents(), f.Kind) {
		return nil
	}
	bases, err := f.Turn.Follow(outcome.Verdict, f.Effects)
	if keeper, ok := t.Rule.(BaseKeeper); ok {
		for _, base := range bases {
			err = errors.Join(err, keeper.KeepBase(f, base))
		}
	}
	return err
}
