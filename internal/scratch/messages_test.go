package scratch_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

func TestFaultOfMessages(t *testing.T) {
	const refusal = "harness refused this (rule=r): no.\n"
	for text, isFaulty := range map[string]bool{
		refusal + "Run `git stash push -u -- src` first.":     false,
		refusal + "Remove the lines that you added.":          false,
		refusal + "Commit, ignore or remove those files.":     true,
		refusal + "Run `git clean -fd`, and try again.":       true,
		"harness asks (rule=r): these steps come first:\n- a": true,
		"harness: " + strings.Repeat("long ", 40) + "end.":    true,
	} {
		if fault := scratch.FaultOfMessages(text); (fault != "") != isFaulty {
			t.Errorf("%q: got %q", text, fault)
		}
	}
}
