package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// runGate answers one event. A person's own launcher adds its scope and its site's
// root. It never fails: a panic's exit status 2 would be a refusal to the host.
func runGate(host, event string, scoped []string) {
	defer func() { _ = recover() }()
	dir, _ := os.Getwd()
	root := disk.Resolve(dir)
	site := project.Shared.At(root)
	if len(scoped) > 0 || !disk.Exists(site.Launcher()) {
		root = project.Around(root)
	}
	if site.Root = root; len(scoped) > 1 {
		site = project.Site{Root: disk.Resolve(project.Site{Root: dir}.Path(scoped[1])), Scope: project.Scope(scoped[0])}
	}
	_, _ = os.Stdout.Write(gate.Answer(root, site, manifest.Host(host), event, os.Stdin))
}

func gateVerb(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:    "gate HOST EVENT",
		Short:  "Answer one hook event from standard input; hosts run this",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			err := os.Chdir(c.dir)
			if err == nil {
				runGate(args[0], args[1], nil)
			}
			return err
		},
	}
}
