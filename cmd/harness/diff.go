package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/cli/options"
	"github.com/harness/harness/internal/cli/ui"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/manifest"
)

func diffVerb(c *cli) *cobra.Command {
	var since, failOn string
	var exitCode bool
	verb := &cobra.Command{
		Use:   "diff",
		Short: "Show pending changes and drift, or policy changes since a commit",
		Long: `Show what apply would change, and what was edited by hand, entry by entry.
With --since, compare the policy with the one at a git revision, by name and
field by field, and mark each change: it tightens, loosens or is neutral.`,
		Example:     "  harness diff --since origin/main --fail-on loosens --format markdown",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{formatsKey: string(options.Markdown)},
		RunE: func(verb *cobra.Command, _ []string) error {
			switch {
			case verb.Flags().Changed("fail-on") && failOn != string(manifest.Loosens):
				return finding.Usage.In("", fmt.Sprintf("--fail-on can't be %q", failOn),
					"write --fail-on loosens, or --exit-code for any change")
			case verb.Flags().Changed("since"):
				history, err := c.app.Since(since)
				fails := func(h app.History) bool { return (exitCode && len(h.Changes) > 0) || (failOn != "" && h.Loosens()) }
				return finish(c, history, err, ui.History, fails)
			case failOn != "" || c.flags.Format == options.Markdown:
				return finding.Usage.In("", "--fail-on and --format markdown are for the changes since a commit", "add --since REF")
			}

			outcome, err := c.app.Preview(install.ApplyOptions{})
			return finish(c, outcome, err, ui.Pending, func(o app.Outcome) bool { return exitCode && o.Pending() })
		},
	}

	verb.Flags().StringVar(&since, "since", "", "compare with the policy at this git `REF`")
	verb.Flags().BoolVar(&exitCode, "exit-code", false, "exit 1 if there is a difference")
	verb.Flags().StringVar(&failOn, "fail-on", "", "with --since, exit 1 if a change has this `EFFECT`: loosens")
	return verb
}
