// Package event is what passes between a host and the gates, in terms that
// belong to no host: an [Event] in, an [Answer] out.
package event

// Kind is a point in a session at which hosts run hooks.
type Kind string

// The kinds that gates use.
const (
	SessionStart Kind = "session-start"
	BeforeTool   Kind = "before-tool"
)

// Kinds lists every kind, in the order in which they are wired.
var Kinds = []Kind{SessionStart, BeforeTool}

// Event is one run of the gate.
type Event struct {
	Kind    Kind
	Session string
	// Dir is the agent's working directory.
	Dir string
	// Agent is the subagent that acts, or the zero value for the main agent.
	Agent Agent
	Call  Call
	// Probe marks doctor's event, which is answered with a [Health] and changes no state.
	Probe bool
}

// Agent is a subagent.
type Agent struct {
	ID, Type string
}

// Main reports whether the main agent acts. Only an id marks a subagent: a main
// agent that was started under a definition has a type too.
func (a Agent) Main() bool { return a.ID == "" }

// Action is what a tool call does.
type Action string

// The actions that gates tell apart. Any other call has the zero value.
const (
	Run Action = "run"
)

// Call is a tool call.
type Call struct {
	// Tool is the tool's name on the host.
	Tool   string
	Action Action
	// Command is the shell line of a Run.
	Command string
}

// Health is the gate's answer to a probe.
type Health struct {
	Version string `json:"harness_gate"`
	// Faults say what of the policy the gate can't enforce.
	Faults []string `json:"faults"`
}
