// Command harness wires hooks and gates into coding agents, from one manifest.
// Each verb is a file that binds flags, makes one call into internal/cli/app, and
// hands the result to internal/cli/ui.
package main

import (
	"os"

	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/release"
)

func main() {
	release.IsHarness = true
	// Where this program is the gate binary, a tool call doesn't wait for the verbs to be set up.
	if !gate.Serve(os.Args[1:]) {
		os.Exit(execute(os.Args[1:]))
	}
}
