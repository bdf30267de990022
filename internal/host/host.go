// Package host holds everything that is particular to a coding agent: where its
// settings are, how it spells hooks, what it sends and which answers it obeys.
package host

import (
	"encoding/json"
	"time"

	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/manifest"
)

// MaxSettings is the largest settings file that harness reads, in bytes.
const MaxSettings = 16 << 20

// GateTimeout returns how long a host waits for the gate. It is fixed, so that a
// change of policy doesn't change an entry.
func GateTimeout(kind event.Kind) time.Duration {
	if kind == event.Stop || kind == event.AgentStop {
		return 900 * time.Second
	}
	return 60 * time.Second
}

// Host is the adapter for one coding agent.
type Host interface {
	Name() manifest.Host
	// Title is the product's name, for messages.
	Title() string
	Settings
	Protocol
}

// Settings is a host as apply and doctor see it.
type Settings interface {
	// File is the project's settings file, from the project's root.
	File() string
	// UserFile is the absolute path of the person's own settings file.
	UserFile() string
	// HookFiles are all of a project's files that can wire hooks or turn them off.
	HookFiles() []string
	// Load reads a settings file as the host would. If the host would ignore the
	// file it says why, and returns no document unless those are only warnings.
	Load(file string, content []byte) (*jsonedit.Document, finding.List)
	// Obstacles returns what keeps the project's hooks from running for a session
	// started in dir, apart from the project's own file not loading.
	Obstacles(root, dir string) finding.List
	// GateEntry returns the entry that runs the launcher on an event.
	GateEntry(kind event.Kind) Entry
	// HookEntry returns the entry for one of the user's hooks.
	HookEntry(hook *manifest.Hook) Entry
	// AgentFolder is where a project defines its subagents, from its root.
	AgentFolder() string
	// Agents returns the types of subagent that can be launched in a project.
	Agents(root string) []manifest.Agent
	// CheckHook returns why a hook of the manifest wouldn't fire.
	CheckHook(m *manifest.Manifest, hook *manifest.Hook) finding.List
}

// Protocol is a host as the gate sees it.
type Protocol interface {
	// EventName returns the host's name for an event.
	EventName(kind event.Kind) string
	// Decode reads a hook's input.
	Decode(kind event.Kind, input []byte) (event.Event, error)
	// Encode returns the output that the host obeys, which is empty for silence.
	Encode(kind event.Kind, answer event.Answer) []byte
	// Probe returns the variables and the input with which the host would run an
	// entry, for an event that the gate takes as a probe.
	Probe(kind event.Kind, root string) (env []string, input []byte)
	// Usage adds what each of a session's messages cost, by message id.
	Usage(transcript string, since time.Time, messages map[string]event.Tokens) error
}

// Entry is one handler of an event.
type Entry struct {
	Event   string          `json:"event"`
	Matcher string          `json:"matcher,omitempty"`
	Handler json.RawMessage `json:"handler"`
}

// All returns every adapter.
func All() []Host { return []Host{claude{}} }

// Named returns the adapter with that name.
func Named(name manifest.Host) (Host, bool) {
	for _, h := range All() {
		if h.Name() == name {
			return h, true
		}
	}
	return nil, false
}

// Listed returns the adapters of a manifest's hosts.
func Listed(m *manifest.Manifest) []Host {
	var hosts []Host
	for _, name := range m.Hosts {
		if h, ok := Named(name); ok {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// KindOf returns the event that a host means by a name.
func KindOf(h Host, name string) (event.Kind, bool) {
	for _, kind := range event.Kinds {
		if h.EventName(kind) == name {
			return kind, true
		}
	}
	return "", false
}
