package effects_test

import (
	"testing"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
)

func TestASwitchIsReadAsHarnessReadsIt(t *testing.T) {
	for option, want := range map[shell.Word]bool{
		"--force": true, "--force=true": true, "--force=1": true, "--force=True": true,
		"--force=false": false, "--force=0": false, "--update": false,
	} {
		run, isHarness := effects.AsHarnessRun(&shell.Command{Args: []shell.Word{"harness", "apply", option}, Dir: "/"})
		if !isHarness || run.IsOn("force") != want {
			t.Errorf("%s: force is not %t", option, want)
		}
	}
}
