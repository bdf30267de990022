// Package gate answers a host's events. [Answer] is the whole path of one: from the host's JSON to an event, through
// the engine and the rules, and back. [Trial] sends a made-up call down the same path.
//
// The gate runs before every tool call, so it reads only the snapshot, prints nothing for people, and does no work for
// a gate that a call doesn't concern.
package gate

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/rules"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/manifest"
)

const (
	maxInput = 64 << 20
	// answerMargin is how long before the host's timeout the engine stops asking rules.
	answerMargin = 5 * time.Second
)

// Answer reads one event of a host from input, judges it by a site's policy for the project at root, and returns the
// output for that host. A host or an event that this release doesn't know gets silence.
func Answer(root string, site project.Site, hostName manifest.Host, eventName string, input io.Reader) []byte {
	wired, ok := hosts.Named(hostName)
	if !ok {
		return nil
	}
	kind, ok := wired.KindOf(eventName)
	if !ok {
		return nil
	}
	sender, ev := readEvent(wired, kind, input)
	// A host that also runs another's entries is heard through its own, if it has one.
	heardElsewhere := sender.Name() != wired.Name() && host.Target{Host: sender, Site: site}.RunsGate(kind)
	switch {
	case ev.Kind == "" || heardElsewhere:
		return sender.Encode(kind, event.Answer{})
	case ev.Probe:
		return jsonedit.Marshal(event.Health{Version: release.Version, Faults: policy.Load(site).Faults})
	}
	return sender.Encode(kind, decide(engine.Live(root), site, ev))
}

// readEvent returns the host that sent an entry's input, and what that says.
func readEvent(wired host.Host, kind event.Kind, input io.Reader) (host.Host, event.Event) {
	fields, err := readFields(input)
	sender := hosts.Sender(wired, fields)
	ev := event.Event{Kind: kind}
	if err == nil {
		ev, err = sender.Read(kind, fields)
	}
	if err != nil {
		ev.Unreadable = fmt.Errorf("the host's input can't be read: %w", err)
	}
	ev.HostName = string(sender.Name())
	ev.Host = sender.Abilities()
	ev.Probe = fields[host.ProbeKey].Bool()
	return sender, ev
}

func readFields(input io.Reader) (host.Input, error) {
	text, err := io.ReadAll(io.LimitReader(input, maxInput+1))
	if len(text) > maxInput {
		return nil, errors.New("it is larger than 64 MiB")
	}
	if err != nil {
		return nil, err
	}
	return jsonedit.Fields(text)
}

// decide gives a live event to the engine, with the policy of its session.
func decide(world engine.World, site project.Site, ev event.Event) event.Answer {
	ev.Time = world.Clock()
	p := policy.ForSession(site, world.SessionMemory(ev.Session, site.Scope), rules.GuardsItself)
	gates := rules.Arm(p, nil)
	if len(gates)+len(p.Faults) == 0 {
		return event.Answer{}
	}
	store := world.Project()
	if ev.Kind == event.SessionStart && p.IsCurrent() {
		_ = p.KeepAsLastGood(site) // it is only a fallback
		store.PruneSessions(ev.Time)
	}
	e := engine.Engine{
		World:       world,
		Policy:      p,
		Gates:       gates,
		Scope:       site.Scope,
		Pauses:      store.Pauses(ev.Time),
		Deadline:    ev.Time.Add(host.GateTimeout(ev.Kind) - answerMargin),
		Journal:     journal.Of(store),
		SkipsPasses: !countsPasses(world.Repository.Root, site.Scope),
	}
	return e.Decide(ev).Answer
}

// countsPasses picks one of the scopes that judge a call in the project at root, so that the call is counted once.
func countsPasses(root string, scope project.Scope) bool {
	if scope == project.Shared {
		return true
	}
	for _, site := range project.Applied(root) {
		if site.Has(site.Launcher()) {
			return site.Scope == scope
		}
	}
	return true
}
