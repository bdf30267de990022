package engine

import (
	"cmp"

	"github.com/harness/harness/internal/host/event"
)

// toldFolder, in a session's state, marks what the model has been told since it last lost its context.
const toldFolder = "told-model"

// IsNewsToAgent reports whether the acting agent is yet to hear a text, which it then counts as having heard. A
// subagent has a context of its own. Where nothing can be remembered, every text is news.
func (f *Facts) IsNewsToAgent(text string) bool {
	first, err := f.Memory.Sub(toldFolder).IsFirstTime(f.Session, f.Agent.ID+"\x00"+text)
	return first || err != nil
}

func (f *Facts) forgetWhatWasTold() {
	_ = f.Memory.Remove(toldFolder) // advice that stays marked is only not repeated
}

// giveAdvice tells the model each decision whose verdict is advise. That on a call which is refused waits for one that
// isn't.
func (v *evaluation) giveAdvice(outcome *Outcome) {
	f := v.facts
	if outcome.Verdict == event.Block {
		return
	}

	for i, r := range v.rulings {
		if r.Decision.Verdict() != event.Advise {
			continue
		}
		text := r.Decision.Reason()
		if !r.objection.IsReport && !f.IsNewsToAgent(text) {
			continue
		}

		tell := outcome.TellAgent
		// Text for the model at the end of a turn would start another.
		if f.Kind == event.Stop || f.Kind == event.AgentStop {
			tell = outcome.TellMainAgent
		}
		err := f.attempt(func() error { return tell(text) })
		v.change(func() { v.rulings[i].Fault = cmp.Or(r.Fault, err) })
	}
}
