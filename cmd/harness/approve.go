package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/harness/harness/internal/cli/ui"
)

func approveVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "approve [WORKFLOW/]STEP",
		Short: "Give your yes to a workflow's step, from a terminal",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			approval, err := c.app.Approve(args[0], term.IsTerminal(int(os.Stdin.Fd())))
			return finish(c, approval, err, ui.Approved, nil)
		},
	}
}
