package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/app"
)

func ciVerb(c *cli) *cobra.Command {
	verb := &cobra.Command{
		Use:   "ci",
		Short: "Run every check that a pull request needs",
		Long: `Run validate, apply --check, verify and test in one. It needs nothing on the
machine but harness and git, and changes nothing.`,
		Example: "  harness ci --since origin/main --format github",
		Args:    cobra.NoArgs,
	}

	since := verb.Flags().String("since", "", "also fail on a change since this git `REF` that loosens the policy")
	return c.checkVerb(verb, func() string { return "All checks passed." }, func([]string) (app.Check, error) {
		if !verb.Flags().Changed("since") {
			return c.app.CI(nil)
		}
		return c.app.CI(since)
	})
}
