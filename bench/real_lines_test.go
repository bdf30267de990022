package bench

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
)

// BenchmarkRealLines gives the gate a seeded sample of the lines that agents ran in published sessions, as text, in a
// repository of 20,000 files. It reports the mean time of both events of a call, as a multiple of git status.
func BenchmarkRealLines(b *testing.B) {
	const sampled = 300
	corpus := scratch.In(b, scratch.Shared(b, "real-lines")).Read("lines.jsonl")
	rows := slices.Collect(strings.Lines(corpus))
	p := withStarter(b, 20_000)
	wiredAt(p, "UserPromptSubmit", `"prompt":"go"`).run(b, p)

	var calls [][2]job
	for _, row := range rand.New(rand.NewPCG(1, 1)).Perm(len(rows))[:sampled] {
		call := shellCall(strings.ReplaceAll(gjson.Get(rows[row], "command").Str, "/home/dev/project", p.Root))
		before := wiredAt(p, "PreToolUse", call)
		before.line = "{ " + before.line + "; } >/dev/null"
		calls = append(calls, [2]job{before, wiredAt(p, "PostToolUse", call)})
	}

	b.Run("ignored-data", func(b *testing.B) { reportMean(b, p, calls, 1.2) })
	p.Sh("rm -rf data")
	b.Run("no-data", func(b *testing.B) { reportMean(b, p, calls, 0.8) })
}

func reportMean(b *testing.B, p scratch.Project, calls [][2]job, most float64) {
	b.Helper()
	var gate, status, count float64
	for b.Loop() {
		for _, events := range calls {
			gate += events[0].run(b, p) + events[1].run(b, p)
			status += job{line: "git status >/dev/null"}.run(b, p)
			count++
		}
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(gate/count, "ms")
	b.ReportMetric(status/count, "status-ms")
	b.ReportMetric(gate/status, "x-status")
	if gate/status > most {
		b.Errorf("%.3g times git status, and the limit is %.3g", gate/status, most)
	}
}
