// Package rules holds the behaviour of each kind of gate, one file for each. A rule reads [engine.Facts], and returns
// an objection. Other packages learn what is particular to a kind through the optional interfaces here and in engine.
package rules

import (
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/manifest"
)

// constructors each make the rule for one type of gate, and return nil for any other.
var constructors []func(manifest.Gate) engine.Rule

// register gives a kind of gate its rule. Each kind's file calls it from init.
func register[G manifest.Gate](construct func(G) engine.Rule) {
	constructors = append(constructors, func(g manifest.Gate) engine.Rule {
		if own, ok := g.(G); ok {
			return construct(own)
		}
		return nil
	})
}

// For returns the rule of a gate. For a kind without one, that fails on every call, and so is never silent.
func For(g manifest.Gate) engine.Rule {
	for _, construct := range constructors {
		if rule := construct(g); rule != nil {
			return rule
		}
	}
	return engine.Unreadable{Err: fmt.Errorf("the kind %q has no rule", g.Common().Kind)}
}

// Arm returns the gates of a policy, those of its workflows included, in the order in which they are asked. Unless it
// is nil, assumed holds the steps that are done, in place of all proof.
func Arm(p *policy.Policy, assumed map[event.Rule]bool) []engine.Gate {
	gates := make([]engine.Gate, 0, len(p.Gates))
	var last []engine.Gate
	for _, g := range p.Gates {
		armed := engine.Gate{GateCommon: g.Common(), Branches: manifest.BranchesOf(g.Gate), Rule: ruleOf(g)}
		if _, ok := engine.As[askedLast](armed.Rule); ok {
			last = append(last, armed)
		} else if _, ok := armed.Rule.(Saver); ok {
			gates = slices.Insert(gates, 0, armed)
		} else {
			gates = append(gates, armed)
		}
	}
	gates = append(gates, workflow.Of(p).Gates(assumed)...)
	return append(gates, last...)
}

func ruleOf(g policy.Gate) engine.Rule {
	if g.Err != nil {
		return engine.Unreadable{Err: g.Err}
	}
	return For(g.Gate)
}

// An askedLast rule reads what the other gates store while they judge the same event, or takes long.
type askedLast interface{ askLast() }

// A policyGuard rule keeps the agent from changing the policy.
type policyGuard interface{ guardsPolicy() }

// GuardsItself reports whether a session under the policy must keep it when its snapshot is tampered with.
func GuardsItself(p *policy.Policy) bool {
	return slices.ContainsFunc(p.Gates, func(g policy.Gate) bool {
		_, guards := engine.As[policyGuard](ruleOf(g))
		return guards
	})
}

// A fileCloser rule may keep agents from reading some files.
type fileCloser interface {
	unreadable() (files effects.FileSet, closes bool)
}

// ClosingGate returns the gate of a policy that keeps agents from reading a file of the project at root, or "".
func ClosingGate(p *policy.Policy, root, path string) manifest.Name {
	setting := effects.Setting{Dir: root, Repository: worktree.RepositoryOf(root)}
	files, _ := effects.Of(event.CallWith("Read", "file_path", path), setting).Files() // it has no line to fail on
	for _, g := range p.Gates {
		closer, ok := engine.As[fileCloser](ruleOf(g))
		if !ok {
			continue
		}
		if set, closes := closer.unreadable(); closes && files[0].IsIn(set) {
			return g.Common().Name
		}
	}
	return ""
}

// A Saver is a rule that saves recovery points. It comes first, so that at a prompt it still sees the turn that has
// ended.
type Saver interface{ savesPoints() }

// A Runner is a rule that runs a shell line of the project's.
type Runner interface{ Job() Job }

// A Recorder is a [Runner] that remembers how its runs ended.
type Recorder interface {
	// IsFailing reports whether the line's latest run failed, on what the project's files hold now.
	IsFailing(world engine.World) (bool, error)
}

// Job is what a [Runner] runs. Its Line may be empty, for nothing.
type Job struct {
	Line string
	Dir  manifest.Path
	// Timeout is the gate's own field, which [manifest.Locate] can place.
	Timeout *manifest.Duration
	// At is the event on which it runs.
	At event.Kind
}

// JobOf returns what a gate runs, if its rule is a [Runner].
func JobOf(g manifest.Gate) (Job, bool) {
	runner, ok := engine.As[Runner](For(g))
	if !ok {
		return Job{}, false
	}
	job := runner.Job()
	return job, job.Line != ""
}

// A reader rule may give the model a file of the project's.
type reader interface{ source() *manifest.Path }

// SourceOf returns the file that a gate gives the model, or nil. It is the gate's own field, which [manifest.Locate]
// can place.
func SourceOf(g manifest.Gate) *manifest.Path {
	if rule, reads := For(g).(reader); reads && *rule.source() != "" {
		return rule.source()
	}
	return nil
}

// A ProjectBound rule sees only the project's own files, so a glob for the home or an absolute one matches nothing
// there.
type ProjectBound interface{ seesOnlyProject() }
