package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/ui"
)

func addVerb(c *cli) *cobra.Command {
	var dryRun bool
	verb := &cobra.Command{
		Use:   "add [RECIPE...]",
		Short: "Copy ready-made gates into the manifest",
		Long: "Copy recipes, with their comments and tests, into the manifest, where they are yours to change. " +
			"Nothing is in force until you apply it. Without a name, list the recipes.",
		Example: "  harness add\n  harness add secrets git-hooks && harness apply",
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				menu, err := c.app.Recipes()
				return finish(c, menu, err, ui.Menu, nil)
			}
			added, err := c.app.Add(names, dryRun)
			return finish(c, added, err, ui.Added, nil)
		},
	}
	verb.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be added, and write nothing")
	return verb
}
