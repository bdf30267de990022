// Package workflow knows the steps of a policy: which commands take them, which
// prove them, and where each stands on some content.
package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/lib/suggest"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// Workflow is one that isn't off.
type Workflow struct {
	*manifest.Workflow
	Steps []*Step
	// Err is why this release can't read it. Then it has no steps.
	Err error
}

// Step is a step among the others.
type Step struct {
	*manifest.Step
	Workflow *Workflow
	// Requires are the steps that it needs, in the workflow's order.
	Requires []*Step

	needed    bool
	spellings []spelling
}

// Set is the workflows of a policy.
type Set []*Workflow

// Of returns the workflows of a [manifest.Manifest.Policy].
func Of(policy gjson.Result) Set {
	var set Set
	for _, stored := range policy.Get("workflows").Array() {
		if stored.Get("mode").Str == string(manifest.Off) {
			continue
		}
		w := &Workflow{}
		if w.Workflow, w.Err = manifest.DecodeWorkflow(json.RawMessage(stored.Raw)); w.Err == nil {
			w.link()
		}
		set = append(set, w)
	}
	return set
}

func (w *Workflow) link() {
	for i := range w.Workflow.Steps {
		step := &w.Workflow.Steps[i]
		w.Steps = append(w.Steps, &Step{Step: step, Workflow: w, spellings: spellingsOf(step.Run)})
	}
	for _, step := range w.Steps {
		for _, other := range w.Steps {
			if slices.Contains(step.Needs, other.Name) {
				step.Requires, other.needed = append(step.Requires, other), true
			}
		}
	}
}

// Steps returns the steps of all workflows.
func (set Set) Steps() []*Step {
	var steps []*Step
	for _, w := range set {
		steps = append(steps, w.Steps...)
	}
	return steps
}

// Find returns the step that is written as STEP or WORKFLOW/STEP.
func (set Set) Find(name string) (*Step, error) {
	var found, names []string
	var step *Step
	for _, each := range set.Steps() {
		if names = append(names, string(each.Name)); string(each.Name) == name || string(each.Rule()) == name {
			step, found = each, append(found, string(each.Rule()))
		}
		if strings.Contains(name, "/") {
			names[len(names)-1] = string(each.Rule())
		}
	}
	switch {
	case len(names) == 0:
		return nil, finding.UnknownStep.In("", fmt.Sprintf("there is no step %q, since no workflow is in force", name), "add one under workflows in "+manifest.FileName+", and apply it")
	case len(found) == 0:
		return nil, finding.UnknownStep.In("", fmt.Sprintf("there is no step %q", name), suggest.Fix(name, names))
	case len(found) > 1:
		return nil, finding.UnknownStep.In("", fmt.Sprintf("several workflows have a step %q", name), "write "+strings.Join(found, " or "))
	}
	return step, nil
}

// Rule returns the name of the step's gate.
func (s *Step) Rule() event.Rule { return event.Rule(s.Workflow.Name).Part(string(s.Name)) }

// GateMode returns the mode of the step's gate.
func (s *Step) GateMode() manifest.Mode { return cmp.Or(s.Mode, s.Workflow.Mode) }

// Tied reports whether the step's proof is tied to content.
func (s *Step) Tied() bool { return s.ValidFor == "" }

// IsGoal reports whether the step is an action that others lead up to and none
// needs, such as a final push. It is allowed, and never owed.
func (s *Step) IsGoal() bool {
	return !s.needed && len(s.Requires) > 0 && (len(s.Run) > 0 || s.Tool != "")
}

// Before returns the steps that it needs, directly or through others, in the workflow's order.
func (s *Step) Before() []*Step {
	reached := map[*Step]bool{}
	var reach func(*Step)
	reach = func(step *Step) {
		for _, need := range step.Requires {
			if !reached[need] {
				reached[need] = true
				reach(need)
			}
		}
	}
	reach(s)
	return slices.DeleteFunc(slices.Clone(s.Workflow.Steps), func(step *Step) bool { return !reached[step] })
}

// Summary says what the step is, in a few words.
func (s *Step) Summary() string {
	switch {
	case len(s.Run) > 0 && s.Dir != "" && s.Dir != ".":
		return fmt.Sprintf("`%s` in %s", s.Run[0], s.Dir)
	case len(s.Run) > 0:
		return fmt.Sprintf("`%s`", s.Run[0])
	case s.Says != "":
		return fmt.Sprintf("a %s subagent whose last line is %s", s.Subagent, s.Says)
	case s.Subagent != "":
		return fmt.Sprintf("a %s subagent", s.Subagent)
	case s.Tool != "":
		return "the tool " + string(s.Tool)
	case s.Approve:
		return "a person's approval"
	}
	return "the end of a turn that changed files"
}

// Invocation returns harness's own command for the step, in a form that works off PATH.
func (s *Step) Invocation() string {
	verb := "run"
	if s.Approve {
		verb = "approve"
	}
	return string(shell.Quote([]string{cmp.Or(state.GateBinary(), "harness"), verb, string(s.Rule())}))
}

// Terms is [Step.Summary] with what the step needs, and whom and what it is for.
func (s *Step) Terms() string {
	var needs []manifest.Name
	for _, need := range s.Requires {
		needs = append(needs, need.Name)
	}
	return s.Summary() + clause("after", needs) + clause("by", s.Agents) + clause("for", s.Paths) + clause("on", s.Branches)
}

func clause[S ~string](lead string, names []S) string {
	var text strings.Builder
	for i, name := range names {
		if i == 0 {
			text.WriteString("; " + lead + " " + string(name))
		} else {
			text.WriteString(", " + string(name))
		}
	}
	return text.String()
}

// Retries returns how often a turn_end step sends the agent back in one turn.
func (s *Step) Retries() int {
	if s.MaxRetries == nil {
		return 3
	}
	return *s.MaxRetries
}

// Assumed returns the steps that a test of the manifest takes as done, and the names that are no step's.
func Assumed(m *manifest.Manifest, test *manifest.Test) (done map[event.Rule]bool, unknown finding.List) {
	done = map[event.Rule]bool{}
	for i, name := range test.Done {
		var all Set
		for _, w := range m.Workflows {
			linked := &Workflow{Workflow: &w}
			linked.link()
			all = append(all, linked)
		}
		step, err := all.Find(name)
		for _, f := range finding.From(err) {
			f.Place = manifest.Locate(m, &test.Done[i])
			unknown = append(unknown, f)
		}
		if step != nil {
			done[step.Rule()] = true
		}
	}
	return done, unknown
}
