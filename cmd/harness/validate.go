package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/app"
)

func validateVerb(c *cli) *cobra.Command {
	return c.checkVerb(&cobra.Command{
		Use:   "validate",
		Short: "Check the manifest",
		Long:  "Report every fault in harness.yaml and in the settings that it goes into, each with its place and a fix.",
		Args:  cobra.NoArgs,
	}, func() string { return c.app.Manifest() + " is valid." }, func([]string) (app.Check, error) {
		return c.app.Validate()
	})
}
