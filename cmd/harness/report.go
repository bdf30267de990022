package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/ui"
)

func reportVerb(c *cli) *cobra.Command {
	since := periodFlag(7 * 24 * time.Hour)
	verb := &cobra.Command{
		Use:   "report",
		Short: "Total the decisions by rule, with gate time and token use",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return finish(c, c.app.Report(time.Now().Add(-time.Duration(since))), nil, ui.Report, nil)
		},
	}
	verb.Flags().Var(&since, "since", "how far back to count, such as 12h or 30d")
	return verb
}
