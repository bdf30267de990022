package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/ui"
)

func adoptVerb(c *cli) *cobra.Command {
	var dryRun bool
	verb := &cobra.Command{
		Use:   "adopt",
		Short: "Take hand-written hooks and hand edits into the manifest",
		Long: `Give each hook that the manifest doesn't know a name in it, and keep hand edits
of those that it does. Only the manifest changes, and it is created if need be.
The next apply leaves the settings files' bytes as they are.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			adopted, err := c.app.Adopt(dryRun)
			return finish(c, adopted, err, ui.Adopted, nil)
		},
	}
	verb.Flags().BoolVar(&dryRun, "dry-run", false, "show what would be adopted, and write nothing")
	return verb
}
