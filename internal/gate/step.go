package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/manifest"
)

// The kinds of gate that are derived from a workflow, and not written in a manifest.
const (
	kindWorkflow manifest.Kind = "workflow"
	kindStep     manifest.Kind = "step"
)

// derive returns a workflow's gates: one that observes proof, and one for each step that isn't off.
func derive(w *workflow.Workflow) []armed {
	gates := []armed{{&manifest.GateCommon{Name: w.Name, Kind: kindWorkflow, Mode: w.Mode}, proofObserver{w}}}
	if w.Err != nil {
		gates[0].evaluator = unreadableGate{err: w.Err}
	}
	for _, s := range w.Steps {
		g := armed{
			&manifest.GateCommon{Name: manifest.Name(s.Rule()), Kind: kindStep, Mode: s.GateMode(), Hint: strings.TrimSpace(s.Hint + " " + w.Hint)},
			stepGate{Step: s},
		}
		if s.TurnEnd {
			g.Agents = s.Agents
			g.evaluator = turnEnd{turnEndStep{s}, &manifest.TurnGate{GateCommon: *g.GateCommon, MaxRetries: s.Retries()}}
		}
		if g.Mode != manifest.Off {
			gates = append(gates, g)
		}
	}
	return gates
}

// stepGate refuses a step until those that it needs are done.
type stepGate struct {
	beforeTool
	*workflow.Step
}

func (g stepGate) judge(c *call) (*objection, error) {
	if g.Approve {
		return g.approvalByAgent(c)
	}
	if len(g.Requires)+len(g.Agents) == 0 {
		return nil, nil
	}
	attempts, err := c.attempts(g.Step)
	for _, a := range attempts {
		if c.belongsToOther(g.Step, a) {
			continue
		}
		if found, err := g.judgeAttempt(c, a); found != nil || err != nil {
			return found, err
		}
	}
	for _, pattern := range g.Triggers() {
		if err == nil && c.line.UnreadMentions(string(pattern[0])) {
			err = fmt.Errorf("the line runs %s in a way that can't be read beforehand", pattern[0])
		}
	}
	return nil, err
}

func (g stepGate) approvalByAgent(c *call) (*objection, error) {
	line, err := c.shellLine()
	for _, command := range line.Commands {
		if run, ok := harnessRun(command); ok && run.verb() == "approve" && len(run.Operands) > 1 {
			if step, _ := c.workflows.Find(string(run.Operands[1])); step == g.Step || !run.Operands[1].Known() {
				return &objection{about: command, what: "only a person can approve.", instead: "Ask the user to run " + quoted(g.Invocation()) + " in a terminal."}, nil
			}
		}
	}
	return nil, err
}

func (g stepGate) judgeAttempt(c *call, a attempt) (*objection, error) {
	tracker, target, name := c.tracker(a.root), workflow.Target{}, g.Summary()
	if a.command != nil {
		run, isGit := gitcmd.Parse(a.command)
		name, target.Pushed = quoted(a.command.String()), isGit && run.Subcommand == "push"
		if len(g.Branches) > 0 || slices.ContainsFunc(g.Before(), func(s *workflow.Step) bool { return len(s.Branches) > 0 }) {
			target.Branches = gitcmd.Branches(c.line, a.command)
		}
	}
	if !tracker.IsFor(g.Step, target) {
		return nil, nil
	}
	if !appliesTo(g.Agents, c.Agent) {
		return &objection{about: a.command, what: fmt.Sprintf("%s is a step for %s only.", name, listed(g.Agents)), instead: "Leave it to them."}, nil
	}
	needs := slices.DeleteFunc(slices.Clone(g.Requires), func(s *workflow.Step) bool { return !tracker.IsFor(s, target) })
	line := leadUp{call: c, attempt: a, pushes: target.Pushed}
	tips, onHead, found := line.read(needs)
	var owed debts
	for _, need := range needs {
		if err := owed.add(line, need, target, tips, onHead); err != nil {
			return nil, err
		}
	}
	switch {
	case found != nil && len(owed) > 0:
		found.instead += " These steps come first:" + owed.list(c, a.root, target)
	case len(owed) > 0:
		found = &objection{about: a.command, what: name + " needs these steps first:" + owed.list(c, a.root, target)}
	}
	return found, nil
}
