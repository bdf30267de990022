// Package host holds everything that is particular to a coding agent: where its
// settings are, how it spells hooks, what it sends and which answers it obeys.
package host

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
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
	Layout() Layout
	// Load reads a settings file as the host would. If the host would ignore the
	// file it says why, and returns no document unless those are only warnings.
	Load(file string, content []byte) (*jsonedit.Document, finding.List)
	// Inspect returns why the host would skip or misread entries of a file that it loads.
	Inspect(file string, doc *jsonedit.Document) finding.List
	// Obstacles returns what keeps all hooks from running in the project at root,
	// apart from a file not loading.
	Obstacles(root string) finding.List
	// Entry spells a hook that has no script, and Hook reads it back, without a name.
	Entry(hook manifest.Hook) Entry
	Hook(entry Entry) manifest.Hook
	// Agents returns the types of subagent that can be launched in a project, each
	// with the project's file that defines it, if one does.
	Agents(root string) map[manifest.Agent]string
	// CheckHook returns why a hook of the manifest wouldn't fire.
	CheckHook(m *manifest.Manifest, hook *manifest.Hook) finding.List
}

// Layout is where a host keeps its hooks, and how it runs them.
type Layout struct {
	// Project and Local are settings files from a project's root, and User is an absolute path.
	Project, Local, User string
	// Agents is the folder in which a project defines its subagents.
	Agents string
	// Variable tells a hook the project's root.
	Variable string
	// Sets lists the other variables of any host's that its hooks get. * is a wildcard.
	Sets []string
	// PastesVariable says that it writes the variable's value, quoted, into a command that has it without braces.
	PastesVariable bool
	// RunsTwins says that it runs a command that is wired twice both times.
	RunsTwins bool
	// Wanders says that a hook may start in another folder than the project's root.
	Wanders bool
	// RootOnly says that it loads a project's file only from the folder in which it is started.
	RootOnly bool
	// MostRetries, if set, is how often in a row it lets a stop be refused.
	MostRetries int
	// Flat says that an event lists handlers and not groups, in a file with a version.
	Flat bool
	// WholeFolder says that it loads every JSON file beside Project and User.
	WholeFolder bool
	// Borrows lists the events for which it also runs Claude Code's project entries,
	// and BorrowsUser says that it runs the user's too.
	Borrows     []string
	BorrowsUser bool
	// Switches are more files of a project that can turn hooks off, and Signs show that a project uses the host.
	Switches, Signs []string
}

// Files returns all of a project's files that can wire hooks or turn them off.
func (l Layout) Files() []string {
	files := append([]string{l.Project}, l.Switches...)
	if l.Local != "" {
		files = append(files, l.Local)
	}
	return files
}

// Home returns the host's folder in the person's home.
func (l Layout) Home() string {
	return strings.TrimSuffix(filepath.Dir(l.User), string(filepath.Separator)+"hooks")
}

// Protocol is a host as the gate sees it.
type Protocol interface {
	// EventName returns the host's name for an event, which is empty if it has none.
	EventName(kind event.Kind) string
	// Decode reads a hook's input.
	Decode(kind event.Kind, input Input) (event.Event, error)
	Abilities() event.Abilities
	// Encode returns the output that the host obeys, which is empty for silence.
	Encode(kind event.Kind, answer event.Answer) []byte
	// Sample returns input such as the host sends on an event, with a tool that the matcher takes.
	Sample(entry Entry, root string) []jsonedit.Member
	// Misread says how the host would misread what a hook printed on an event, or returns "".
	Misread(event string, output []byte) string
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
func All() []Host {
	return []Host{claude{&claudeDialect}, codex{&codexDialect}, gemini{&geminiDialect}, copilot{&copilotDialect}, cursor{&cursorDialect}}
}

// Variables returns the names by which hosts tell a hook the project's root.
func Variables() (names []string) {
	for _, h := range All() {
		if name := h.Layout().Variable; name != "" {
			names = append(names, name)
		}
	}
	return names
}

// VariablePrefixes returns how the names of the hosts' own variables start.
func VariablePrefixes() (prefixes []string) {
	for _, h := range All() {
		prefixes = append(prefixes, strings.ToUpper(string(h.Name()))+"_")
	}
	return prefixes
}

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
		if h.EventName(kind) == name && name != "" {
			return kind, true
		}
	}
	return "", false
}
