// Package subagents counts a session's subagents, from events that may come out of order or not at all.
package subagents

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
)

// reservationLife is how long a request holds its slot. No event follows one that another hook or a person refused.
const reservationLife = time.Minute

// Ledger is one count, opened for one event. Its methods take in that event.
type Ledger struct {
	// Reserved are the requests that haven't started yet.
	Reserved []reservation `json:"reserved"`
	// Started holds the id of every agent that has counted.
	Started []string `json:"started"`
	// Running maps an agent's id to the call that launched it, where that is known.
	Running map[string]string `json:"running"`

	event event.Event
}

type reservation struct {
	Call string    `json:"call"`
	Type string    `json:"type"`
	At   time.Time `json:"at"`
}

// Change lets change edit a ledger in a session's state, under its lock. It does so even where it returns an error:
// without the lock parallel launches may share a slot, and a ledger that can't be read starts afresh.
func Change(session state.Folder, name string, patience time.Duration, ev event.Event, change func(*Ledger)) error {
	unlock, lockErr := session.Lock(name, patience)
	if lockErr == nil {
		defer unlock()
	}
	l, readErr := state.Load[Ledger](session, name)
	if l.Running == nil {
		l.Running = map[string]string{}
	}
	l.event = ev
	l.Reserved = slices.DeleteFunc(l.Reserved, func(r reservation) bool { return ev.Time.Sub(r.At) >= reservationLife })
	change(&l)
	return errors.Join(lockErr, readErr, session.Save(name, jsonedit.Marshal(l)))
}

// Total returns how many agents have started, or are about to.
func (l *Ledger) Total() int { return len(l.Started) + len(l.Reserved) }

// Concurrent returns how many agents run, or are about to.
func (l *Ledger) Concurrent() int { return len(l.Running) + len(l.Reserved) }

// callID names the event's launch. Where the host gives calls no id, each event has its own.
func (l *Ledger) callID() string {
	return cmp.Or(l.event.Call.ID, fmt.Sprint(os.Getpid(), "-", l.event.Time.UnixNano()))
}

func (l *Ledger) isOfCall(r reservation) bool { return r.Call == l.callID() }

// Reserve holds a slot for a launch, unless it has one.
func (l *Ledger) Reserve() {
	if !slices.ContainsFunc(l.Reserved, l.isOfCall) {
		l.Reserved = append(l.Reserved, reservation{l.callID(), l.event.Call.AgentType, l.event.Time})
	}
}

// Release frees what a launch holds.
func (l *Ledger) Release() {
	l.take(l.isOfCall)
	maps.DeleteFunc(l.Running, func(_, launcher string) bool { return launcher == l.callID() })
}

// take removes the newest reservation that matches, so that an older one that will never start expires on time.
func (l *Ledger) take(matches func(reservation) bool) (reservation, bool) {
	for i, r := range slices.Backward(l.Reserved) {
		if matches(r) {
			l.Reserved = slices.Delete(l.Reserved, i, i+1)
			return r, true
		}
	}
	return reservation{}, false
}

// Start counts an agent, and reports whether it counted one that no call had asked for. The event doesn't name its
// request, so any of its type stands for it. An agent that is started again takes a slot, and no more of the total.
func (l *Ledger) Start(unrequestedToo bool) bool {
	agent := l.event.Agent
	if agent.ID == "" {
		return false
	}

	if slices.Contains(l.Started, agent.ID) {
		if _, runs := l.Running[agent.ID]; !runs {
			l.Running[agent.ID] = ""
		}
		return false
	}

	request, requested := l.take(func(r reservation) bool { return r.Type == agent.Type })
	counts := requested || (unrequestedToo && agent.Type != "")
	if counts {
		l.Started = append(l.Started, agent.ID)
		l.Running[agent.ID] = request.Call
	}
	return counts && !requested
}

// Launched takes in the end of a launch, which may come before its agent's start.
func (l *Ledger) Launched() {
	result := l.event.Result
	switch {
	case l.event.Host.HidesSubagents:
		l.takeOwnOrLike()
		l.Started = append(l.Started, l.callID())
	case result.Agent == "" && result.Detached:
	case result.Agent == "":
		if request, ok := l.take(l.isOfCall); ok {
			l.Started = append(l.Started, request.Call)
		}
	case !slices.Contains(l.Started, result.Agent):
		l.takeOwnOrLike()
		l.Started = append(l.Started, result.Agent)
		l.Running[result.Agent] = l.callID()
	}
	if !result.Detached {
		delete(l.Running, result.Agent)
	}
}

// takeOwnOrLike removes the launch's reservation. That may have run out, and the call may have no id, so one of the
// same type will do.
func (l *Ledger) takeOwnOrLike() {
	if _, ok := l.take(l.isOfCall); !ok {
		l.take(func(r reservation) bool { return r.Type == l.event.Call.AgentType })
	}
}

// Stop frees the slot of the agent that ends.
func (l *Ledger) Stop() { delete(l.Running, l.event.Agent.ID) }

// Halt frees one slot. The call names its agent in a way that no event has shown.
func (l *Ledger) Halt() {
	if ids := slices.Sorted(maps.Keys(l.Running)); len(ids) > 0 {
		delete(l.Running, ids[0])
	}
}

// KeepRunning forgets the other agents, whose end was missed.
func (l *Ledger) KeepRunning(ids []string) {
	maps.DeleteFunc(l.Running, func(id, _ string) bool { return !slices.Contains(ids, id) })
}

// Resume keeps only the total, for a session that goes on in a new process.
func (l *Ledger) Resume() {
	clear(l.Running)
	l.Reserved = nil
}
