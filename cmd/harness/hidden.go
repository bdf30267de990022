package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/cli/options"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/store/limits"
)

// hiddenVerbs are those that the gate binary and package install run. Faulty options must not get in their way.
func hiddenVerbs(c *cli) []*cobra.Command {
	verb := func(name, short string, run func() error) *cobra.Command {
		return &cobra.Command{
			Use:              name,
			Short:            short,
			Hidden:           true,
			Args:             cobra.NoArgs,
			PersistentPreRun: func(*cobra.Command, []string) { c.started = true },
			RunE:             func(*cobra.Command, []string) error { return run() },
		}
	}
	return []*cobra.Command{
		verb(release.LayGateVerb, "Lay down the gate binary", install.LayGate),
		verb(limits.StoreVerb, "Store the limits among the options, for the gate", options.StoreLimits),
	}
}
