package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/lib/content"
)

// standing is [workflow.Tracker.Standing], except in a test, which says what is done.
func (c *call) standing(root string, s *workflow.Step, target workflow.Target) (workflow.Standing, error) {
	switch {
	case c.assumed == nil:
		return c.tracker(root).Standing(s, target)
	case c.assumed[s.Rule()] || s.TurnEnd && !slices.ContainsFunc(s.Requires, func(need *workflow.Step) bool { return !c.assumed[need.Rule()] }):
		return workflow.Standing{State: workflow.Done}, nil
	}
	return workflow.Standing{State: workflow.Owed}, nil
}

// debt is a step that is still to be taken.
type debt struct {
	step     *workflow.Step
	standing workflow.Standing
	// uncommitted are files in which a commit to be pushed differs from a work tree that is proved.
	uncommitted []content.Path
}

type debts []debt

// add notes a need that is open, in the work tree or in a commit that is pushed.
func (d *debts) add(line leadUp, need *workflow.Step, target workflow.Target, tips []content.Content, onHead bool) error {
	inLine := line.proves(need)
	if !inLine && (onHead || !need.Tied()) {
		if standing, err := line.standing(line.attempt.root, need, target); err != nil || standing.Open() {
			*d = append(*d, debt{step: need, standing: standing})
			return err
		}
	}
	for _, tip := range tips {
		tracker := line.tracker(line.attempt.root)
		now, err := tracker.Now()
		if err != nil || !need.Tied() {
			return err
		}
		files, err := tracker.Differing(need, tip, now)
		if err != nil {
			return err
		}
		if len(files) == 0 && (inLine || onHead) {
			continue
		}
		target.Tip = &tip
		if standing, err := line.standing(line.attempt.root, need, target); err != nil || standing.Open() {
			*d = append(*d, debt{need, standing, files})
			return err
		}
	}
	return nil
}

// list returns a line for each debt, and for the open steps that those need in turn.
func (d debts) list(c *call, root string, target workflow.Target) string {
	var text strings.Builder
	for _, s := range d[0].step.Workflow.Steps {
		owed := debt{step: s}
		if at := slices.IndexFunc(d, func(each debt) bool { return each.step == s }); at >= 0 {
			owed = d[at]
		} else if slices.ContainsFunc(d, func(each debt) bool { return slices.Contains(each.step.Before(), s) }) {
			owed.standing, _ = c.standing(root, s, target) // without it, the list is only shorter
		}
		switch {
		case len(owed.uncommitted) > 0:
			fmt.Fprintf(&text, "\n- %s: not proved on the commit that would be pushed, which differs from the work tree in %s. "+
				"Make the two agree: commit, ignore or remove those files, or check that commit out with a clean work tree; if the step is then still owed, %s.", s.Name, workflow.Named(owed.uncommitted), howTo(s))
		case owed.standing.Open() && !s.TurnEnd:
			fmt.Fprintf(&text, "\n- %s (%s): %s.", s.Name, owed.standing, howTo(s))
		default:
			continue
		}
		if s.Hint != "" {
			text.WriteString(" " + s.Hint)
		}
	}
	return text.String() + "\n"
}

// howTo says how to take a step, as a clause.
func howTo(s *workflow.Step) string {
	var how string
	switch {
	case s.Approve:
		return "ask the user to run `" + s.Invocation() + "` in a terminal"
	case s.Subagent != "":
		how = "launch " + s.Summary() + ", and wait for it"
	case s.Tool != "":
		how = "call " + s.Summary()
	default:
		how = "run " + s.Summary() + ", or `" + s.Invocation() + "`"
	}
	if len(s.Agents) > 0 {
		how += " (for " + listed(s.Agents) + " only)"
	}
	return how
}
