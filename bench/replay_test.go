package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/transcripttest"
	"github.com/harness/harness/internal/scratch"
)

// pastLines are what the made-up agents ran. Each has a number put in, so that few are alike. One loses work.
var pastLines = []string{
	"git status --short && git diff --stat -- src/part%d.ts", "sed -n '1,%dp' src/app.ts", "ls -la src/part%d",
	"npm test -- part%d 2>&1 | tail -40", "grep -rn 'task%d' src | head -20", "cat src/part%d.ts",
	"git add src/part%d.ts && git commit -m 'fix: a part'", "rm -rf dist/part%d && npm run build",
	"cd src && python3 - <<'EOF'\nprint(open('part%d.ts').read())\nEOF", "git log --oneline -%d",
	"mkdir -p out/%d && cp src/app.ts out/", "find src -name 'part%d*' | xargs wc -l", "git reset --hard HEAD~%d",
	"git push origin topic%d", "", "",
}

// withTranscripts returns a repository, without a manifest, in which the four hosts have made that many calls. Each
// call takes 20 KB of their transcripts, and one in eight writes a file.
func withTranscripts(b *testing.B, calls int) scratch.Project {
	const callsInSession = 250
	p, home := scratch.New(b), scratch.New(b)
	p.Env = scratch.Env(home.Root)
	p.Write("src/app.ts", sourceOf(2000))
	p.Sh("git init -q -b main && git add . && git commit -qm start")
	text, output := sourceOf(4000), sourceOf(18_700)
	for i := range calls / callsInSession {
		session := transcripttest.Session{
			Host:   transcripttest.Hosts[i%len(transcripttest.Hosts)],
			ID:     fmt.Sprint("session-", i),
			Dir:    p.Root,
			Branch: "main",
			Start:  time.Now().Add(-time.Duration(i+1) * time.Hour),
		}
		for j := range callsInSession {
			number := i*callsInSession + j
			call := transcripttest.Call{Path: p.Path(fmt.Sprintf("src/part%d.ts", number)), Text: text, Output: output}
			if line := pastLines[number%len(pastLines)]; line != "" {
				call.Command = fmt.Sprintf(line, number)
			}
			session.Calls = append(session.Calls, call)
		}
		session.SaveIn(home)
	}
	var kilobytes int
	if _, err := fmt.Sscan(home.Sh("sync; du -sk --apparent-size ."), &kilobytes); err != nil || kilobytes*1024 < calls*20_000 {
		b.Fatalf("%d KiB of transcripts for %d calls: %v", kilobytes, calls, err)
	}
	result := gjson.Parse(p.Sh("harness replay --json"))
	if int(result.Get("calls").Int()) != calls || int(result.Get("decisions.#").Int()) != calls/len(pastLines) {
		b.Fatalf("%s calls, and %s decisions", result.Get("calls"), result.Get("decisions.#"))
	}
	return p
}

// BenchmarkReplay has 10,000 calls in 200 MB of transcripts, and then ten times that.
func BenchmarkReplay(b *testing.B) {
	replayIn := func(p scratch.Project) job {
		return job{line: "env " + strings.Join(p.Env, " ") + " harness replay -C " + p.Root + " >/dev/null"}
	}
	p := withTranscripts(b, 10_000)
	small, large := replayIn(p), replayIn(withTranscripts(b, 100_000))
	b.Run("10000", func(b *testing.B) {
		// One run of the floor is too short a sample beside one of replay.
		jobs := append(slices.Repeat([]job{floor(p, small)}, 21), small)
		times := medians(b, p, jobs...)
		report(b, times[21], slices.Sorted(slices.Values(times[:21]))[10], 1000)
		mb := small.peak(b, p)
		b.ReportMetric(mb, "MB")
		if mb >= 100 {
			b.Errorf("%.1f MB, and the limit is 100", mb)
		}
	})
	b.Run("100000", func(b *testing.B) {
		// Ten runs of the smaller take as long as one of the larger. Half come before it and half after, so that a machine
		// whose speed drifts slows both alike.
		const rounds = 5
		fiveSmall := job{line: strings.Repeat(small.line+"; ", 5)}
		times := medians(b, p, slices.Repeat([]job{fiveSmall, large, fiveSmall}, rounds)...)
		var pairs [][2]float64
		for round := range slices.Chunk(times, 3) {
			pairs = append(pairs, [2]float64{round[1], (round[0] + round[2]) / 10})
		}
		slices.SortFunc(pairs, func(a, b [2]float64) int { return cmp.Compare(a[0]/a[1], b[0]/b[1]) })
		// Each byte is read once, so the ratio is close to 10, and runs differ by a tenth.
		report(b, pairs[rounds/2][0], pairs[rounds/2][1], 11)
		growth := large.peak(b, p) / small.peak(b, p)
		b.ReportMetric(growth, "x-memory")
		if growth > 10 {
			b.Errorf("%.1f times the memory, and the limit is 10", growth)
		}
	})
}
