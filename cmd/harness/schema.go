package main

import (
	"github.com/spf13/cobra"

	"github.com/harness/harness/manifest"
)

func schemaVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the manifest's JSON Schema",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { c.out.Raw(manifest.Schema()) },
	}
}
