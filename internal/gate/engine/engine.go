package engine

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/turn"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// Engine decides events by the gates of one scope.
type Engine struct {
	World
	Policy *policy.Policy
	// Gates are the policy's, in the order in which they are asked.
	Gates  []Gate
	Scope  project.Scope
	Pauses state.Pauses
	// Deadline, if set, is when the engine stops asking rules. Each that is left has failed.
	Deadline time.Time
	// DryRun keeps the engine from changing any state, and from reading the session's.
	DryRun bool
	// Journal takes the records. With SkipsPasses it gets no passes, since another scope counts the same calls.
	Journal     journal.Journal
	SkipsPasses bool
}

// Result is the decision on an event.
type Result struct {
	Answer event.Answer
	// Rulings has one for each gate.
	Rulings []Ruling
	Effects *effects.Effects
}

// Ruling is what one gate made of an event.
type Ruling struct {
	Gate     Gate
	Decision event.Decision
	// Skipped says why the gate wasn't asked.
	Skipped string
	// Fault is the gate's failure.
	Fault error

	objection *Objection
}

var errDeadline = errors.New("the event's time ran out before this gate was asked")

// Decide asks every gate about an event, and answers with the strictest decision. Unless it is a dry run, it then lets
// the observers act, and writes the journal.
func (e *Engine) Decide(ev event.Event) Result {
	f := e.factsOf(ev)
	result := Result{Rulings: make([]Ruling, len(e.Gates)), Effects: f.Effects}
	for i, g := range e.Gates {
		result.Rulings[i] = e.ask(g, f)
		if decision := result.Rulings[i].Decision; decision.Stricter(result.Answer.Decision) {
			result.Answer.Decision = decision
		}
	}
	if e.DryRun {
		return result
	}
	result.Answer.ToModel = observe(f, result)
	if f.Kind != event.BeforeTool {
		result.addOtherObjections()
	}
	result.Answer.ToUser = append(result.Answer.ToUser, tellFaults(f, result.Rulings)...)
	e.writeJournal(f, result)
	return result
}

// SessionMemory returns the state that a scope's gates keep for a session.
func (w World) SessionMemory(session string, scope project.Scope) state.Folder {
	return w.Project().Session(session).Sub(string(scope))
}

func (e *Engine) factsOf(ev event.Event) *Facts {
	f := &Facts{World: e.World, Policy: e.Policy, Gates: e.Gates, DryRun: e.DryRun, pauses: e.Pauses}
	if !e.DryRun {
		f.Memory = e.SessionMemory(ev.Session, e.Scope)
		f.journal = e.Journal
	}
	f.Start = recallStart(ev, f.Memory)
	if f.Start != nil {
		ev.Dir = f.Start.Dir
	} else if !filepath.IsAbs(ev.Dir) {
		ev.Dir = e.Repository.Root
	}
	f.Event = ev
	f.Turn = turn.Of(ev, f.Memory, e.Repository)
	f.Effects = effects.Of(ev.Call, effects.Setting{
		Dir:          ev.Dir,
		Repository:   e.Repository,
		ReadsByShell: ev.Host.ReadsByShell,
		Expand:       expanderOf(f),
	})
	return f
}

// expanderOf returns the first [Expander]'s answer for each command.
func expanderOf(f *Facts) func(*shell.Command) (shell.Expansion, bool) {
	var expanders []Expander
	for _, g := range f.Gates {
		if expander, ok := g.Rule.(Expander); ok {
			expanders = append(expanders, expander)
		}
	}
	return func(command *shell.Command) (shell.Expansion, bool) {
		for _, expander := range expanders {
			if expansion, ok := expander.Expand(f, command); ok {
				return expansion, true
			}
		}
		return shell.Expansion{}, false
	}
}

// ask returns one gate's ruling.
func (e *Engine) ask(g Gate, f *Facts) Ruling {
	r := Ruling{Gate: g}
	switch {
	case !slices.Contains(g.judges(), f.Kind):
		r.Skipped = "doesn't judge this event"
	case f.Unreadable == nil && !AppliesTo(g.Agents, f.Agent):
		r.Skipped = "doesn't apply to this agent"
	case f.IsPaused(event.Rule(g.Name)):
		r.Skipped = "paused"
	case f.Unreadable != nil:
		r.Fault = f.Unreadable
	case !e.Deadline.IsZero() && e.Clock().After(e.Deadline):
		r.Fault = errDeadline
	default:
		r.Fault = recovering(func() (err error) {
			r.objection, err = g.Rule.Judge(f)
			return err
		})
	}
	switch {
	case r.objection != nil:
		r.Fault = nil
		r.Decision = decisionOn(g, r.objection, f.Host)
	case r.Fault != nil && g.OnError == manifest.FailClosed && f.Kind == event.BeforeTool:
		r.Decision = event.Rule(g.Name).Decide(event.Block, couldNotJudge("call", r.Fault),
			"Try a shorter, simpler call, or ask the user to run `harness doctor`.")
	}
	return r
}

func couldNotJudge(what string, fault error) string {
	return fmt.Sprintf("the gate could not judge the %s (%v), and is set to on_error: block.", what, fault)
}

// decisionOn gives an objection the verdict of its gate's mode, and adds the gate's hint.
func decisionOn(g Gate, objection *Objection, host event.Abilities) event.Decision {
	verdict := event.Block
	switch g.Mode {
	case manifest.Warn:
		verdict = event.Warn
	case manifest.Ask:
		verdict = event.Ask
	default:
	}
	verdict = verdict.AtMost(objection.AtMost)
	instead := strings.TrimSpace(objection.Instead + " " + g.Hint)
	if verdict == event.Ask && host.CannotAsk {
		verdict = event.Block
		instead = strings.TrimSpace(instead + " It needs the user's yes, which this host can't ask for, so leave it to them.")
	}
	return event.Rule(g.Name).Part(objection.Part).Decide(verdict, objection.What, instead)
}

// recovering keeps one gate's failure, even a panic, from reaching the others.
func recovering(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return run()
}

// observe lets the observers act, and returns what they have the model told. A failure goes into the gate's ruling.
func observe(f *Facts, result Result) []string {
	outcome := &Outcome{Verdict: result.Answer.Decision.Verdict(), facts: f}
	for i := range result.Rulings {
		r := &result.Rulings[i]
		observer, ok := r.Gate.Rule.(Observer)
		if !ok || f.Unreadable != nil || !slices.Contains(observer.Observes(), f.Kind) {
			continue
		}
		outcome.Passed = r.Skipped == "" && r.Fault == nil && r.objection == nil
		r.Fault = cmp.Or(r.Fault, recovering(func() error { return observer.Observe(f, outcome) }))
	}
	outcome.storeStart()
	outcome.passOnUntold()
	return outcome.toModel
}

// addOtherObjections has all objections told at once. Those that are milder than the decision go to the user.
func (r *Result) addOtherObjections() {
	answer := &r.Answer
	for _, ruling := range r.Rulings {
		switch decision := ruling.Decision; {
		case decision == answer.Decision:
		case decision.Verdict() == answer.Decision.Verdict():
			answer.Others = append(answer.Others, decision)
		case decision.Verdict() == event.Warn:
			answer.ToUser = append(answer.ToUser, decision.Reason())
		}
	}
}
