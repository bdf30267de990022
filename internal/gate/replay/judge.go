package replay

import (
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/rules"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
)

// gitPatience is how long the queries of one call may take together.
const gitPatience = 10 * time.Second

// judge decides calls, one at a time.
type judge struct {
	// inForce is nil unless two policies are compared.
	engine, inForce *engine.Engine
	past            *git.Past
	git             *git.Client
	repositories    map[fspath.Path]*worktree.Repository
	branches        branchHistory
}

func newJudge(request Request) *judge {
	engineFor := func(p *policy.Policy) *engine.Engine {
		if p == nil {
			return nil
		}
		return &engine.Engine{
			World:  engine.World{Mode: effects.Replay, Clock: time.Now},
			Policy: p,
			Gates:  rules.Arm(p, map[event.Rule]bool{}),
			Scope:  request.Scope,
		}
	}

	past := &git.Past{}
	return &judge{
		engine:       engineFor(request.Policy),
		inForce:      engineFor(request.InForce),
		past:         past,
		git:          git.NewClient(past),
		repositories: map[fspath.Path]*worktree.Repository{},
		branches:     branchHistory{},
	}
}

// judge returns the engine's result for a call, and the decisions to list.
func (j *judge) judge(c call) (engine.Result, []Decision) {
	j.past.Root = c.root
	j.past.BranchAt = func(dir fspath.Path) string { return j.branches.at(c, dir) }

	result := j.decide(j.engine, c)
	if j.inForce == nil {
		return result, decisionsOf(j.engine.Policy, result, c)
	}

	earlier := j.decide(j.inForce, c)
	was, is := decisionsOf(j.inForce.Policy, earlier, c), decisionsOf(j.engine.Policy, result, c)
	return result, changes(was, is, earlier.Answer.Decision.Verdict())
}

func (j *judge) decide(e *engine.Engine, c call) engine.Result {
	if j.repositories[c.root] == nil {
		j.repositories[c.root] = worktree.RepositoryOf(c.root)
		j.repositories[c.root].Git = j.git
	}
	e.Repository = j.repositories[c.root]
	e.StopWaitingAt(time.Now().Add(gitPatience))
	return e.Decide(&c.Event)
}

func decisionsOf(p *policy.Policy, result engine.Result, c call) []Decision {
	var decisions []Decision
	for _, record := range result.Decisions() {
		r := record.Shortened()
		at := slices.IndexFunc(result.Rulings, func(ruling engine.Ruling) bool { return ruling.Decision.Rule() == r.Rule })
		ruling := result.Rulings[at]
		decisions = append(decisions, Decision{
			Reason: reasonOf(p, ruling, r.Detail), DependsOn: ruling.DependsOn(),
			Time: r.Time, Host: r.Host, Rule: r.Rule, Verdict: r.Verdict, Detail: r.Detail,
			Session: r.Session, Branch: r.Branch, Agent: r.Agent, order: c.order,
		})
	}
	return decisions
}

// changes returns how the decisions on a call differ from earlier ones, whose strictest verdict is given. The same
// verdicts by other rules are no change.
func changes(earlier, later []Decision, was event.Verdict) []Decision {
	if slices.Equal(verdictsOf(earlier), verdictsOf(later)) {
		return nil
	}
	changed := without(later, earlier)
	for i := range changed {
		changed[i].Was = was
	}

	if len(changed) > 0 {
		return changed
	}
	dropped := without(earlier, later)
	for i := range dropped {
		dropped[i].Was = dropped[i].Verdict
		dropped[i].Verdict = event.Allow
		dropped[i].Reason, dropped[i].DependsOn = "no rule objects any more.", ""
	}
	return dropped
}

func verdictsOf(decisions []Decision) []event.Verdict {
	var verdicts []event.Verdict
	for _, decision := range decisions {
		verdicts = append(verdicts, decision.Verdict)
	}
	slices.Sort(verdicts)
	return verdicts
}

// without returns the decisions whose rule and verdict aren't among some others.
func without(decisions, others []Decision) []Decision {
	return slices.DeleteFunc(slices.Clone(decisions), func(d Decision) bool {
		return slices.ContainsFunc(others, func(other Decision) bool {
			return other.Rule == d.Rule && other.Verdict == d.Verdict
		})
	})
}
