package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/app"
	"github.com/harness/harness/internal/ui"
)

func validateVerb(c *cli) *cobra.Command {
	var strict bool
	verb := &cobra.Command{
		Use:   "validate",
		Short: "Check the manifest",
		Long:  "Report every fault in harness.yaml and in the settings that it goes into, each with its place and a fix.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			check, err := c.app.Validate()
			return finish(c, check, err, ui.Verdict("harness.yaml is valid."), func(check app.Check) bool { return check.Fails(strict) })
		},
	}
	verb.Flags().BoolVar(&strict, "strict", false, "exit 1 on warnings too")
	return verb
}
