package ui

import (
	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/manifest"
)

// ApprovedCall prints the result of approve without a step.
func ApprovedCall(p Printer, a app.CallApproval) {
	p.say("Approved `%s`, which %s refused at %s.", a.Call, a.Rule, moment(a.Refused))
	p.say("Tell the agent to try again. The same call passes once, within 15 minutes.")
}

// ApprovedStep prints the result of approve with a step.
func ApprovedStep(p Printer, a app.StepApproval) {
	p.say("Approved %s in %s.", a.Rule, a.Project)
	base := "no commit yet"
	if a.Commit != "" {
		base = "commit " + a.Commit[:12]
	}
	if len(a.Uncommitted) > 0 {
		base += ", with uncommitted changes to " + worktree.Named(a.Uncommitted)
	}

	p.say("The content: %s.", base)
	switch a.ValidFor {
	case "":
		p.say("It holds until those files change.")
	case manifest.ForSession:
		p.say("It holds for the sessions that are running now.")
	default:
		p.say("It holds for %s.", manifest.ValueText("valid_for", jsonedit.Marshal(a.ValidFor)))
	}
}
