package gate_test

import (
	"slices"
	"testing"

	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/state"
)

func TestThePathsGateKeepsTheLineOutOfTheJournal(t *testing.T) {
	t.Parallel()
	// The secret looks like no credential, so the journal's own masking would let it through.
	const secret = "plum-orchard"
	for _, c := range []struct{ mode, line, detail string }{
		{"block", "echo " + secret + " >.env", "write .env"},
		{"block", "sed -i s/old/" + secret + "/ .env", "write .env"},
		{"block", "grep " + secret + " .env", "read .env"},
		{"ask", "echo " + secret + " | tee -a .env", "write .env"},
		{"warn", "echo " + secret + " >>.env", "write .env"},
	} {
		p := scratch.New(t)
		apply(t, p, "gates: [{name: secrets, kind: paths, paths: [.env], mode: "+c.mode+"}]")
		send(p, "PreToolUse", shellCall(c.line))

		records := slices.Collect(journal.Of(state.Project(p.Root)).Decisions())
		if len(records) != 1 {
			t.Fatalf("%s: want one decision, got %+v", c.line, records)
		}
		says(t, records[0].Detail, c.detail, "!"+secret)
		// Other tests remove files there meanwhile, so only grep's output tells.
		found, _ := p.Try(`grep -rs ` + secret + ` "$XDG_STATE_HOME"`)
		if found != "" {
			t.Errorf("%s: the state holds the secret:\n%s", c.line, found)
		}
	}
}
