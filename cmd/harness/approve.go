package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/harness/harness/internal/cli/ui"
)

func approveVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "approve [[WORKFLOW/]STEP]",
		Short: "Let the last refused call through once, or give your yes to a workflow's step",
		Long: "Without a step, approve lets the newest refused call of this work tree through once, within 15 minutes.\n" +
			"You can also type either form as your whole message to the agent.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			atTerminal := term.IsTerminal(int(os.Stdin.Fd()))
			if len(args) == 0 {
				approval, err := c.app.ApproveCall(atTerminal)
				return finish(c, approval, err, ui.ApprovedCall, nil)
			}

			approval, err := c.app.ApproveStep(args[0], atTerminal)
			return finish(c, approval, err, ui.ApprovedStep, nil)
		},
	}
}
