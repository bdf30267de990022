package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/cli/ui"
)

func fleetVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:     "fleet DIR...",
		Short:   "Show where many repositories stand, in one table",
		Long:    "Run doctor in each repository, in parallel. It exits 1 if any has an error.",
		Example: "  harness fleet ~/work/*/",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, dirs []string) error {
			return finish(c, c.app.Fleet(dirs, ui.New(os.Stderr, c.flags).Progress), nil, ui.Fleet, app.Fleet.Fails)
		},
	}
}
