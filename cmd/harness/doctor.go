package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/app"
	"github.com/harness/harness/internal/ui"
)

func doctorVerb(c *cli) *cobra.Command {
	var strict bool
	verb := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the hooks will fire",
		Long:  "Check the manifest, the wiring and this machine, and run the wired gate as the host would. It changes nothing.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return finish(c, c.app.Doctor(), nil, ui.Verdict("No problems found."), func(check app.Check) bool { return check.Fails(strict) })
		},
	}
	verb.Flags().BoolVar(&strict, "strict", false, "exit 1 on warnings too")
	return verb
}
