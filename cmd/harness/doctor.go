package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/app"
)

func doctorVerb(c *cli) *cobra.Command {
	verb := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the hooks will fire, yours and anyone's",
		Long: `Check every hook in the user, project and local settings, with or without a
manifest. With one, also check the wiring, contracts, the package and this
machine, and run the wired gate as the host would. It changes nothing, and runs
none of the project's code unless you pass --run-hooks.`,
		Args: cobra.NoArgs,
	}
	runHooks := verb.Flags().Bool("run-hooks", false, "also run the manifest's own hooks on a sample event")
	return c.checkVerb(verb, noProblems, func([]string) (app.Check, error) { return c.app.Doctor(*runHooks), nil })
}
