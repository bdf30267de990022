package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/cli/ui"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/manifest"
)

func configVerb(c *cli) *cobra.Command {
	verb := &cobra.Command{
		Use:   "config",
		Short: "Read or change one key of the manifest",
		Long:  "A key is a path through the manifest, with items by name, such as gates.big-reads.mode.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return finding.Usage.In("", "config needs get or set", "see `harness config --help`")
		},
	}

	verb.AddCommand(&cobra.Command{
		Use:   "get KEY",
		Short: "Print a key's value, or its default",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			setting, err := c.app.Get(args[0])
			return finish(c, setting, err, ui.Setting, nil)
		},
	}, setVerb(c))
	return verb
}

func setVerb(c *cli) *cobra.Command {
	var dryRun bool
	verb := &cobra.Command{
		Use:     "set KEY VALUE",
		Short:   "Edit the manifest, keeping its comments, and apply it",
		Example: "  harness config set gates.big-reads.mode block\n  harness config set gates.crew.types '[coder, qa]'",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			run, text := c.app.Apply, ui.Applied
			if dryRun {
				run, text = c.app.Preview, ui.DryRun
			}

			set := func(m *manifest.Manifest) ([]byte, error) { return m.Set(args[0], args[1]) }
			outcome, err := run(install.ApplyOptions{Edit: set})
			return finish(c, outcome, err, text, app.Outcome.Refused)
		},
	}
	verb.Flags().BoolVar(&dryRun, "dry-run", false, "show the diff of each file, and write nothing")
	return verb
}
