package effects

import (
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/repo/git"
)

// GitCalls returns the runs of git in the line, with aliases resolved.
func (e *Effects) GitCalls() ([]*gitcmd.Call, error) {
	calls := gitcmd.Calls(e.git(), e.Line())
	return inScope(e, calls, func(call *gitcmd.Call) []shell.Word { return e.Branches(call.Command) }), e.lineErr
}

// GitCall reads a command of the line as a run of git.
func (e *Effects) GitCall(command *shell.Command) (*gitcmd.Call, bool) {
	return gitcmd.ParseFor(e.git(), command)
}

func (e *Effects) git() *git.Client { return e.setting.Repository.Git }

// Loss returns the work that a command of the line would destroy through git, or nil.
func (e *Effects) Loss(command *shell.Command) *gitcmd.Loss {
	if e.losses == nil {
		e.losses = map[*shell.Command]*gitcmd.Loss{}
		judge := gitcmd.Judge{Line: e.Line()}
		for _, run := range gitcmd.Calls(e.git(), e.Line()) {
			e.losses[run.Command] = judge.Loss(run)
		}
	}
	return e.losses[command]
}
