package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// The files of a turn's state. Each mark is a file of its own, so parallel hooks need no lock.
const (
	turnBase     = "base-"
	turnSentBack = "sent-back-"
	turnBegun    = "begun"
	turnUsedTool = "used-tool"
	turnWaiting  = "waiting"
)

// turn is the state of the acting agent's turn. A subagent's turn is its whole run.
func (c *call) turn() state.Folder { return c.session.Sub("turn-" + state.Key(c.Agent.ID)) }

// base is a work tree at the start of a turn, or when the turn first came to it.
type base struct {
	Root content.Path `json:"root"`
	content.Mark
}

// worked is what a turn did in one work tree.
type worked struct {
	*workflow.Tracker
	tree *content.Worktree
	content.Work
}

// turnRule is a gate at the end of a turn, without what all of those share.
type turnRule interface {
	// atEnd is given the work trees that the turn has been in.
	atEnd(c *call, trees []worked) (*objection, error)
}

// A baseKeeper is a turnRule that needs more of a base than which files it had.
type baseKeeper interface {
	keepBase(c *call, b base) error
}

// turnEnd follows turns for a rule, and limits how often it sends the agent back.
type turnEnd struct {
	rule turnRule
	*manifest.TurnGate
}

// forSubagents reports whether the gate names any. By default it is for the main
// agent alone, whose turn takes in the work of its subagents.
func (g turnEnd) forSubagents() bool {
	return slices.ContainsFunc(g.Agents, func(agent manifest.Agent) bool { return agent != manifest.MainAgent })
}

func (g turnEnd) judges() []event.Kind {
	if g.forSubagents() {
		return []event.Kind{event.Stop, event.AgentStop}
	}
	return []event.Kind{event.Stop}
}

func (g turnEnd) observes() []event.Kind {
	if g.forSubagents() {
		return []event.Kind{event.Prompt, event.BeforeTool, event.Stop, event.AgentStart, event.AgentStop}
	}
	return []event.Kind{event.Prompt, event.BeforeTool, event.Stop}
}

func (c *call) timesSentBack() int {
	return len(slices.DeleteFunc(c.turn().Names(), func(name string) bool { return !strings.HasPrefix(name, turnSentBack) }))
}

func (g turnEnd) judge(c *call) (*objection, error) {
	if c.Kind == event.AgentStop && c.Agent.Main() || c.Kind == event.Stop && len(c.Working) > 0 || !c.turn().Has(turnBegun) {
		return nil, nil
	}
	// Where the tries can't be counted, the agent could be sent back for ever.
	if err := c.turn().Writable(); err != nil {
		return nil, err
	}
	trees, err := c.worked()
	var found *objection
	if err == nil && !c.merging() {
		found, err = g.rule.atEnd(c, trees)
	}
	if found == nil && err != nil && g.OnError == manifest.FailClosed {
		found = &objection{what: fmt.Sprintf("the gate could not judge the turn (%v), and is set to on_error: block.", err), instead: "Tell the user, who can run `harness doctor`."}
	}
	if tries := c.timesSentBack(); found != nil && g.Mode == manifest.Block && tries >= g.MaxRetries {
		found.atMost, found.instead = event.Warn, ""
		found.what = fmt.Sprintf("the turn ends although the agent was sent back %d×, and still %s", tries, found.what)
	}
	return found, err
}

// merging reports whether a merge or its like awaits its end where the turn has worked.
func (c *call) merging() bool {
	return slices.ContainsFunc(c.trees, func(w worked) bool { return w.tree.Unfinished() })
}

// worked returns what the turn did, in each work tree that is still there.
func (c *call) worked() ([]worked, error) {
	if c.trees != nil {
		return c.trees, nil
	}
	var trees []worked
	for _, name := range c.turn().Names() {
		var b base
		if !strings.HasPrefix(name, turnBase) || json.Unmarshal(c.turn().Read(name), &b) != nil || !disk.Exists(string(b.Root)) {
			continue
		}
		w := worked{Tracker: c.tracker(string(b.Root))}
		var err error
		if w.tree, err = w.Worktree(); err == nil {
			w.Work, err = w.tree.Since(b.Mark)
		}
		if err != nil {
			return nil, err
		}
		trees = append(trees, w)
	}
	c.trees = trees
	return trees, nil
}

func (g turnEnd) observe(c *call, verdict event.Verdict) error {
	if !c.Agent.Main() && (!g.forSubagents() || !appliesTo(g.Agents, c.Agent)) {
		return nil
	}
	var err error
	if !c.followed {
		c.followed, err = true, c.follow(verdict)
	}
	if keeper, ok := g.rule.(baseKeeper); ok {
		for _, b := range c.newBases {
			err = errors.Join(err, keeper.keepBase(c, b))
		}
	}
	return err
}

// follow brings the turn's state up to an event, once for all gates.
func (c *call) follow(verdict event.Verdict) (err error) {
	turn := c.turn()
	switch c.Kind {
	case event.Stop, event.AgentStop:
		if verdict == event.Block {
			_, err = turn.Claim(fmt.Sprint(turnSentBack, c.timesSentBack()))
		} else if c.Kind == event.Stop && (len(c.Working) > 0 || c.merging()) {
			_, err = turn.Claim(turnWaiting)
			return err
		}
		return errors.Join(err, turn.Remove(turnWaiting))
	case event.BeforeTool:
		if !turn.Has(turnBegun) {
			return nil
		}
		_, err = turn.Claim(turnUsedTool)
		return errors.Join(err, c.takeBases(c.rootsInCall()))
	default:
		return c.beginTurn()
	}
}

// beginTurn takes the base of a turn, unless the event only continues one.
func (c *call) beginTurn() (err error) {
	turn := c.turn()
	if c.Automatic || event.IsRefusal(c.Text) && c.timesSentBack() > 0 || c.Kind == event.AgentStart && c.Agent.Main() {
		return nil
	}
	// A turn whose end still waits for background agents or a merge goes on, so that its changes are judged.
	if !turn.Has(turnWaiting) {
		err = turn.Remove("")
	}
	_, claimErr := turn.Claim(turnBegun)
	return errors.Join(err, claimErr, c.takeBases(distinct(c.root, c.rootAt(c.Dir))))
}

// rootsInCall returns the project's other work trees that a call reaches.
func (c *call) rootsInCall() []string {
	places := []string{c.Dir}
	accesses, _ := c.accesses() // what was read is all that there is to go by
	for _, a := range accesses {
		places = append(places, string(a.Path))
	}
	for _, command := range c.line.Commands {
		places = append(places, string(command.Dir))
	}
	slices.Sort(places)
	var roots []string
	for _, place := range slices.Compact(places) {
		if root := c.rootFor(place); root != c.root && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

func (c *call) takeBases(roots []string) error {
	for _, root := range roots {
		name := turnBase + state.Key(root)
		if c.turn().Has(name) {
			continue
		}
		b := base{Root: content.Path(root)}
		tree, err := c.tracker(root).Worktree()
		if err == nil {
			b.Mark, err = tree.Mark()
		}
		if err == nil {
			err = c.turn().Save(name, jsonedit.Marshal(b))
		}
		if err != nil {
			return err
		}
		c.newBases = append(c.newBases, b)
	}
	return nil
}
