package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/phrase"
)

// stepRule refuses a command, a tool or a subagent until the steps that it needs are done.
type stepRule struct {
	*Step
	set     Set
	assumed map[event.Rule]bool
}

func (r stepRule) rule() *engine.Rule {
	rule := &engine.Rule{Judge: r.judge}
	if len(r.Requires) > 0 {
		rule.BlindSpot = engine.BlindSpot{Needs: "the proof of the time, to tell which steps were done", IsWhole: true}
	}
	return rule
}

func (r stepRule) judge(f *engine.Facts) (*engine.Objection, error) {
	if len(r.Requires)+len(r.Agents) == 0 {
		return nil, nil
	}
	attempts, err := r.attempts(f)
	for _, a := range attempts {
		if r.leavesToOther(f, a) {
			continue
		}
		if objection, err := r.judgeAttempt(f, a); objection != nil || err != nil {
			return objection, err
		}
	}
	for _, pattern := range r.Triggers() {
		err = cmp.Or(err, f.Effects.CheckReadable(pattern[0]))
	}
	return nil, err
}

func (r stepRule) judgeAttempt(f *engine.Facts, a attempt) (*engine.Objection, error) {
	tracker := trackerAt(f, a.root)
	tracker.Assumed = r.assumed
	target := r.targetOf(f, a)
	if !tracker.IsFor(r.Step, target) {
		return nil, nil
	}
	name := r.Summary()
	if a.command != nil {
		name = phrase.Quoted(a.command.String())
	}
	if !engine.AppliesTo(r.Agents, f.Agent) {
		return &engine.Objection{
			What:    fmt.Sprintf("%s is a step for %s to take.", name, r.takers()),
			Generic: fmt.Sprintf("Leave it to %s.", r.takers()),
			About:   a.command,
		}, nil
	}
	needs := slices.DeleteFunc(slices.Clone(r.Requires), func(s *Step) bool { return !tracker.IsFor(s, target) })
	line := lineBefore{facts: f, set: r.set, attempt: a, tracker: tracker, pushes: target.Pushed}
	subject, unclear := line.subject(needs)
	missing := missingSteps{tracker: tracker, target: target}
	for _, need := range needs {
		if err := missing.check(need, subject, line.proves(need)); err != nil {
			return nil, err
		}
	}
	switch {
	case len(missing.steps) == 0:
		return unclear, nil
	case unclear != nil:
		unclear.Instead += " These steps come first:" + missing.list()
		return unclear, tracker.Unread
	}
	objection := &engine.Objection{What: name + " needs these steps first:" + missing.list(), About: a.command}
	return objection, tracker.Unread
}

// targetOf returns what an attempt is for. Finding its branches takes git, so it does that only where a step has any.
func (r stepRule) targetOf(f *engine.Facts, a attempt) Target {
	if a.command == nil {
		return Target{}
	}
	run, isGit := gitcmd.Parse(a.command)
	target := Target{Pushed: isGit && run.Subcommand == "push"}
	if slices.ContainsFunc(append(r.Before(), r.Step), func(s *Step) bool { return len(s.Branches) > 0 }) {
		target.Branches = f.Effects.Branches(a.command)
	}
	return target
}
