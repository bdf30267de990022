package gate

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/state"
	"github.com/harness/harness/manifest"
)

const maxInput = 64 << 20

// Answer reads one event of a host from input, and returns the output for that
// host. A host or an event that this release doesn't know gets silence.
func Answer(root string, hostName manifest.Host, eventName string, input io.Reader) []byte {
	h, ok := host.Named(hostName)
	if !ok {
		return nil
	}
	kind, ok := host.KindOf(h, eventName)
	if !ok {
		return nil
	}
	c, store := readCall(h, kind, input, root), state.Project(root)
	p := loadPolicy(root, store)
	if c.Probe {
		return jsonedit.Marshal(event.Health{Version: release.Version, Faults: p.faults})
	}
	if kind == event.SessionStart && p.content != nil {
		_ = store.Save(lastGood, p.content) // it is only a fallback
		store.PruneSessions(time.Now())
	}
	answer := event.Answer{Decision: decide(p.gates, c)}
	for _, fault := range p.faults {
		// Where nothing can be remembered, the start of a session is the one time to tell.
		if first, err := store.Session(c.Session).Claim("told-" + state.Key(fault)); first || err != nil && kind == event.SessionStart {
			answer.ToUser = append(answer.ToUser, "harness: "+fault+". Run `harness doctor`.")
		}
	}
	return h.Encode(kind, answer)
}

func readCall(h host.Host, kind event.Kind, input io.Reader, root string) *call {
	c := &call{Event: event.Event{Kind: kind}, root: root}
	content, err := io.ReadAll(io.LimitReader(input, maxInput+1))
	if len(content) > maxInput {
		err = errors.New("it is larger than 64 MiB")
	}
	if err == nil {
		c.Event, err = h.Decode(kind, content)
	}
	if err != nil {
		c.garbled = fmt.Errorf("the host's input can't be read: %w", err)
	}
	if !filepath.IsAbs(c.Dir) {
		c.Dir = root
	}
	return c
}
