package subagents_test

import (
	"strings"
	"testing"
	"time"

	"github.com/harness/harness/internal/gate/subagents"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/store/state"
)

// replay gives a new ledger some events, such as "reserve call-1, start a", and returns its counts after the last.
func replay(t *testing.T, events string) (total, concurrent int) {
	t.Helper()
	session := state.Folder(t.TempDir())
	now := time.Now()

	for step := range strings.SplitSeq(events, ", ") {
		words := append(strings.Fields(step), "", "")
		verb, id, launched := words[0], words[1], words[2]
		if verb == "wait" {
			now = now.Add(time.Minute)
		}

		ev := event.Event{Time: now}
		ev.Call = event.Call{ID: id, AgentType: "coder"}
		ev.Agent.ID, ev.Agent.Type = id, "coder"
		ev.Result = event.Result{Agent: launched, Detached: verb == "detach"}

		err := subagents.Change(session, "ledger", time.Minute, ev, func(l *subagents.Ledger) {
			map[string]func(){
				"reserve": l.Reserve, "release": l.Release, "return": l.Launched, "detach": l.Launched,
				"start": func() { l.Start(false) }, "stop": l.Stop, "halt": l.Halt, "resume": l.Resume,
				"keep": func() { l.KeepRunning([]string{id}) }, "wait": func() {},
			}[verb]()
			total, concurrent = l.Total(), l.Concurrent()
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return total, concurrent
}

func TestCounts(t *testing.T) {
	const twoRunning = "reserve 1, reserve 2, start a, start b"
	for _, c := range []struct {
		name, events      string
		total, concurrent int
	}{
		{"one request, seen twice", "reserve 1, reserve 1", 1, 1},
		{"a launch that failed", "reserve 1, release 1", 0, 0},
		{"a request that never starts", "reserve 1, wait", 0, 0},
		{"an agent that runs for long", "reserve 1, start a, wait", 1, 1},
		{"a whole run", "reserve 1, start a, stop a, return 1 a", 1, 0},
		{"a run whose start and stop were missed", "reserve 1, return 1 a", 1, 0},
		{"a launch that returns before its agent starts", "reserve 1, detach 1 a, start a", 1, 1},
		{"an agent that is started again", "reserve 1, start a, stop a, start a", 1, 1},
		{"an agent that no call asked for", "start a", 0, 0},
		{"a halt", twoRunning + ", halt", 2, 1},
		{"a missed stop", twoRunning + ", keep b", 2, 1},
		{"a resumed session", twoRunning + ", reserve 3, resume", 2, 0},
	} {
		if total, concurrent := replay(t, c.events); total != c.total || concurrent != c.concurrent {
			t.Errorf("%s: got %d in all and %d at once, want %d and %d", c.name, total, concurrent, c.total, c.concurrent)
		}
	}
}
