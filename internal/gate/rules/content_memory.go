package rules

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// This file keeps the lines that a content gate has let through.

// letThroughFile, in a session's state, lists the lines that were objected to and written all the same, as after a
// warning or the user's yes. They aren't brought up again.
func (r *contentRule) letThroughFile() string { return "let-through-" + state.Key(r.Name) }

func (l addedLine) key() string { return state.Key(l.file + "\x00" + l.identity) }

func (r *contentRule) withoutLetThrough(f *engine.Facts, lines []addedLine) []addedLine {
	if len(lines) == 0 {
		return nil
	}
	stored, _ := f.Memory.Read(r.letThroughFile()) // without it, they are brought up again
	isLetThrough := map[string]bool{}
	for key := range strings.FieldsSeq(string(stored)) {
		isLetThrough[key] = true
	}
	return slices.DeleteFunc(lines, func(line addedLine) bool { return isLetThrough[line.key()] })
}

// askedFile, in a session's state, lists the lines of a call while the user is asked. Only a call that runs had a yes.
func (r *contentRule) askedFile(f *engine.Facts) string {
	return "asked-" + state.Key(string(r.Name)+"\x00"+f.Call.Identity())
}

func (r *contentRule) observes() []event.Kind {
	if r.Mode == manifest.Ask {
		return []event.Kind{event.BeforeTool, event.AfterTool, event.ToolFailed}
	}
	return []event.Kind{event.BeforeTool}
}

func (r *contentRule) observe(f *engine.Facts, outcome *engine.Outcome) error {
	if f.Kind != event.BeforeTool {
		return r.keepAnswered(f)
	}
	if len(r.objected) == 0 || outcome.Verdict == event.Block {
		return nil
	}
	var keys strings.Builder
	for _, line := range r.objected {
		keys.WriteString(line.key() + "\n")
	}
	if r.Mode == manifest.Ask {
		return f.Memory.Save(r.askedFile(f), []byte(keys.String()))
	}
	return f.Memory.Write(r.letThroughFile(), os.O_APPEND, []byte(keys.String()))
}

// keepAnswered lets through the lines of a call that has run.
func (r *contentRule) keepAnswered(f *engine.Facts) error {
	asked := r.askedFile(f)
	if !f.Memory.Has(asked) {
		return nil
	}
	keys, err := f.Memory.Read(asked)
	if err != nil {
		return err
	}
	return errors.Join(f.Memory.Write(r.letThroughFile(), os.O_APPEND, keys), f.Memory.Remove(asked))
}
