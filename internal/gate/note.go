package gate

import (
	"cmp"
	"encoding/json"
	"os"
	"time"

	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
)

// note is what observers need to know, at the end of a call or a subagent, of its start.
type note struct {
	// Dir is where it started. The event after a call has where that ended.
	Dir string `json:"dir"`
	// Starts holds the content of work trees, by the key of their roots.
	Starts map[string]content.Content `json:"starts,omitempty"`
}

func (c *call) noteFile() string {
	if c.Call.Tool == "" {
		return "agent-" + state.Key(c.Agent.ID)
	}
	return "call-" + state.Key(cmp.Or(c.Call.ID, c.Call.Command, c.Call.Tool+c.Call.AgentType))
}

// takeNote has a note kept for the event at the end.
func (c *call) takeNote() *note {
	if c.note == nil {
		c.note = &note{Dir: c.Dir, Starts: map[string]content.Content{}}
	}
	return c.note
}

func (c *call) isEnd() bool {
	return c.Kind == event.AfterTool || c.Kind == event.ToolFailed || c.Kind == event.AgentStop
}

// keep stores the note of what is going to run, and drops that of what has ended.
func (c *call) keep(verdict event.Verdict) {
	switch {
	case c.note == nil || verdict == event.Block:
	case c.isEnd():
		_ = c.session.Remove(c.noteFile()) // else it goes with the session
	default:
		_ = c.session.Save(c.noteFile(), jsonedit.Marshal(c.note)) // observers cope without it
	}
}

// recall reads the note of what has ended.
func (c *call) recall() {
	if !c.isEnd() {
		return
	}
	if stored := c.session.Read(c.noteFile()); stored != nil && json.Unmarshal(stored, &c.note) == nil && c.note != nil {
		c.Dir = c.note.Dir
	}
}

// untold is the folder in a session's state with what the main agent is yet to hear.
const untold = "untold"

// tellLater keeps text for the main agent's next event that can carry it.
func (c *call) tellLater(text string) error {
	return c.session.Sub(untold).Save(state.Key(text), []byte(text))
}

// catchUp passes on what tellLater kept.
func (c *call) catchUp() {
	if !c.Agent.Main() || c.Kind != event.AfterTool && c.Kind != event.Prompt {
		return
	}
	folder := c.session.Sub(untold)
	for _, name := range folder.Names() {
		if text := folder.Read(name); text != nil && folder.Remove(name) == nil {
			c.toModel = append(c.toModel, string(text))
		}
	}
}

// seen is the file in a session's state that dates its first event.
const seen = "seen"

// sessionOf returns a session, which starts now if it hasn't been seen.
func sessionOf(store state.Folder, id string, now time.Time) workflow.Session {
	if info, err := os.Stat(store.Session(id).Path(seen)); err == nil && store.Session(id) != "" {
		now = info.ModTime()
	}
	return workflow.Session{ID: id, Started: now}
}

// LatestSession returns the project's session that started last. Without one, all
// proof from harness's own verbs belongs to it.
func LatestSession(root string) (latest workflow.Session) {
	store := state.Project(root)
	for _, id := range store.Sessions() {
		if each := sessionOf(store, id, time.Time{}); each.Started.After(latest.Started) {
			latest = each
		}
	}
	return latest
}
