package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/app"
	"github.com/harness/harness/internal/ui"
)

func diffVerb(c *cli) *cobra.Command {
	var since string
	var exitCode bool
	verb := &cobra.Command{
		Use:   "diff",
		Short: "Show pending changes and drift, or policy changes since a commit",
		Long: `Show what apply would change, and what was edited by hand, entry by entry.
With --since, compare the manifest with the one at a git revision, by name and
field by field, so that reordering and comments are no change.`,
		Args: cobra.NoArgs,
		RunE: func(verb *cobra.Command, _ []string) error {
			if verb.Flags().Changed("since") {
				history, err := c.app.Since(since)
				return finish(c, history, err, ui.History, func(h app.History) bool { return exitCode && len(h.Changes) > 0 })
			}
			outcome, err := c.app.Preview(install.Options{})
			return finish(c, outcome, err, ui.Pending, func(o app.Outcome) bool { return exitCode && o.Pending() })
		},
	}
	verb.Flags().StringVar(&since, "since", "", "compare with the manifest at this git `REF`")
	verb.Flags().BoolVar(&exitCode, "exit-code", false, "exit 1 if there is a difference")
	return verb
}
