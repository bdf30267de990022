package engine

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/harness/harness/internal/host/event"
)

// hearing is one event on its way through the gates. It can be concluded at any moment, from another goroutine, with
// what it has reached by then.
type hearing struct {
	engine    *Engine
	facts     *Facts
	concluded sync.Once
	watchdog  *time.Timer

	mutex sync.Mutex
	// rulings are those of the gates that have been asked. The first observed of them have also had their turn to observe.
	rulings         []Ruling
	observed        int
	toModel, toUser []string
}

// run asks the gates, and then lets the observers act.
func (h *hearing) run() error {
	f := h.facts
	h.change(func() { h.rulings = make([]Ruling, 0, len(f.Gates)) })
	for _, g := range f.Gates {
		ruling := h.engine.ask(g, f, nil)
		h.change(func() { h.rulings = append(h.rulings, ruling) })
	}
	if f.DryRun {
		return nil
	}
	if f.Compacted {
		f.forgetWhatWasTold()
	}
	outcome := &Outcome{Verdict: strictest(h.rulings).Verdict(), facts: f}
	for i, r := range h.rulings {
		if !h.observes(r.Gate) {
			continue
		}
		outcome.Passed = r.Skipped == "" && r.Fault == nil && r.objection == nil
		err := f.attempt(func() error { return r.Gate.Rule.(Observer).Observe(f, outcome) })
		if outcome.start != nil && outcome.keeper == nil {
			outcome.keeper = &h.rulings[i]
		}
		h.change(func() {
			h.rulings[i].Fault = cmp.Or(r.Fault, err, f.startErr)
			h.observed = i + 1
		})
	}
	h.giveAdvice(outcome)
	err := f.attempt(outcome.storeStart)
	outcome.passOnUntold()
	h.change(func() {
		if keeper := outcome.keeper; keeper != nil {
			keeper.Fault = cmp.Or(keeper.Fault, err)
		}
		h.toModel = outcome.toModel
		h.toUser = outcome.toUser
	})
	return nil
}

// TimeAfterJob is what [Facts.TakeTime] leaves for the rest of an event.
const TimeAfterJob = 5 * time.Second

// takeTime is [Facts.TakeTime]. The gates that are left keep the time that they had.
func (h *hearing) takeTime(wanted time.Duration) time.Duration {
	e := h.engine
	if e.LastDeadline.IsZero() {
		return wanted
	}
	granted := min(wanted, e.LastDeadline.Sub(e.Clock())-TimeAfterJob)
	delay := min(max(granted, 0), e.LastDeadline.Sub(e.Deadline))
	e.Deadline = e.Deadline.Add(delay)
	e.StopWaitingAt(e.Repository.Git.Deadline.Add(delay))
	if h.watchdog != nil {
		h.watchdog.Reset(time.Until(e.Deadline))
	}
	return granted
}

func (h *hearing) change(edit func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	edit()
}

func (h *hearing) observes(g Gate) bool {
	observer, ok := g.Rule.(Observer)
	return ok && h.facts.Unreadable == nil && slices.Contains(observer.Observes(), h.facts.Kind)
}

func strictest(rulings []Ruling) event.Decision {
	var decision event.Decision
	for _, r := range rulings {
		if r.Decision.Stricter(decision) {
			decision = r.Decision
		}
	}
	return decision
}

// conclude returns the result, tells the user of failures, and writes the journal. With a failure, the hearing was cut
// short, and each gate that hadn't finished has failed by that.
func (h *hearing) conclude(failure error) Result {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	f := h.facts
	result := Result{Rulings: h.rulings, Effects: f.Effects, facts: f}
	if failure != nil {
		result.Rulings = h.cutShort(failure)
	}
	result.Answer = event.Answer{Decision: strictest(result.Rulings), ToModel: h.toModel, ToUser: h.toUser}
	if f.DryRun {
		return result
	}
	if f.Kind != event.BeforeTool {
		result.addOtherObjections()
	}
	// The decision stands, even if it can't be told or recorded.
	if err := Recovering(func() error {
		result.Answer.ToUser = append(result.Answer.ToUser, tellFaults(f, result.Rulings)...)
		h.engine.writeJournal(f, result)
		// This reads the call's effects, which a rule that was cut short may still be working out.
		if failure == nil {
			recordSequels(f, result)
		}
		return nil
	}); err != nil {
		result.Answer.ToUser = append(result.Answer.ToUser, Notice("the journal wasn't written: "+causeOf(err)))
	}
	return result
}

func (h *hearing) cutShort(failure error) []Ruling {
	rulings := slices.Clone(h.rulings)
	for _, g := range h.facts.Gates[len(rulings):] {
		rulings = append(rulings, h.engine.ask(g, h.facts, failure))
	}
	for i := h.observed; i < len(rulings); i++ {
		if h.observes(rulings[i].Gate) {
			rulings[i].Fault = cmp.Or(rulings[i].Fault, failure)
		}
	}
	return rulings
}
