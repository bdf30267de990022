package rules

import (
	"cmp"
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/git"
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
			followOwnWork(rule)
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
	runs, err := f.Effects.GitCalls()
	for _, run := range runs {
		loss := f.Effects.Loss(run.Command)
		if loss != nil && r.losesOnlyOwnEdits(f, loss) {
			loss = nil
		}
		if objection := r.judgeRun(run, loss); objection != nil {
			objection.About = run.Command
			return objection, nil
		}
	}
	unread := f.Effects.CheckReadable("git")
	if unread != nil && r.Deny == manifest.DenyWrites {
		return &engine.Objection{What: unread.Error() + ".", Instead: spellOutInstead}, nil
	}
	return nil, cmp.Or(unread, err)
}

// losesOnlyOwnEdits reports whether own_edits lets a loss pass.
func (r gitRule) losesOnlyOwnEdits(f *engine.Facts, loss *gitcmd.Loss) bool {
	if r.OwnEdits != manifest.AllowOwnEdits || loss.Discard == nil {
		return false
	}
	isEarlierWork := func(change git.Change) bool { return !f.OwnWork.HasChange(loss.Discard.Top, change) }
	return f.Hypothetical || !slices.ContainsFunc(loss.Discard.Changes, isEarlierWork)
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
		return &engine.Objection{What: name + " " + loss.What + ".", Instead: loss.Instead}
	}
	return nil
}
