package shell_test

import (
	"slices"
	"testing"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/scratch"
)

// TestProven checks each claim against bash: where a command is proven, its
// failure must fail the line.
func TestProven(t *testing.T) {
	p := scratch.New(t)
	for line, want := range map[string]bool{
		"false":                                    true,
		"echo a; false":                            true,
		"false && echo a":                          true,
		"cd . && (time false) 2>&1":                true,
		"timeout 5 sh -c 'false'":                  true,
		"echo y | false":                           true,
		"set -o pipefail; false | tail -1":         true,
		"bash -o pipefail -c 'false | cat'":        true,
		"false || exit 1; echo a":                  true,
		"false || exit $?; echo a":                 true,
		"false || { echo no; exit 2; }":            true,
		"cd . || exit; false":                      true,
		"echo false":                               false,
		"false; echo a":                            false,
		"false || true":                            false,
		"false || exit 0":                          false,
		"false || exit 256":                        false,
		"false || (exit 1); echo a":                false,
		"false || sh -c 'exit 1'; echo a":          false,
		"false || { echo no; exit; }":              false,
		"false || { exit 0; exit 1; }":             false,
		"true || false":                            false,
		"false | tail -1":                          false,
		"false &":                                  false,
		"! false":                                  false,
		"echo $(false)":                            false,
		"if false; then echo a; fi":                false,
		"exit 0; false":                            false,
		"exec true; false":                         false,
		"trap 'exit 0' EXIT; false":                false,
		"false() { true; }; false":                 false,
		"(false || exit 1); echo a":                false,
		"set -o pipefail; sh -c 'false | cat'":     false,
		"true || { false || exit 1; }; echo a":     false,
		"for i in $NONE; do false || exit 1; done": false,
	} {
		read, err := shell.Read(line, shell.Context{Dir: p.Root})
		got := slices.ContainsFunc(read.Proven, func(c *shell.Command) bool { return c.Program() == "false" })
		if err != nil || got != want {
			t.Errorf("%s: proven is %t (%v)", line, got, err)
		}
		if _, status := p.Try("bash -c " + string(shell.Quote([]string{line}))); want == (status == 0) {
			t.Errorf("%s: bash exits with %d", line, status)
		}
	}
}
