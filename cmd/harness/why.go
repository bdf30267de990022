package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/ui"
	"github.com/harness/harness/internal/finding"
)

func whyVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "why [N]",
		Short: "Show the last decisions: did harness do that?",
		Long:  "Show the last N warnings, questions and refusals in this project (10 by default), newest first, and how many calls passed.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			count, err := strconv.Atoi(append(args, "10")[0])
			if err != nil || count < 1 {
				return finding.Usage.In("", strconv.Quote(args[0])+" is not a number of decisions", "give a whole number above 0")
			}
			return finish(c, c.app.Why(count), nil, ui.Account, nil)
		},
	}
}
