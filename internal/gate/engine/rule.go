// Package engine decides an event by a policy's gates. A gate's [Rule] only says what it objects to. The engine owns
// what is the same for all of them: whom a gate applies to, modes, pauses, hints, the deadline, failures and the
// journal. It knows no kind of gate by name.
//
// Start with [Engine.Decide]. The live gate, explain, test and replay all go through it, each with a [World] of its
// own.
package engine

import (
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/manifest"
)

// Gate is a gate of the policy, with its behaviour.
type Gate struct {
	*manifest.GateCommon
	// Branches, if there are any, are the only ones that it is for.
	Branches []manifest.Branch
	Rule     Rule
}

// Rule is the behaviour of one kind of gate. It judges tool calls, unless it is an [EventJudge].
type Rule interface {
	// Judge returns its objection to an event, or nil. An error without an objection is the gate's failure, which the
	// engine journals and handles by on_error.
	Judge(f *Facts) (*Objection, error)
}

// Objection is what a rule has against an event.
type Objection struct {
	// What is a sentence that starts in lower case, and Instead is the way forward, in whole sentences.
	What, Instead string
	// Generic is advice that would fit any call, such as to go on without it. Only a refusal gives it, after Instead, and
	// the gate's hint takes its place.
	Generic string
	// IsReport says that What is news each time, such as a command's output. As advice it is then told whole, and as often
	// as it comes up.
	IsReport bool
	// Part names one of the rule's [Divided.Parts].
	Part string
	// AtMost, if set, is the strictest verdict that it calls for.
	AtMost event.Verdict
	// About is the command that the journal names in place of the whole call. Without one, Detail may say what to name.
	About  *shell.Command
	Detail string
	// Place is given where Detail quotes a line of a file, and says where that line is.
	Place string
}

// NotAsked is the error of a rule that leaves an event unjudged for a good reason, which is no failure.
type NotAsked string

func (why NotAsked) Error() string { return string(why) }

// An EventJudge is a [Rule] that judges other events than the one before a tool call.
type EventJudge interface {
	Judges() []event.Kind
}

// An Observer is a [Rule] that acts once an event is decided, as by remembering it. It sees every agent's events, also
// while it is paused, but none of a dry run.
type Observer interface {
	Observes() []event.Kind
	Observe(f *Facts, outcome *Outcome) error
}

// A Grown is a [Rule] that needs events which the wiring of 0.1 lacks for it. It still works without them.
type Grown interface {
	AddedEvents() []event.Kind
}

// A Keeper is a [Rule] whose purpose is not to judge, but to save or to tell something. A notice of its failure names
// that duty.
type Keeper interface {
	// Duty completes the sentence "the gate could not ...".
	Duty(at event.Kind) string
}

// A Divided is a [Rule] whose parts can be cited and paused one by one, as in crew/max-total.
type Divided interface {
	Parts() []string
}

// An Expander is a [Rule] that knows what a command stands for. Every rule then sees that in the call's effects.
type Expander interface {
	Expand(f *Facts, command *shell.Command) (shell.Expansion, bool)
}

// A PastJudge is a [Rule] that may need more than a transcript holds to judge a past call.
type PastJudge interface {
	BlindSpot() BlindSpot
}

// BlindSpot is what a gate can't tell of a past call. The zero value is nothing.
type BlindSpot struct {
	// Needs completes the sentence "it needs ...".
	Needs string
	// IsWhole says that the gate isn't asked at all. Otherwise it judges what it can.
	IsWhole bool
}

// As returns a rule as one of the optional interfaces, looking into a [TurnEnd].
func As[T any](rule Rule) (T, bool) {
	if end, ok := rule.(TurnEnd); ok {
		if inner, ok := end.Rule.(T); ok {
			return inner, true
		}
	}
	found, ok := rule.(T)
	return found, ok
}

var toolCalls = []event.Kind{event.BeforeTool}

func (g Gate) judges() []event.Kind {
	if judge, ok := g.Rule.(EventJudge); ok {
		return judge.Judges()
	}
	return toolCalls
}

// Events returns the events that the gate needs.
func (g Gate) Events() []event.Kind {
	kinds := g.judges()
	if observer, ok := g.Rule.(Observer); ok {
		kinds = slices.Concat(kinds, observer.Observes())
	}
	// On some hosts, advice on a call can only come after it.
	if g.Mode == manifest.Advise && slices.Contains(g.judges(), event.BeforeTool) {
		kinds = append(slices.Clip(kinds), event.AfterTool)
	}
	return kinds
}

// BlindSpot returns what the gate can't tell of a past call.
func (g Gate) BlindSpot() BlindSpot {
	if judge, ok := As[PastJudge](g.Rule); ok {
		return judge.BlindSpot()
	}
	if kinds := g.judges(); len(kinds) > 0 && !slices.Contains(kinds, event.BeforeTool) {
		return BlindSpot{Needs: "a live session, since it judges no call beforehand", IsWhole: true}
	}
	return BlindSpot{}
}

// Rules returns all that the gate's refusals can cite.
func (g Gate) Rules() []event.Rule {
	whole := event.Rule(g.Name)
	rules := []event.Rule{whole}
	if divided, ok := As[Divided](g.Rule); ok {
		for _, part := range divided.Parts() {
			rules = append(rules, whole.Part(part))
		}
	}
	return rules
}

// Unreadable is the rule of a gate that this release can't enforce. It fails on every tool call.
type Unreadable struct{ Err error }

// Judge returns the error.
func (u Unreadable) Judge(*Facts) (*Objection, error) { return nil, u.Err }

// AppliesTo reports whether an agents list, in which empty means all, has the agent.
func AppliesTo(agents []manifest.Agent, agent event.Agent) bool {
	switch {
	case len(agents) == 0:
		return true
	case agent.Main():
		return slices.Contains(agents, manifest.MainAgent)
	}
	return slices.Contains(agents, manifest.AnySubagents) || slices.Contains(agents, manifest.Agent(agent.Type))
}
