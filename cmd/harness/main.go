// Command harness wires hooks and gates into coding agents, from one manifest.
// Each verb is a file that binds flags, makes one call into internal/cli/app, and
// hands the result to internal/cli/ui.
package main

import (
	"os"
	"slices"
	"strings"
)

func main() {
	// The gate runs before every tool call, so it doesn't wait for the verbs to be set up.
	if args := os.Args[1:]; len(args) >= 3 && args[0] == "gate" && !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		runGate(args[1], args[2], args[3:])
		return
	}
	os.Exit(execute(os.Args[1:]))
}
