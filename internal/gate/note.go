package gate

import (
	"cmp"
	"encoding/json"

	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/internal/state"
)

// note is what observers need to know, after a call, of the moment before it.
type note struct {
	// Dir is where the call started. The event after it has where it ended.
	Dir string `json:"dir"`
}

func (c *call) noteFile() string { return "call-" + state.Key(cmp.Or(c.Call.ID, c.Call.Command)) }

// takeNote has the call's note kept for the event after it.
func (c *call) takeNote() *note {
	if c.note == nil {
		c.note = &note{Dir: c.Dir}
	}
	return c.note
}

// keep stores the note of a call that is going to run.
func (c *call) keep(verdict event.Verdict) {
	if c.Kind == event.BeforeTool && c.note != nil && verdict != event.Block {
		_ = c.session.Save(c.noteFile(), jsonedit.Marshal(c.note)) // observers cope without it
	}
}

// recall reads the note of a call that has ended.
func (c *call) recall() {
	if c.Kind != event.AfterTool && c.Kind != event.ToolFailed {
		return
	}
	if content := c.session.Read(c.noteFile()); content != nil && json.Unmarshal(content, &c.note) == nil && c.note != nil {
		c.Dir = c.note.Dir
		_ = c.session.Remove(c.noteFile()) // else it goes with the session
	}
}
