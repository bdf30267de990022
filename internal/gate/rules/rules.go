// Package rules holds the behaviour of each kind of gate, one file for each. A kind registers a function that returns
// an [engine.Rule], which reads [engine.Facts] and returns an objection. tool.go is the smallest example.
//
// [Arm] turns a policy into the gates that the engine asks. Other packages learn what is particular to a kind from its
// rule's [engine.Traits], and never from its name.
package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/stake"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/manifest"
)

// constructors each make the rule for one type of gate, and return nil for any other.
var constructors []func(manifest.Gate) *engine.Rule

// register gives a kind of gate its rule. Each kind's file calls it from init.
func register[G manifest.Gate](construct func(G) *engine.Rule) {
	constructors = append(constructors, func(g manifest.Gate) *engine.Rule {
		if own, ok := g.(G); ok {
			return construct(own)
		}
		return nil
	})
}

// For returns the rule of a gate. For a kind without one, that fails on every call, and so is never silent.
func For(g manifest.Gate) *engine.Rule {
	for _, construct := range constructors {
		if rule := construct(g); rule != nil {
			return rule
		}
	}
	return engine.Unreadable(fmt.Errorf("the kind %q has no rule", g.Common().Kind))
}

// Arm returns the gates of a policy, those of its workflows included, in the order in which they are asked. Unless it
// is nil, assumed holds the steps that are done, in place of all proof.
func Arm(p *policy.Policy, assumed map[event.Rule]bool) []engine.Gate {
	gates := make([]engine.Gate, 0, len(p.Gates))
	for _, g := range p.Gates {
		gates = append(gates, engine.Gate{GateCommon: g.Common(), Branches: manifest.BranchesOf(g.Gate), Rule: ruleOf(g)})
	}
	gates = append(gates, workflow.Of(p).Gates(assumed)...)

	slices.SortStableFunc(gates, func(a, b engine.Gate) int { return cmp.Compare(a.Rule.Order, b.Rule.Order) })
	return gates
}

func ruleOf(g policy.Gate) *engine.Rule {
	if g.Err != nil {
		return engine.Unreadable(g.Err)
	}
	return For(g.Gate)
}

// followStake has a rule observe what it needs to ask [engine.Facts.Stake].
func followStake(rule *engine.Rule) {
	rule.Observes = stake.Events
	rule.Observe = (*engine.Facts).FollowStake
}

// ClosingGate returns the gate of a policy that keeps agents from reading a file of the project at root, or "".
func ClosingGate(p *policy.Policy, root, path fspath.Path) manifest.Name {
	setting := effects.Setting{Dir: string(root), Repository: worktree.RepositoryOf(root)}
	files, _ := effects.Of(event.CallWith("Read", "file_path", string(path)), setting).Files() // it has no line to fail on

	for _, g := range p.Gates {
		if closed := ruleOf(g).Closes; closed != nil && files[0].IsIn(*closed) {
			return g.Common().Name
		}
	}
	return ""
}

// byMode picks the words that are true in a gate's mode. Only a refusal and a question forbid anything.
func byMode(mode manifest.Mode, stopped, warned string) string {
	if mode == manifest.Block || mode == manifest.Ask {
		return stopped
	}
	return warned
}
