package gate

import (
	"slices"

	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/store/state"
)

// turnEndStep refuses to end a turn that changed files until the step's needs are done.
type turnEndStep struct{ *workflow.Step }

// mark names the file in a session's state that says that a turn has come to owe the step.
func (s turnEndStep) mark(root string) string {
	return "owed-" + state.Key(string(s.Rule())+"\x00"+root)
}

func (s turnEndStep) atEnd(c *call, trees []worked) (*objection, error) {
	for _, w := range trees {
		if !slices.ContainsFunc(w.Changes, func(change content.Change) bool { return s.Counts(change.Path) }) {
			continue
		}
		owed, err := s.owed(c, w)
		if err != nil {
			return nil, err
		}
		if owed != "" {
			_, _ = c.session.Claim(s.mark(w.Root)) // only idle-turn reads it
			return &objection{what: "this turn changed files, so these steps come before its end:" + owed}, nil
		}
		_ = c.session.Remove(s.mark(w.Root))
	}
	return nil, nil
}

// owed lists the needs that are open.
func (s turnEndStep) owed(c *call, w worked) (string, error) {
	if !w.IsFor(s.Step, workflow.Target{}) {
		return "", nil
	}
	var owed debts
	for _, need := range s.Requires {
		if err := owed.add(leadUp{call: c, attempt: attempt{root: w.Root}}, need, workflow.Target{}, nil, true); err != nil {
			return "", err
		}
	}
	if len(owed) == 0 {
		return "", nil
	}
	return owed.list(c, w.Root, workflow.Target{}), nil
}

func (s turnEndStep) open(c *call, w worked) (string, error) {
	if !c.session.Has(s.mark(w.Root)) {
		return "", nil
	}
	return s.owed(c, w)
}
