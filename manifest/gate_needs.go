package manifest

import "github.com/harness/harness/internal/finding"

// HostFeature is something that not every host can do.
type HostFeature string

// The features: a host's events tell a subagent's tool calls from the main agent's, and show when a subagent starts.
const (
	MarksSubagentCalls  HostFeature = "mark a subagent's calls"
	MarksSubagentStarts HostFeature = "mark a subagent's start"
)

// HostNeed is a feature without which a gate doesn't work as it is written.
type HostNeed struct {
	Feature HostFeature
	// Place is the key that needs it.
	Place finding.Place
	// Otherwise completes the sentence "on a host without it, the gate ...", and Fix says what to do there.
	Otherwise, Fix string
}

// A hostDependent is a kind that needs more of a host than every gate does.
type hostDependent interface {
	hostNeeds(m *Manifest) []HostNeed
}

// HostNeeds returns what the keys of a gate's own kind need of a host.
func (m *Manifest) HostNeeds(g Gate) []HostNeed {
	if dependent, ok := g.(hostDependent); ok {
		return dependent.hostNeeds(m)
	}
	return nil
}
