package rules

import (
	"cmp"
	"fmt"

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
			matching := effects.Matching(denied, command)
			if matching == nil || f.Effects.Allows(effects.Patterns(r.Allow...), denied, matching) {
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

// objectionTo returns nil for a command that is for none of the gate's branches.
func (r commandRule) objectionTo(f *engine.Facts, denied shell.Pattern, command *shell.Command) *engine.Objection {
	name := phrase.Quoted(command.String())
	if len(r.Branches) == 0 {
		which := byMode(r.Mode, "agents may not run on their own", "this project warns of")
		return &engine.Objection{
			What:    fmt.Sprintf("%s matches %s, which %s.", name, phrase.Quoted(denied.String()), which),
			Instead: ifRefused(r.Mode, "Go on without it, or ask the user to run it."),
		}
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
		What: fmt.Sprintf("%s is for branch %s, where %s.", name, phrase.Quoted(branch.String()),
			byMode(r.Mode, "agents may not run it on their own", "this project warns of it")),
		Instead: ifRefused(r.Mode, "Use another branch, or ask the user to run it."),
	}
}
