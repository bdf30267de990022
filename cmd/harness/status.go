package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/ui"
)

func statusVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show what is armed and what is paused",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			status, err := c.app.Status()
			return finish(c, status, err, ui.Status, nil)
		},
	}
}
