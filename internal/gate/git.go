package gate

import (
	"errors"

	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

type gitGate struct {
	beforeTool
	*manifest.GitGate
}

func (g gitGate) judge(c *call) (*objection, error) {
	const (
		inspect = "Look with `git status`, `git diff`, `git log` or `git show`, and leave changes to the repository to the user or the agent that called you."
		spell   = "Write the git command out in plain words. "
	)
	line, err := c.shellLine()
	writes := g.Deny == manifest.DenyWrites
	for _, run := range gitcmd.Calls(line) {
		effect := run.Effect()
		if effect == gitcmd.Inspects && c.loss(run) == nil {
			continue
		}
		matched, excused := g.allowed(c, run)
		switch name := quoted(run.String()); {
		case writes && !matched && effect == gitcmd.Unresolved:
			return &objection{about: run.Command, what: name + " is not known to be a git command that only inspects.", instead: spell + inspect}, nil
		case writes && !matched && effect == gitcmd.Writes:
			return &objection{about: run.Command, what: name + " changes the repository, and only inspection is allowed here.", instead: inspect}, nil
		case !excused && c.loss(run) != nil:
			return &objection{about: run.Command, what: name + " " + c.loss(run).What + ".", instead: c.loss(run).Instead}, nil
		}
	}
	if line.UnreadMentions("git") {
		if writes {
			return &objection{what: "the line runs git in a way that can't be read beforehand.", instead: spell + inspect}, nil
		}
		return nil, errors.New("the line runs git in a way that can't be read beforehand")
	}
	return nil, err
}

// allowed reports whether an allow pattern matches the run, and whether one
// also excuses any loss.
func (g gitGate) allowed(c *call, run *gitcmd.Call) (matched, excused bool) {
	for _, pattern := range patterns(g.Allow) {
		if run.Matches(pattern) {
			matched = true
			if loss := c.loss(run); loss == nil || loss.ExcusedBy(pattern) {
				return true, true
			}
		}
	}
	return matched, false
}

// loss returns what a run of git in the call's line would destroy, or nil.
func (c *call) loss(run *gitcmd.Call) *gitcmd.Loss {
	if c.losses == nil {
		c.losses = map[*shell.Command]*gitcmd.Loss{}
		judge := gitcmd.Judge{Line: c.line}
		for _, each := range gitcmd.Calls(c.line) {
			c.losses[each.Command] = judge.Loss(each)
		}
	}
	return c.losses[run.Command]
}
