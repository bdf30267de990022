package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// runGate answers one event. It never fails: a panic's exit status 2 would be a
// refusal to the host.
func runGate(host, event string) {
	defer func() { _ = recover() }()
	dir, _ := os.Getwd()
	root := disk.Resolve(dir)
	if !disk.Exists(project.Launcher) {
		if found, ok := project.Find(root); ok {
			root = found
		}
	}
	_, _ = os.Stdout.Write(gate.Answer(root, manifest.Host(host), event, os.Stdin))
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
				runGate(args[0], args[1])
			}
			return err
		},
	}
}
