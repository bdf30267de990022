package manifest

import "github.com/harness/harness/internal/finding"

// HostFeature is something that not every host can do.
type HostFeature string

// The features. Each completes the sentence "the host doesn't ...".
const (
	MarksSubagentCalls  HostFeature = "mark a subagent's calls"
	MarksSubagentStarts HostFeature = "mark a subagent's start"
	NamesMCPServers     HostFeature = "name an MCP tool's server"
	AddsToPrompts       HostFeature = "let a hook add to a prompt"
	MarksCompactions    HostFeature = "start a session anew after a compaction"
)

// HostNeed is a feature without which a gate doesn't work as it is written.
type HostNeed struct {
	Feature HostFeature
	// Place is the key that needs it.
	Place finding.Place
	// Otherwise completes the sentence "on a host without it, the gate ...", and Fix says what to do there.
	Otherwise, Fix string
	// IsMinor says that the gate still does its main job without it.
	IsMinor bool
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
