// Package turn follows an agent's turn, from the person's prompt to the agent's stop, and says what it changed. A
// subagent's turn is its whole run.
package turn

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
)

// The files of a turn's state. Each mark is a file of its own, so parallel hooks need no lock.
const (
	basePrefix     = "base-"
	sentBackPrefix = "sent-back-"
	begunMark      = "begun"
	usedToolMark   = "used-tool"
	waitingMark    = "waiting"
)

// Turn is the acting agent's turn, as one event finds it.
type Turn struct {
	// Memory is where a rule keeps what lasts as long as the turn.
	Memory state.Folder

	event      event.Event
	repository *content.Repository

	followed bool
	newBases []Base
	work     []Work
}

// Base is a work tree at the start of a turn, or when the turn first came to it.
type Base struct {
	Root content.Path `json:"root"`
	content.Mark
}

// Work is what a turn did in one work tree.
type Work struct {
	Tree *content.Worktree
	content.Work
}

// Of returns the turn that an event belongs to, given its session's state.
func Of(ev event.Event, session state.Folder, repository *content.Repository) *Turn {
	return &Turn{Memory: session.Sub("turn-" + state.Key(ev.Agent.ID)), event: ev, repository: repository}
}

// HasBegun reports whether the turn's start was seen.
func (t *Turn) HasBegun() bool { return t.Memory.Has(begunMark) }

// UsedTool reports whether the agent has made a tool call in the turn.
func (t *Turn) UsedTool() bool { return t.Memory.Has(usedToolMark) }

// TimesSentBack returns how often the turn's end has been refused.
func (t *Turn) TimesSentBack() int { return len(t.filesWith(sentBackPrefix)) }

func (t *Turn) filesWith(prefix string) []string {
	return slices.DeleteFunc(t.Memory.Names(), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// Work returns what the turn did, in each work tree that is still there.
func (t *Turn) Work() ([]Work, error) {
	if t.work != nil {
		return t.work, nil
	}
	var all []Work
	for _, name := range t.filesWith(basePrefix) {
		var base Base
		if json.Unmarshal(t.Memory.Read(name), &base) != nil || !disk.Exists(string(base.Root)) {
			continue
		}
		tree, err := t.repository.Worktree(string(base.Root))
		if err != nil {
			return nil, err
		}
		work, err := tree.Since(base.Mark)
		if err != nil {
			return nil, err
		}
		all = append(all, Work{tree, work})
	}
	t.work = all
	return all, nil
}

// IsMerging reports whether a merge or its like awaits its end in a work tree that [Turn.Work] has returned.
func (t *Turn) IsMerging() bool {
	return slices.ContainsFunc(t.work, func(w Work) bool { return w.Tree.Unfinished() })
}

// Follow brings the turn's state up to its event, which has been decided, and returns the bases that this added. Only
// the first call does any work.
func (t *Turn) Follow(verdict event.Verdict, call *effects.Effects) ([]Base, error) {
	if t.followed {
		return t.newBases, nil
	}
	t.followed = true
	var err error
	switch t.event.Kind {
	case event.Stop, event.AgentStop:
		err = t.followStop(verdict)
	case event.BeforeTool:
		if t.HasBegun() {
			err = errors.Join(t.Memory.Mark(usedToolMark), t.takeBases(call.OtherRoots()...))
		}
	default:
		err = t.begin()
	}
	return t.newBases, err
}

func (t *Turn) followStop(verdict event.Verdict) error {
	if verdict == event.Block {
		return errors.Join(t.Memory.Mark(fmt.Sprint(sentBackPrefix, t.TimesSentBack())), t.Memory.Remove(waitingMark))
	}
	if t.event.Kind == event.Stop && (len(t.event.Working) > 0 || t.IsMerging()) {
		return t.Memory.Mark(waitingMark)
	}
	return t.Memory.Remove(waitingMark)
}

// begin takes the base of a new turn, unless the event only continues one.
func (t *Turn) begin() error {
	ev := t.event
	// Some hosts send the refusal of a stop back as a prompt.
	isOwnRefusal := event.IsRefusal(ev.Text) && t.TimesSentBack() > 0
	if ev.Automatic || isOwnRefusal || (ev.Kind == event.AgentStart && ev.Agent.Main()) {
		return nil
	}
	var err error
	// A turn whose end still waits for background agents or a merge goes on, so that its changes are judged.
	if !t.Memory.Has(waitingMark) {
		err = t.Memory.Remove("")
	}
	roots := []string{t.repository.Root, t.repository.RootAt(ev.Dir)}
	return errors.Join(err, t.Memory.Mark(begunMark), t.takeBases(roots...))
}

func (t *Turn) takeBases(roots ...string) error {
	for _, root := range roots {
		name := basePrefix + state.Key(root)
		if t.Memory.Has(name) {
			continue
		}
		tree, err := t.repository.Worktree(root)
		if err != nil {
			return err
		}
		mark, err := tree.Mark()
		if err != nil {
			return err
		}
		base := Base{content.Path(root), mark}
		if err := t.Memory.Save(name, jsonedit.Marshal(base)); err != nil {
			return err
		}
		t.newBases = append(t.newBases, base)
	}
	return nil
}
