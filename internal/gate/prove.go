package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// proofObserver records a workflow's proof, and tells the agent of it. It objects to nothing.
type proofObserver struct{ *workflow.Workflow }

func (proofObserver) judges() []event.Kind            { return nil }
func (proofObserver) judge(*call) (*objection, error) { return nil, nil }

func (o proofObserver) observes() []event.Kind {
	kinds := []event.Kind{event.SessionStart}
	for _, s := range o.Steps {
		if len(s.Run) > 0 || s.Tool != "" {
			kinds = append(kinds, event.BeforeTool, event.AfterTool, event.ToolFailed)
		} else if s.Subagent != "" {
			kinds = append(kinds, event.BeforeTool, event.AgentStart, event.AgentStop, event.AfterTool)
		}
	}
	return kinds
}

func (o proofObserver) observe(c *call, verdict event.Verdict) (err error) {
	if c.Kind == event.SessionStart {
		c.toModel = append(c.toModel, o.introduction())
		return nil
	}
	for _, s := range o.Steps {
		switch {
		case verdict == event.Block:
		case s.Subagent != "":
			err = errors.Join(err, c.observeSubagent(s))
		case c.Call.Tool != "" && (len(s.Run) > 0 || s.Tool != ""):
			err = errors.Join(err, c.observeCall(s))
		}
	}
	return err
}

func (o proofObserver) introduction() string {
	var text strings.Builder
	fmt.Fprintf(&text, "harness enforces the workflow %s here. A step counts when it is seen to succeed on the current files, so run its command as written, with no pipe and not in the background.", o.Name)
	for _, s := range o.Steps {
		fmt.Fprintf(&text, "\n- %s: %s", s.Name, s.Terms())
	}
	return text.String()
}

func (c *call) observeCall(s *workflow.Step) error {
	attempts, _ := c.attempts(s) // the step's gate reports the error
	// harness run records its own proof.
	attempts = slices.DeleteFunc(attempts, func(a attempt) bool { return c.isDelegated(a.command) || !a.exact && c.belongsToOther(s, a) })
	if len(attempts) == 0 {
		return nil
	}
	a := attempts[0]
	if at := slices.IndexFunc(attempts, func(a attempt) bool { return c.flaw(s, a) == "" }); at >= 0 {
		a = attempts[at]
	}
	flaw, tracker := c.flaw(s, a), c.tracker(a.root)
	if c.Kind == event.BeforeTool {
		return c.noteStart(s, tracker, flaw == "")
	}
	run := workflow.Run{Start: c.note.start(a.root)}
	if !c.Result.Succeeded && !c.Result.Detached && !c.Result.Unseen {
		if run.Failure = "its last run failed"; len(c.line.Commands) > 1 {
			run.Failure = "the last line that ran it failed"
		}
	}
	if flaw == "" {
		var err error
		if flaw, err = tracker.Record(s, run); err != nil {
			return err
		}
	}
	if flaw == "" || run.Failure != "" || s.IsGoal() {
		return nil
	}
	standing, err := tracker.Standing(s, workflow.Target{})
	if standing.Open() {
		c.toModel = append(c.toModel, didNotCount(s, flaw))
	}
	return err
}

func didNotCount(s *workflow.Step, why string) string {
	text := fmt.Sprintf("harness: this didn't count for step %s, since %s. To take the step, %s.", s.Rule(), why, howTo(s))
	if len(s.Run) > 0 {
		text += " The second form counts on any host, in a pipe and in the background."
	}
	return text
}

// noteStart keeps where a call starts and, if it can prove the step, on what content.
func (c *call) noteStart(s *workflow.Step, tracker *workflow.Tracker, proves bool) error {
	note := c.takeNote()
	if !proves || !s.Tied() {
		return nil
	}
	now, err := tracker.Now()
	if err == nil {
		note.Starts[state.Key(tracker.Root)] = now
	}
	return err
}

// isDelegated reports whether harness run starts the command.
func (c *call) isDelegated(command *shell.Command) bool {
	for ; command != nil; command = command.StartedBy {
		if run, ok := harnessRun(command); ok && run.verb() == "run" {
			return true
		}
	}
	return false
}

// flaw returns why an attempt can't prove its step, or "".
func (c *call) flaw(s *workflow.Step, a attempt) string {
	switch {
	case !appliesTo(s.Agents, c.Agent):
		return "the step is for " + listed(s.Agents)
	case c.Result.Detached:
		return "it went to the background"
	case c.Result.Unseen:
		return "this host didn't show how it ended"
	case a.command == nil:
		return ""
	case !a.exact:
		return "its words, variables or folder differ from the step's"
	case !slices.Contains(c.line.Proven, a.command):
		return "the line can succeed although it fails, as with a pipe, a semicolon, || or &"
	case !s.Tied():
		return ""
	}
	// The content is compared before and after the line, which misses a change that the line takes back.
	var before, after bool
	at := slices.Index(c.line.Commands, a.command)
	for _, e := range c.edits(a.root, s) {
		before, after = before || e.certain && e.position < at, after || (e.certain || s.Edits) && e.position > at
	}
	if after && (before || s.Edits) {
		return "other commands in the line change files"
	}
	return ""
}

func (c *call) observeSubagent(s *workflow.Step) error {
	own := c.Call.Tool == "" && manifest.Agent(c.Agent.Type) == s.Subagent
	if !own && (!c.Host.HidesSubagents || !c.isCallOf(s)) {
		return nil
	}
	if !c.isEnd() {
		return c.noteStart(s, c.tracker(c.rootAt(c.Dir)), true)
	}
	root := c.rootAt(c.Dir)
	run := workflow.Run{Start: c.note.start(root)}
	text := strings.TrimSpace(c.Text)
	if last := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]); s.Says != "" && last != s.Says {
		run.Failure = fmt.Sprintf("the %s subagent's last line was not %s", s.Subagent, s.Says)
	}
	if !own && !c.Result.Succeeded {
		run.Failure = fmt.Sprintf("the %s subagent didn't finish", s.Subagent)
	}
	void, err := c.tracker(root).Record(s, run)
	if why := run.Failure + void; why != "" && err == nil {
		return c.tellLater(didNotCount(s, why))
	}
	return err
}

// start returns the content of a work tree when the call began, if that was noted.
func (n *note) start(root string) *content.Content {
	if n == nil {
		return nil
	}
	if start, ok := n.Starts[state.Key(root)]; ok {
		return &start
	}
	return nil
}
