package host

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// A TrustReader is a [Wiring] that can tell when the host is set to run no hooks, or doesn't trust a project's.
type TrustReader interface {
	// Obstacles returns what keeps all hooks from running in the project at root, apart from a file not loading.
	Obstacles(root string) finding.List
}

// An AttachmentLister is a [Wiring] whose hooks can also stand outside its settings files.
type AttachmentLister interface {
	Attachments(root string) []Attachment
}

// Attachment is a set of hooks that comes with a plugin, a subagent or a skill.
type Attachment struct {
	// Path is its file, and Hooks is JSON in the form of a settings file.
	Path  string
	Hooks []byte
	// Line, if set, is where the hooks start in a file that isn't JSON.
	Line int
	// Variables are those that its hooks get besides the usual ones, each with its value or "". * is a wildcard.
	Variables map[string]string
}

// An AgentLister is a [Wiring] whose subagents are defined in files.
type AgentLister interface {
	// Agents returns the types of subagent that can be launched in a project, each with the project's file that
	// defines it, if one does.
	Agents(root string) map[manifest.Agent]string
}

// An Inspector is a [Wiring] that reads more in a file than its dialect writes. See [Dialect.Inspect].
type Inspector interface {
	Inspect(file string, doc *jsonedit.Document) finding.List
}

// A Borrower is a [Protocol] whose host also runs another host's entries.
type Borrower interface {
	// Sent reports whether the input to such an entry is from this host. Only its shape tells, since a variable is
	// inherited by whatever agent is started from within another.
	Sent(input Input) bool
}

// A Family is a [Protocol] whose entries are also run by a related client, which has no files of its own.
type Family interface {
	// Relative returns that client's protocol, if the input is from it.
	Relative(input Input) (Protocol, bool)
}

// A Sampler is a [Protocol] whose input isn't in the shape of [Dialect.Sample].
type Sampler interface {
	Sample(entry Entry, root string) json.RawMessage
}

// An OutputChecker is a [Protocol] that misreads other output than [MisreadOutput] knows of.
type OutputChecker interface {
	// Misread says how the host would misread what a hook printed on an event, or returns "".
	Misread(event string, output []byte) string
}

// A UsageReader is a [Protocol] whose transcripts say what a session cost.
type UsageReader interface {
	// Usage adds what each of a session's messages cost, by message id.
	Usage(transcript string, since time.Time, messages map[string]event.Tokens) error
}

// Obstacles asks a [TrustReader]. Other hosts have none.
func (h Host) Obstacles(root string) finding.List {
	if reader, ok := h.Wiring.(TrustReader); ok {
		return reader.Obstacles(root)
	}
	return nil
}

// Attachments asks an [AttachmentLister]. Other hosts have none.
func (h Host) Attachments(root string) []Attachment {
	if lister, ok := h.Wiring.(AttachmentLister); ok {
		return lister.Attachments(root)
	}
	return nil
}

// Agents asks an [AgentLister]. Other hosts have none.
func (h Host) Agents(root string) map[manifest.Agent]string {
	if lister, ok := h.Wiring.(AgentLister); ok {
		return lister.Agents(root)
	}
	return nil
}

// Inspect asks an [Inspector], or else the dialect.
func (h Host) Inspect(file string, doc *jsonedit.Document) finding.List {
	if inspector, ok := h.Wiring.(Inspector); ok {
		return inspector.Inspect(file, doc)
	}
	return h.Dialect.Inspect(file, doc)
}

// Sample asks a [Sampler], or else the dialect.
func (h Host) Sample(entry Entry, root string) json.RawMessage {
	if sampler, ok := h.Protocol.(Sampler); ok {
		return sampler.Sample(entry, root)
	}
	return h.Dialect.Sample(entry, root)
}

// Misread asks an [OutputChecker], or else [MisreadOutput].
func (h Host) Misread(event string, output []byte) string {
	if checker, ok := h.Protocol.(OutputChecker); ok {
		return checker.Misread(event, output)
	}
	return MisreadOutput(output)
}

// Usage asks a [UsageReader]. For other hosts it returns [errors.ErrUnsupported].
func (h Host) Usage(transcript string, since time.Time, messages map[string]event.Tokens) error {
	if reader, ok := h.Protocol.(UsageReader); ok {
		return reader.Usage(transcript, since, messages)
	}
	return errors.ErrUnsupported
}
