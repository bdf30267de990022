package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/ui"
	"github.com/harness/harness/internal/release"
)

func versionVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		// Another release asks the gate binary this, so faulty options must not get in the way.
		PersistentPreRun: func(*cobra.Command, []string) {
			chosen, _ := c.options()
			c.out = ui.New(os.Stdout, chosen)
		},
		Run: func(*cobra.Command, []string) { ui.Show(c.out, ui.Release{Version: release.Version}, ui.Version) },
	}
}
