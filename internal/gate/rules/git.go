package rules

import (
	"cmp"
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/stake"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.GitGate) *engine.Rule {
		if g.Deny == manifest.DenySkippingHooks {
			return &engine.Rule{Judge: gitHooksRule{g}.judge}
		}

		rule := &engine.Rule{Judge: gitRule{g}.judge}
		if g.Deny != manifest.DenyWrites {
			rule.BlindSpot.Needs = "the changes and branches of the time, to judge a discard of named files or a branch"
		}
		if g.OwnEdits == manifest.AllowOwnEdits {
			followStake(rule)
		}
		return rule
	})
}

// gitRule objects to git commands that lose work or, with deny: writes, that do more than inspect.
type gitRule struct{ *manifest.GitGate }

const (
	inspectInstead = "Look with `git status`, `git diff`, `git log` or `git show`, " +
		"and leave changes to the repository to the user or the agent that called you."
	spellOutInstead = "Write the git command out in plain words. " + inspectInstead
)

func (r gitRule) judge(f *engine.Facts) (*engine.Objection, error) {
	runs, failure := f.Effects.GitCalls()
	for _, run := range runs {
		loss, err := f.Effects.Loss(run.Command)
		isOwn, ownErr := r.losesOnlyOwnEdits(f, loss)
		if isOwn {
			loss = nil
		}

		if objection := r.judgeRun(run, loss); objection != nil {
			objection.About = run.Command
			return objection, cmp.Or(err, ownErr)
		}
		failure = cmp.Or(failure, err, ownErr)
	}

	unread := f.Effects.CheckReadable("git")
	if unread != nil && r.Deny == manifest.DenyWrites {
		return &engine.Objection{What: unread.Error() + ".", Instead: spellOutInstead}, nil
	}
	return nil, cmp.Or(unread, failure)
}

// losesOnlyOwnEdits reports whether own_edits lets a loss pass, which may be nil.
func (r gitRule) losesOnlyOwnEdits(f *engine.Facts, loss *gitcmd.Loss) (bool, error) {
	if r.OwnEdits != manifest.AllowOwnEdits || loss == nil || loss.Discard == nil {
		return false, nil
	}
	if len(loss.Discard.Changes) == 0 {
		return true, nil
	}

	taken, err := f.Stake.Discarding(loss.Discard.Top, loss.Discard.Changes)
	if taken.IsUncounted || err != nil {
		return false, err
	}
	work, err := earlierWork(f, taken.Contents)
	return len(work) == 0, err
}

// earlierWork returns those of some contents that are at stake: the only copies, unless this turn made them.
func earlierWork(f *engine.Facts, contents []stake.Content) ([]stake.Content, error) {
	isOwn := func(content stake.Content) bool { return content.Owner == points.ThisTurn }
	return f.Stake.OnlyCopies(slices.DeleteFunc(slices.Clone(contents), isOwn))
}

func (r gitRule) judgeRun(run *gitcmd.Call, loss *gitcmd.Loss) *engine.Objection {
	effect := run.Effect()
	if effect == gitcmd.Inspects && loss == nil {
		return nil
	}

	exceptions := slices.DeleteFunc(effects.Patterns(r.Allow...), func(p shell.Pattern) bool { return !run.Matches(p) })
	mustInspect := r.Deny == manifest.DenyWrites && len(exceptions) == 0
	name := phrase.Quoted(run.String())
	switch {
	case mustInspect && effect == gitcmd.Unresolved:
		return &engine.Objection{
			What:    name + " is not known to be a git command that only inspects.",
			Instead: spellOutInstead,
		}
	case mustInspect && effect == gitcmd.Writes:
		return &engine.Objection{
			What: name + " changes the repository, and only inspection is " +
				byMode(r.Mode, "allowed", "expected") + " here.",
			Generic: inspectInstead,
		}
	case loss != nil && !slices.ContainsFunc(exceptions, loss.ExcusedBy):
		return objectionToLoss(name, loss)
	}
	return nil
}
