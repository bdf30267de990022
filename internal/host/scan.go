package host

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/harness/harness/internal/store/project"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
)

// Wired is an entry as it stands in a file.
type Wired struct {
	Entry
	// Node is its handler. Group holds that and its matcher, except in a flat list.
	Group, Node *jsonedit.Node
}

// Scan returns an event's handlers in the order in which they stand.
func Scan(h Host, doc *jsonedit.Document, event string) []Wired {
	return scan(h.Layout().Flat, doc, event)
}

func scan(flat bool, doc *jsonedit.Document, event string) []Wired {
	var all []Wired
	for _, item := range doc.Root.Get("hooks").Get(event).Items() {
		matcher := item.Get("matcher")
		entry := Entry{Event: event, Matcher: matcher.Str()}
		if matcher != nil && matcher.Kind() != jsonedit.String {
			// The host skips such a group, so it must not pass for one that matches everything.
			entry.Matcher = matcher.Text()
		}
		group, handlers := item, item.Get("hooks").Items()
		if flat {
			group, handlers = nil, []*jsonedit.Node{item}
		}
		for _, handler := range handlers {
			if handler.Kind() == jsonedit.Object {
				entry.Handler = json.RawMessage(handler.JSON())
				all = append(all, Wired{entry, group, handler})
			}
		}
	}
	return all
}

// Events returns the events that a file has hooks for, each once.
func Events(doc *jsonedit.Document) []string {
	var events []string
	for _, event := range effective(doc.Root.Get("hooks")) {
		events = append(events, event.Key())
	}
	return events
}

// Command returns the entry's shell line or program.
func (e Entry) Command() string {
	return cmp.Or(gjson.GetBytes(e.Handler, "bash").Str, gjson.GetBytes(e.Handler, "command").Str)
}

// Malformed reports whether its matcher is no string, so that the entry's only stands for one.
func (w Wired) Malformed() bool {
	matcher := cmp.Or(w.Group, w.Node).Get("matcher")
	return matcher != nil && matcher.Kind() != jsonedit.String
}

// CommandNode returns the value that holds the command.
func (w Wired) CommandNode() *jsonedit.Node { return cmp.Or(w.Node.Get("bash"), w.Node.Get("command")) }

// IsGate reports whether the entry runs a launcher of harness's, in any scope.
func (e Entry) IsGate() bool {
	return strings.Contains(e.Command(), "|| exit 0; ") && strings.Contains(e.Command(), "set -- ") && strings.Contains(e.Command(), project.Folder+"/") && strings.HasSuffix(strings.TrimSuffix(e.Command(), "'"), "/gate")
}

// OnEveryCall reports whether an event of any host's comes with each tool call.
func OnEveryCall(event string) bool {
	return strings.Contains(event, "Tool") || strings.HasSuffix(event, "Execution")
}

// Meaning is the same for two entries of an event that mean the same to a host.
func (e Entry) Meaning() string {
	handler := jsonedit.Canonical(e.Handler)
	// Copilot reads either key.
	if rest, ok := strings.CutPrefix(handler, `{"bash":`); ok {
		handler = `{"command":` + rest
	}
	return PlainMatcher(e.Matcher) + "\x00" + handler
}

// PlainMatcher gives the ways of matching everything one spelling.
func PlainMatcher(matcher string) string {
	if matcher == "*" {
		return ""
	}
	return matcher
}
