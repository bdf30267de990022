package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/cli/ui"
)

func undoVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "undo",
		Short: "Take back the last apply or uninstall",
		Long: `Restore the files that the last apply or uninstall on this machine changed. If
one has changed since, nothing is written.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			outcome, err := c.app.Undo()
			return finish(c, outcome, err, ui.Undone, app.Outcome.Refused)
		},
	}
}
