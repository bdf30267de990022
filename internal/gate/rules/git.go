package rules

import (
	"cmp"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.GitGate) engine.Rule { return gitRule{g} })
}

// gitRule objects to git commands that lose work or, with deny: writes, that do more than inspect.
type gitRule struct{ *manifest.GitGate }

const (
	inspectInstead = "Look with `git status`, `git diff`, `git log` or `git show`, " +
		"and leave changes to the repository to the user or the agent that called you."
	spellOutInstead = "Write the git command out in plain words. " + inspectInstead
)

func (r gitRule) Judge(f *engine.Facts) (*engine.Objection, error) {
	runs, err := f.Effects.GitCalls()
	for _, run := range runs {
		if objection := r.judgeRun(run, f.Effects.Loss(run.Command)); objection != nil {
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
			Instead: inspectInstead,
		}
	case loss != nil && !slices.ContainsFunc(exceptions, loss.ExcusedBy):
		return &engine.Objection{What: name + " " + loss.What + ".", Instead: loss.Instead}
	}
	return nil
}
