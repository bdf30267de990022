package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.CommandGate) engine.Rule { return commandRule{g} })
}

// commandRule objects to the commands that match its patterns.
type commandRule struct{ *manifest.CommandGate }

func (r commandRule) Judge(f *engine.Facts) (*engine.Objection, error) {
	commands, err := f.Effects.Commands()
	for _, denied := range effects.Patterns(r.Commands...) {
		for _, command := range commands {
			if !effects.Matches(denied, command) || r.allows(f, denied, command) {
				continue
			}
			if objection := r.objectionTo(f, denied, command); objection != nil {
				objection.About = command
				return objection, nil
			}
		}
		err = cmp.Or(err, f.Effects.CheckReadable(denied[0]))
	}
	return nil, err
}

func (r commandRule) allows(f *engine.Facts, denied shell.Pattern, command *shell.Command) bool {
	return slices.ContainsFunc(effects.Patterns(r.Allow...), func(allowed shell.Pattern) bool {
		return f.Effects.Excuses(allowed, denied, command)
	})
}

// objectionTo returns nil for a command that is for none of the gate's branches.
func (r commandRule) objectionTo(f *engine.Facts, denied shell.Pattern, command *shell.Command) *engine.Objection {
	name := phrase.Quoted(command.String())
	if len(r.Branches) == 0 {
		objection := &engine.Objection{
			What: fmt.Sprintf("%s matches %s, which agents may not run on their own.", name, phrase.Quoted(denied.String())),
		}
		if r.Mode == manifest.Block {
			objection.Instead = "Go on without it, or ask the user to run it."
		}
		return objection
	}
	branch, guarded := effects.MatchBranch(r.Branches, f.Effects.Branches(command))
	switch {
	case !guarded:
		return nil
	case !branch.Known():
		return &engine.Objection{
			What:    name + " may be for a guarded branch, which can't be told beforehand.",
			Instead: "Write the branch and the folder out in plain words.",
		}
	}
	return &engine.Objection{
		What:    name + " is for branch " + phrase.Quoted(branch.String()) + ", where agents may not run it on their own.",
		Instead: "Use another branch, or ask the user to run it.",
	}
}
