// Package bench measures the real binary against a floor that is started the
// same way. The two alternate within one run, so a busy machine slows both.
package bench

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) {
	os.Exit(scratch.Main(m, scratch.Harness, scratch.PlainHarness, `go build -o "$1/" ./bench/testdata/floor ./bench/testdata/peak`))
}

// job is a shell line that must succeed without output, and its input.
type job struct{ line, input string }

// run returns the job's time in milliseconds.
func (j job) run(b *testing.B, p scratch.Project) float64 {
	b.Helper()
	sh := exec.CommandContext(b.Context(), "/bin/sh", "-c", j.line)
	sh.Dir, sh.Stdin, sh.Env = p.Root, strings.NewReader(j.input), append(os.Environ(), "CLAUDE_PROJECT_DIR="+p.Root)
	start := time.Now()
	if out, err := sh.CombinedOutput(); err != nil || len(out) > 0 {
		b.Fatalf("%s: %v: %s", j.line, err, out)
	}
	return time.Since(start).Seconds() * 1000
}

// peak returns the memory of the job's largest process, in megabytes.
func (j job) peak(b *testing.B, p scratch.Project) float64 {
	b.Helper()
	p.Env = []string{"CLAUDE_PROJECT_DIR=" + p.Root, "LINE=" + j.line, "INPUT=" + j.input}
	mb, err := strconv.ParseFloat(p.Sh(`printf %s "$INPUT" | peak "$LINE"`), 64)
	if err != nil {
		b.Fatal(err)
	}
	return mb
}

// compare reports and returns the ratio of two jobs' median times, and fails above most.
func compare(b *testing.B, p scratch.Project, subject, floor job, most float64) float64 {
	b.Helper()
	times := medians(b, p, subject, floor)
	report(b, times[0], times[1], most)
	return times[0] / times[1]
}

// medians runs some jobs in turn, again and again, and returns the median time of each.
func medians(b *testing.B, p scratch.Project, jobs ...job) []float64 {
	b.Helper()
	times := make([][]float64, len(jobs))
	for b.Loop() {
		for i, j := range jobs {
			times[i] = append(times[i], j.run(b, p))
		}
	}
	middles := make([]float64, len(jobs))
	for i := range times {
		slices.Sort(times[i])
		middles[i] = times[i][len(times[i])/2]
	}
	return middles
}

func report(b *testing.B, subject, floor, most float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(subject, "ms")
	b.ReportMetric(floor, "floor-ms")
	b.ReportMetric(subject/floor, "x-floor")
	if subject/floor > most {
		b.Errorf("%.3g times the floor, and the limit is %.3g", subject/floor, most)
	}
}

// wired returns the job of Claude Code's PreToolUse entry, for a shell line.
func wired(p scratch.Project, line string) job {
	return job{
		gjson.Get(p.Read(".claude/settings.json"), "hooks.PreToolUse.0.hooks.0.command").Str,
		`{"session_id":"bench","hook_event_name":"PreToolUse","tool_use_id":"toolu_1","cwd":` + string(jsonedit.Marshal(p.Root)) +
			`,"tool_name":"Bash","tool_input":{"command":` + string(jsonedit.Marshal(line)) + `}}`,
	}
}

// floor returns the job of an empty Go program that is given the same input.
func floor(p scratch.Project, like job) job {
	return job{strings.TrimSpace(p.Sh("command -v floor")), like.input}
}

const everyKind = `version: 1
gates:
  - {name: keep-work, kind: git}
  - {name: big-reads, kind: read-size}
  - {name: ast-first, kind: read-after, paths: ["src/**/*.py"], after: scripts/ast.py source}
  - {name: secrets, kind: paths, paths: [".env*", "*.pem"], except: [.env.example]}
  - {name: not-main, kind: command, commands: [git push], branches: [main]}
  - {name: crew, kind: subagents, max_total: 100, max_concurrent: 5}
  - {name: own-policy, kind: self-protect}
`

// readOnly is a line before which no recovery point is saved. BenchmarkStarter has the others.
const readOnly = "git log --oneline 2>&1 | tail -20"

func BenchmarkRolesTemplate(b *testing.B) {
	for _, build := range []struct {
		name, program string
		most, mostMB  float64
	}{{"embedded", "harness", 1.5, 15}, {"go-install", "plain-harness", 2, math.Inf(1)}} {
		b.Run(build.name, func(b *testing.B) {
			p := scratch.New(b)
			p.Sh("git init -q && harness init --template roles && " + build.program + " apply")
			call := wired(p, readOnly)
			ratio := compare(b, p, call, floor(p, call), build.most)
			mb := call.peak(b, p)
			b.ReportMetric(mb, "MB")
			if mb >= build.mostMB {
				// A benchmark that fails prints no metrics.
				b.Errorf("%.1f MB, and the limit is %g; %.3g times the floor", mb, build.mostMB, ratio)
			}
		})
	}
}

// BenchmarkStandIn is BenchmarkRolesTemplate on a machine without the gate binary.
func BenchmarkStandIn(b *testing.B) {
	hash := strings.Repeat("a", 64)
	for name, folder := range map[string]string{
		"npm":    "node_modules/" + release.NpmScope + "/harness-" + runtime.GOOS + "-" + runtime.GOARCH + "/bin",
		"pinned": `"$XDG_DATA_HOME"/harness/pinned/` + hash,
	} {
		b.Run(name, func(b *testing.B) {
			p := scratch.New(b)
			p.Sh("git init -q && harness init --template roles")
			// Nothing is fetched, since no session starts.
			pin := fmt.Sprintf("install: {url: 'http://127.0.0.1:1/', sha256: {%s_%s: %s}}\n", runtime.GOOS, runtime.GOARCH, hash)
			p.Write("harness.yaml", p.Read("harness.yaml")+pin)
			p.Sh(`harness apply; rm -r "$XDG_DATA_HOME/harness"; mkdir -p ` + folder + `; cp "$(command -v harness)" ` + folder)
			refused := wired(p, "rm -rf .git")
			refused.line = "{ " + refused.line + "; } | grep -q deny"
			refused.run(b, p)
			call := wired(p, readOnly)
			compare(b, p, call, floor(p, call), 3)
		})
	}
}

// BenchmarkAgainstPeer has cc-safety-net for its floor, on the same call.
func BenchmarkAgainstPeer(b *testing.B) {
	peer := filepath.Join(scratch.Module(), ".tools/peer/node_modules/.bin/cc-safety-net")
	if _, err := os.Stat(peer); err != nil {
		b.Skip("`make bench-peer` installs cc-safety-net")
	}
	p := scratch.New(b)
	p.Sh("git init -q && harness init --template roles && harness apply")
	call := wired(p, readOnly)
	compare(b, p, call, job{peer + " hook --claude-code", call.input}, 1.0/20)
}

func BenchmarkManyGates(b *testing.B) {
	p, text := scratch.New(b), "version: 1\ngates:\n"
	for i := range 100 {
		text += fmt.Sprintf("  - {name: run-%[1]d, kind: command, commands: [tool%[1]d destroy]}\n  - {name: read-%[1]d, kind: paths, paths: [secrets/%[1]d/*.pem]}\n", i)
	}
	p.Write("harness.yaml", text)
	p.Sh("git init -q && harness apply")
	call := wired(p, "cat README.md | tail -20")
	compare(b, p, call, floor(p, call), 2)
}

func BenchmarkAllowedCall(b *testing.B) {
	p := scratch.New(b)
	p.Write("harness.yaml", everyKind)
	p.Sh("git init -q && harness apply")
	for name, line := range map[string]string{"plain": "go test ./... 2>&1 | tail -20", "git": "git status --short && git diff", "files": "cat README.md >out"} {
		b.Run(name, func(b *testing.B) {
			call := wired(p, line)
			compare(b, p, call, floor(p, call), 2)
		})
	}
}

// BenchmarkManyPaths has a line that names 10,000 files, and lines whose wildcards stand for many.
func BenchmarkManyPaths(b *testing.B) {
	p := scratch.New(b)
	p.Write("harness.yaml", everyKind)
	p.Sh("git init -q && harness apply; mkdir b; cd b; seq 70000 | xargs touch")
	for _, c := range []struct {
		name, line string
		most       float64
	}{
		{"named", "rm " + strings.ReplaceAll(p.Sh("seq -f b/%g 10000"), "\n", " "), 200},
		{"wildcard", "rm b/* && git reset --hard", 450},
		{"root", "rm -rf /*/*", 400},
	} {
		b.Run(c.name, func(b *testing.B) {
			call := wired(p, c.line)
			call.line = "{ " + call.line + "; } >.git/answer"
			compare(b, p, call, floor(p, call), c.most)
			if answer := p.Read(".git/answer"); strings.Contains(answer, "deny") == (c.name == "named") {
				b.Errorf("the answer was %q", answer)
			}
		})
	}
}

// BenchmarkNestedDirectories has a line that makes and enters 400 directories, against one with 100.
func BenchmarkNestedDirectories(b *testing.B) {
	p := scratch.New(b)
	p.Sh("git init -q && harness init && harness apply")

	nested := func(depth int) job { return wired(p, strings.Repeat("mkdir a; cd a; ", depth)) }
	compare(b, p, nested(400), nested(100), 4)
}
