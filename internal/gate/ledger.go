package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// reservationLife is how long a request holds its slot. No event follows one
// that another hook or a person refused.
const reservationLife = time.Minute

// ledger is one gate's count of a session's subagents.
type ledger struct {
	// Reserved are the requests that haven't started yet.
	Reserved []reservation `json:"reserved"`
	// Started holds the id of every agent that has counted.
	Started []string `json:"started"`
	// Running maps an agent's id to the call that launched it, where that is known.
	Running map[string]string `json:"running"`
}

type reservation struct {
	Call string    `json:"call"`
	Type string    `json:"type"`
	At   time.Time `json:"at"`
}

// changeLedger lets change edit a gate's ledger under its lock. A damaged one starts afresh.
func changeLedger(c *call, gate manifest.Name, change func(*ledger)) error {
	name := "subagents-" + state.Key(string(gate))
	unlock, err := c.session.Lock(name, 20*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	var l ledger
	if json.Unmarshal(c.session.Read(name), &l) != nil || l.Running == nil {
		l = ledger{Running: map[string]string{}}
	}
	l.Reserved = slices.DeleteFunc(l.Reserved, func(r reservation) bool { return c.now.Sub(r.At) >= reservationLife })
	change(&l)
	return c.session.Save(name, jsonedit.Marshal(l))
}

// reserve holds a slot for a request, unless it has one.
func (l *ledger) reserve(c *call) {
	if !slices.ContainsFunc(l.Reserved, func(r reservation) bool { return r.Call == c.launchID() }) {
		l.Reserved = append(l.Reserved, reservation{c.launchID(), c.Call.AgentType, c.now})
	}
}

// release frees what a call holds.
func (l *ledger) release(call string) {
	l.take(func(r reservation) bool { return r.Call == call })
	maps.DeleteFunc(l.Running, func(_, launcher string) bool { return call != "" && launcher == call })
}

// take removes the newest reservation that matches, so that an older one that
// will never start expires on time.
func (l *ledger) take(matches func(reservation) bool) (reservation, bool) {
	for i, r := range slices.Backward(l.Reserved) {
		if matches(r) {
			l.Reserved = slices.Delete(l.Reserved, i, i+1)
			return r, true
		}
	}
	return reservation{}, false
}

// start counts an agent. The event doesn't name its request, so any of its type
// stands for it. One that is started again takes a slot, and no more of the total.
func (l *ledger) start(agent event.Agent, unrequestedToo bool) {
	if agent.ID == "" {
		return
	}
	if slices.Contains(l.Started, agent.ID) {
		if _, runs := l.Running[agent.ID]; !runs {
			l.Running[agent.ID] = ""
		}
		return
	}
	if r, ok := l.take(func(r reservation) bool { return r.Type == agent.Type }); ok || unrequestedToo && agent.Type != "" {
		l.Started, l.Running[agent.ID] = append(l.Started, agent.ID), r.Call
	}
}

// launched notes a call's end, which may come before its agent's start.
func (l *ledger) launched(c *call) {
	id := c.Result.Agent
	own := func(r reservation) bool { return r.Call == c.launchID() }
	switch {
	case c.Host.HidesSubagents:
		// Its reservation may have run out, and the call may have no id.
		if _, ok := l.take(own); !ok {
			l.take(func(r reservation) bool { return r.Type == c.Call.AgentType })
		}
		l.Started = append(l.Started, c.launchID())
	case id == "" && c.Result.Detached:
	case id == "":
		if r, ok := l.take(own); ok {
			l.Started = append(l.Started, r.Call)
		}
	case !slices.Contains(l.Started, id):
		if _, ok := l.take(own); !ok {
			l.take(func(r reservation) bool { return r.Type == c.Call.AgentType })
		}
		l.Started, l.Running[id] = append(l.Started, id), c.launchID()
	}
	if !c.Result.Detached {
		delete(l.Running, id)
	}
}

// halt frees one slot. The call names its agent in a way that no event has shown.
func (l *ledger) halt() {
	if ids := slices.Sorted(maps.Keys(l.Running)); len(ids) > 0 {
		delete(l.Running, ids[0])
	}
}

// keepRunning forgets agents whose end was missed.
func (l *ledger) keepRunning(ids []string) {
	maps.DeleteFunc(l.Running, func(id, _ string) bool { return !slices.Contains(ids, id) })
}

// launchID names a launch in the ledger. Where the host gives calls no id, each event has its own.
func (c *call) launchID() string {
	return cmp.Or(c.Call.ID, fmt.Sprint(os.Getpid(), "-", c.now.UnixNano()))
}
