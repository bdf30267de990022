package host

import (
	"encoding/json"
	"errors"
	"iter"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonl"
)

// Transcripts reads the tool calls of past sessions, which a host keeps in files of JSON lines.
type Transcripts struct {
	// Glob matches those files, from [Layout.Home].
	Glob string
	// StartOf returns the folder in which the host was started for a transcript's session, or "" if nothing tells.
	StartOf func(path string) string
	// ReadCalls gives found each call in a transcript's records, in order. It returns how many records it doesn't know.
	ReadCalls func(path string, records iter.Seq[jsonl.Record], found func(PastCall)) (unknown int)
	// Usage, if set, adds what each of a session's messages cost, by message id.
	Usage func(transcript string, since time.Time, messages map[string]event.Tokens) error
}

// PastCall is a tool call as a transcript has it, in the words in which a hook would have been told of it.
type PastCall struct {
	// ID is the same in each copy that the host makes of the call, as for a fork of its session.
	ID      string
	Time    time.Time
	Session string
	Agent   event.Agent
	// Start, if set, is where the host was started for this part of the session, which may have been resumed elsewhere.
	Start string
	// Dir is the agent's working directory. Without one, that is where the host was started.
	Dir string
	// Branch is the one that the host last noted, at BranchTime. It may be empty.
	Branch     string
	BranchTime time.Time
	Tool       string
	// Input is JSON.
	Input string
}

// NoteBranch takes a record's branch, unless that is the one which was noted last. A host may repeat a branch that is
// no longer checked out, so only the first time counts.
func (c *PastCall) NoteBranch(branch string, at time.Time) {
	if branch != c.Branch {
		c.Branch = branch
		c.BranchTime = at
	}
}

// ReadPast returns the event that the gate would have been given before a past call.
func (h Host) ReadPast(call PastCall) (event.Event, error) {
	if call.Time.IsZero() || !json.Valid([]byte(call.Input)) {
		return event.Event{}, errors.New("it lacks its time or its input")
	}

	text := func(value string) gjson.Result { return gjson.Result{Type: gjson.String, Str: value} }
	// Each host reads these keys, though some send others.
	ev, err := h.Read(event.BeforeTool, Input{
		"session_id": text(call.Session),
		"cwd":        text(call.Dir),
		"agent_id":   text(call.Agent.ID),
		"agent_type": text(call.Agent.Type),
		"tool_name":  text(call.Tool),
		"tool_input": gjson.Parse(call.Input),
	})

	ev.Time = call.Time
	ev.HostName = string(h.Name())
	ev.Host = h.Abilities
	return ev, err
}

// FirstInTranscript returns the first text that valueOf finds in a record of a transcript, or "".
func FirstInTranscript(path string, valueOf func(jsonl.Record) string) string {
	for record := range (&jsonl.File{Path: path}).Records {
		if value := valueOf(record); value != "" {
			return value
		}
	}
	return ""
}
