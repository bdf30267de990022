package effects

import (
	"cmp"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/repo/git"
)

// Git returns the line with its runs of git. [Effects.GitCalls] has the error.
func (e *Effects) Git() *gitcmd.Line {
	if e.gitLine == nil {
		e.gitLine, e.gitErr = gitcmd.Read(e.git(), e.Line())
	}
	return e.gitLine
}

// GitCalls returns the runs of git in the line, with aliases resolved.
func (e *Effects) GitCalls() ([]*gitcmd.Call, error) {
	branchesOf := func(call *gitcmd.Call) ([]shell.Word, error) { return e.Branches(call.Command) }
	calls, err := inScope(e, e.Git().Calls, branchesOf)
	return calls, cmp.Or(e.lineErr, e.gitErr, err)
}

func (e *Effects) git() *git.Client { return e.setting.Repository.Git }

// Loss returns the work that a command of the line would destroy through git, or nil.
func (e *Effects) Loss(command *shell.Command) (*gitcmd.Loss, error) {
	if e.losses == nil {
		e.losses = e.Git().Losses()
	}
	return e.losses[command].Loss, e.losses[command].Err
}
