package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/harness/harness/internal/app"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/options"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/ui"
)

// The exit statuses other than success.
const (
	exitFindings = 1
	exitUnusable = 2
)

// cli is what the verbs share.
type cli struct {
	dir   string
	json  bool
	flags options.Options

	app app.App
	out ui.Printer
	// started says that the command line was understood.
	started bool
	status  int
}

var verbs = []func(*cli) *cobra.Command{
	initVerb, validateVerb, applyVerb, diffVerb, doctorVerb, statusVerb, whyVerb, reportVerb, explainVerb, testVerb,
	runVerb, approveVerb, configVerb, pauseVerb, resumeVerb, undoVerb, uninstallVerb, schemaVerb, versionVerb, gateVerb,
}

func execute(args []string) int {
	c := &cli{}
	root := &cobra.Command{
		Use:   "harness",
		Short: "Enforce one manifest of hooks and gates on your coding agents",
		Long: `harness merges the hooks and gates of harness.yaml into your coding agent's
settings, without disturbing anything else in them.

Start with ` + "`harness init && harness apply`" + `.

Exit status: 0 is fine, warnings included; 1 is findings, drift or a refusal;
2 is wrong usage, or input that can't be used.`,
		Version:           release.Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: c.start,
	}
	cobra.EnableCommandSorting = false
	root.SetVersionTemplate("harness {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.StringVarP(&c.dir, "directory", "C", ".", "run as if started in `DIR`")
	flags.BoolVar(&c.json, "json", false, "print JSON; short for --format json")
	flags.StringVar((*string)(&c.flags.Format), "format", "", "print in this `FORMAT`: text or json")
	flags.StringVar((*string)(&c.flags.Color), "color", "", "`WHEN` to use colour: auto, always or never")
	for _, verb := range verbs {
		root.AddCommand(verb(c))
	}
	root.AddCommand(completionVerb(root))
	root.SetArgs(args)
	verb, err := root.ExecuteC()
	if err == nil {
		return c.status
	}
	if !c.started {
		c.json = slices.Contains(args, "--json")
		err = finding.Usage.In("", strings.Join(strings.Fields(err.Error()), " "), "see `"+verb.CommandPath()+" --help`")
	}
	return c.fail(err)
}

func (c *cli) options() (options.Options, error) {
	if c.json {
		c.flags.Format = options.JSON
	}
	return options.Load(c.flags)
}

func (c *cli) start(verb *cobra.Command, _ []string) error {
	if err := verb.ValidateFlagGroups(); err != nil {
		return err
	}
	c.started = true
	chosen, err := c.options()
	if err == nil {
		c.out = ui.New(os.Stdout, chosen)
		c.app, err = app.New(c.dir)
	}
	return err
}

// fail prints why a verb couldn't do its job, and returns the exit status.
func (c *cli) fail(err error) int {
	chosen, _ := c.options() // if they are faulty, that is the error
	stream := os.Stderr
	if chosen.Format == options.JSON {
		stream = os.Stdout
	}
	ui.Show(ui.New(stream, chosen), app.Check{Findings: finding.From(err)}, ui.Findings)
	if _, refused := errors.AsType[finding.Refusal](err); refused {
		return exitFindings
	}
	return exitUnusable
}

// finish prints a verb's result, and sets exit status 1 if the result fails.
func finish[T any](c *cli, result T, err error, text func(ui.Printer, T), fails func(T) bool) error {
	if err != nil {
		return err
	}
	if ui.Show(c.out, result, text); fails != nil && fails(result) {
		c.status = exitFindings
	}
	return nil
}
