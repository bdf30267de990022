package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/state"
)

func BenchmarkIdleApply(b *testing.B) {
	p, apply := scratch.New(b), job{line: "harness apply >/dev/null"}
	p.Sh("git init -q && harness init --template roles && harness apply")
	compare(b, p, apply, floor(p, apply), 7)
}

// BenchmarkWhy compares a journal whose every file is full with one of a few records.
func BenchmarkWhy(b *testing.B) {
	var jobs []job
	var p scratch.Project
	for _, rounds := range []int{90_000, 10} {
		p = scratch.New(b)
		p.Sh("git init -q && harness init && harness apply")
		log := journal.Of(state.Project(p.Root))
		for range rounds {
			for _, kind := range []journal.Kind{journal.Pass, journal.Decision, journal.Session} {
				if err := log.Append(journal.Record{Time: time.Now(), Kind: kind, Verdict: event.Block, Rule: "keep-work", Detail: "git reset --hard"}); err != nil {
					b.Fatal(err)
				}
			}
		}
		jobs = append(jobs, job{line: "harness why -C " + p.Root + " >/dev/null"})
	}
	compare(b, p, jobs[0], jobs[1], 1.1)
}

// BenchmarkTenTimes compares each verb on two projects, of which one has ten times as much of something.
func BenchmarkTenTimes(b *testing.B) {
	hook := `{"matcher": "Bash", "hooks": [{"type": "command", "command": "theirs %d"}]},`
	for name, fill := range map[string]func(scale int) (manifest, settings string){
		"hooks": func(scale int) (string, string) {
			return "hooks:\n" + repeat(300*scale, "  - {name: h%d, event: PreToolUse, matcher: Bash, command: ours %[1]d}\n"),
				`{"hooks": {"PreToolUse": [` + repeat(300*scale, hook) + `{"hooks": []}]}}`
		},
		"size": func(scale int) (string, string) {
			return "gates: [{name: g, kind: git}]\nsettings: {claude: {permissions: {allow: [" + repeat(10*scale, "Ours%d, ") + "]}}}",
				`{"permissions": {"allow": [` + repeat(30_000*scale, "\n\"Bash(tool%d *)\",") + `"Read"]}}`
		},
	} {
		var projects []scratch.Project
		for _, scale := range []int{10, 1} {
			p := scratch.New(b)
			manifest, settings := fill(scale)
			p.Write("harness.yaml", "version: 1\n"+manifest)
			p.Write(".claude/settings.json", settings)
			p.Sh("git init -q")
			projects = append(projects, p)
		}
		in := func(p scratch.Project) job {
			return job{line: "cd " + p.Root + " && for verb in apply apply doctor uninstall; do harness $verb >/dev/null || exit; done"}
		}
		b.Run(name, func(b *testing.B) {
			p := projects[0]
			compare(b, p, in(p), in(projects[1]), 10)
			large, small := in(p).peak(b, p), in(projects[1]).peak(b, p)
			if b.ReportMetric(large/small, "x-memory"); large > 10*small {
				b.Errorf("%.1f times the memory, and the limit is 10", large/small)
			}
		})
	}
}

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}
