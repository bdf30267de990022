package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/ui"
)

func replayVerb(c *cli) *cobra.Command {
	since := periodFlag(30 * day)
	var changed bool
	verb := &cobra.Command{
		Use:   "replay",
		Short: "Show what the manifest would have refused in past sessions",
		Long: `Judge the calls that agents have made in this project and its work trees, as
their own transcripts on this machine have them. The manifest judges, applied or
not; without one, what init would write. It runs nothing and changes nothing.`,
		Example: "  harness replay --since 90d\n  harness replay --changed",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			progress := ui.New(os.Stderr, c.flags).Progress("MB of transcripts")
			replayed, err := c.app.Replay(since.start(), changed, progress)
			return finish(c, replayed, err, ui.Replayed, nil)
		},
	}

	verb.Flags().Var(&since, "since", "how far back to look, such as 12h or 90d")
	verb.Flags().BoolVar(&changed, "changed", false, "show only the calls that the policy in force decides otherwise")
	return verb
}
