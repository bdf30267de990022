package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/cli/ui"
)

// reportPeriod is how far back a report goes by default.
const reportPeriod = periodFlag(7 * day)

func reportVerb(c *cli) *cobra.Command {
	since := reportPeriod
	var all bool
	verb := &cobra.Command{
		Use:   "report",
		Short: "Show what each rule did, and what was paused, lost or restored",
		Long: `Total the decisions of every rule in force, in all work trees of this repository.
With --open or --format html, the result is one page that also has doctor's
findings, the workflows and the recovery points.`,
		Example: "  harness report --since 30d\n  harness report --open\n  harness report --all --format html >~/report.html",
		Args:    cobra.NoArgs,
	}

	verb.Flags().Var(&since, "since", "how far back to count, such as 12h or 30d")
	verb.Flags().BoolVar(&all, "all", false, "cover every project on this machine")
	output := c.offerPage(verb)

	verb.RunE = func(*cobra.Command, []string) error {
		if !output.isWanted() {
			report, err := c.app.Report(since.start(), all)
			return finish(c, report, err, ui.Report, nil)
		}

		overview, err := c.app.Overview(since.start(), all, ui.New(os.Stderr, c.flags).Progress("projects"))
		if err != nil {
			return err
		}
		return output.show(overview)
	}
	return verb
}
