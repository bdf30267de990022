package gate

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

const (
	maxInput     = 64 << 20
	noRepository = "workflows and gates at the end of a turn aren't enforced, since the project is not in a git repository"
)

// Answer reads one event of a host from input, judges it by a site's policy for
// the project at root, and returns the output for that host. A host or an event
// that this release doesn't know gets silence.
func Answer(root string, site project.Site, hostName manifest.Host, eventName string, input io.Reader) []byte {
	wired, ok := hosts.Named(hostName)
	if !ok {
		return nil
	}
	kind, ok := wired.KindOf(eventName)
	if !ok {
		return nil
	}
	h, ev, garbled := readEvent(wired, kind, input)
	// A host that also runs another's entries is heard through its own, if it has one.
	if ev.Kind == "" || h.Name() != hostName && (host.Target{Host: h, Site: site}).RunsGate(kind) {
		return h.Encode(kind, event.Answer{})
	}
	c := newCall(root, site, ev)
	if c.garbled = garbled; c.Probe {
		return jsonedit.Marshal(event.Health{Version: release.Version, Faults: loadPolicy(site).faults})
	}
	p := c.sessionPolicy()
	if len(p.gates)+len(p.faults) == 0 {
		return h.Encode(kind, event.Answer{})
	}
	if kind == event.SessionStart && p.content != nil {
		_ = site.Store().Save(lastGood, p.content) // it is only a fallback
		c.store.PruneSessions(c.now)
	}
	c.recall()
	decision, rulings := decide(p, c)
	c.keep(decision.Verdict())
	c.catchUp()
	answer := event.Answer{Decision: decision, ToModel: c.toModel}
	for _, r := range rulings {
		if kind != event.BeforeTool && r.decision != decision && r.decision.Verdict() == decision.Verdict() {
			answer.Others = append(answer.Others, r.decision)
		} else if kind != event.BeforeTool && r.decision != decision && r.decision.Verdict() == event.Warn {
			answer.ToUser = append(answer.ToUser, r.decision.Reason())
		}
		if errors.Is(r.fault, content.ErrNoRepository) && !slices.Contains(p.faults, noRepository) {
			p.faults = append(p.faults, noRepository)
		}
	}
	for _, fault := range p.faults {
		// Where nothing can be remembered, the start of a session is the one time to tell.
		if first, err := c.session.Claim("told-" + state.Key(fault)); first || err != nil && kind == event.SessionStart {
			answer.ToUser = append(answer.ToUser, "harness: "+fault+". Run `harness doctor`.")
			_ = journal.Of(c.store).Append(journal.Record{Time: c.now, Kind: journal.Notice, Event: kind, Detail: fault})
		}
	}
	c.record(h.Name(), answer, rulings)
	return h.Encode(kind, answer)
}

// readEvent returns the host that sent an entry's input, and what it says.
func readEvent(wired host.Host, kind event.Kind, input io.Reader) (host.Host, event.Event, error) {
	ev := event.Event{Kind: kind}
	text, err := io.ReadAll(io.LimitReader(input, maxInput+1))
	if len(text) > maxInput {
		err = errors.New("it is larger than 64 MiB")
	}
	var fields host.Input
	if err == nil {
		fields, err = jsonedit.Fields(text)
	}
	h := hosts.Sender(wired, fields)
	if err == nil {
		ev, err = h.Read(kind, fields)
	}
	if ev.Host, ev.Probe = h.Abilities(), fields[host.ProbeKey].Bool(); err != nil {
		err = fmt.Errorf("the host's input can't be read: %w", err)
	}
	return h, ev, err
}

// record writes the event to the journal. A journal that can't be written stops nothing.
func (c *call) record(hostName manifest.Host, answer event.Answer, rulings []ruling) {
	log := journal.Of(c.store)
	if first, _ := c.store.Session(c.Session).Claim(seen); first {
		session := journal.Record{Time: c.now, Kind: journal.Session, Host: hostName}
		if filepath.IsAbs(c.Transcript) && len(c.Transcript) < 4096 {
			session.Transcript = c.Transcript
		}
		_ = log.Append(session)
	}
	for _, r := range rulings {
		if r.fault != nil && r.decision.Verdict() == event.Allow {
			_ = log.Append(journal.Record{Time: c.now, Kind: journal.Fault, Event: c.Kind, Rule: event.Rule(r.gate.Name), Detail: r.fault.Error()})
		}
	}
	micros := time.Since(c.now).Microseconds()
	if answer.Decision.Verdict() != event.Allow {
		for _, decision := range append([]event.Decision{answer.Decision}, answer.Others...) {
			_ = log.Append(journal.Record{
				Time: c.now, Kind: journal.Decision, Event: c.Kind, Verdict: decision.Verdict(), Rule: decision.Rule(),
				Agent: c.Agent.Type, Detail: c.subject(decision), Micros: micros,
			})
			micros = 0
		}
	} else if c.Kind == event.BeforeTool && c.countsPasses() {
		_ = log.Append(journal.Record{Time: c.now, Kind: journal.Pass, Micros: micros})
	}
}

// countsPasses picks one of the scopes that judge a call, so that it is counted once.
func (c *call) countsPasses() bool {
	if c.site.Scope == project.Shared {
		return true
	}
	sites := project.Applied(c.root)
	at := slices.IndexFunc(sites, func(s project.Site) bool { return s.Has(s.Launcher()) })
	return at < 0 || sites[at].Scope == c.site.Scope
}

// subject returns what a decision was about.
func (c *call) subject(decision event.Decision) string {
	switch {
	case c.garbled != nil:
		return c.garbled.Error()
	case c.detail[decision.Rule()] != "":
		return c.detail[decision.Rule()]
	case c.Call.Tool == "":
		return decision.What()
	case c.Call.Action == event.Run:
		return c.Call.Command
	case c.Call.Action == event.Launch:
		return c.Call.HostTool + " " + c.Call.AgentType + " " + c.Call.Model
	case len(c.Call.Paths) > 0:
		return c.Call.HostTool + " " + c.shown(c.Call.Paths[0])
	}
	return c.Call.Tool
}
