package shell_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/harness/harness/internal/shell"
)

func TestNoLineExpandsWithoutBound(t *testing.T) {
	for name, line := range map[string]string{
		"open braces":    "echo " + strings.Repeat("{", 20_000),
		"nested braces":  "echo " + strings.Repeat("{a,", 200_000) + strings.Repeat("}", 200_000),
		"brace products": "echo " + strings.Repeat("{1..9}", 30),
		"long prefix":    "echo '" + strings.Repeat("x", 500_000) + "'{1..16000}",
		"doubling":       "a=xxxxxxxx; " + strings.Repeat("a=$a$a; ", 60) + "echo $a",
		"subshells":      strings.Repeat("( ", 200_000),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read, err := shell.Read(line, shell.Context{Dir: t.TempDir()})
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 512 {
			t.Errorf("%s: allocated %d MiB for %d commands (%v)", name, allocated, len(read.Commands), err)
		}
	}
}
