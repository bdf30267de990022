package bench

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
)

// wiredAt returns the job of one of Claude Code's entries, given more members of its input.
func wiredAt(p scratch.Project, event, members string) job {
	return job{
		gjson.Get(p.Read(".claude/settings.json"), "hooks."+event+".0.hooks.0.command").Str,
		fmt.Sprintf(`{"session_id":"bench","tool_use_id":"toolu_1","cwd":%s,%s}`, jsonedit.Marshal(p.Root), members),
	}
}

// withStarter returns a repository of that many files, with the starter manifest. One file in 500 is changed, and
// git ignores 1,000 files of data.
func withStarter(b *testing.B, files int) scratch.Project {
	b.Helper()
	p := scratch.New(b)
	for i := range files {
		p.Write(fmt.Sprintf("src/%d/%d/%d.go", i/2500, i/50, i), strings.Repeat(fmt.Sprintln("// line of file", i), 100))
	}
	for i := range 1000 {
		p.Write(fmt.Sprintf("data/%d/%d.csv", i/100, i), strings.Repeat(fmt.Sprintln("row of file", i), 100))
	}

	// Git reads the files that are as new as its index again and again, so the index is written once more.
	p.Sh(`git init -q -b main; git config gc.auto 0; echo data/ >>.git/info/exclude
		harness init; harness apply; git add .; git commit -qm start
		git ls-files src | awk 'NR % 500 == 0' | while read -r file; do echo edit >>"$file"; done
		mkdir build; touch build/out; echo build/ >>.git/info/exclude; sleep 1; git status`)
	return p
}

func shellCall(line string) string {
	return `"tool_name":"Bash","tool_input":{"command":` + string(jsonedit.Marshal(line)) + `}`
}

// BenchmarkStarter has the starter manifest in a repository of 50,000 files, of which 100 are changed. The gate is
// timed before each call, and after it. A call that writes edits one of those files, so each point has something new to
// save.
func BenchmarkStarter(b *testing.B) {
	p := withStarter(b, 50_000)
	changed := strings.Fields(p.Sh("git diff --name-only"))[0]
	edit, status := job{line: "echo more >>" + changed}, job{line: "git status >/dev/null"}

	b.Run("prompt", func(b *testing.B) {
		prompt := wiredAt(p, "UserPromptSubmit", `"prompt":"go"`)
		times := medians(b, p, prompt, floor(p, prompt))
		report(b, times[0], times[1], 3)
		startNoGit(b, p, prompt)
	})
	for _, c := range []struct {
		name, call string
		most       float64
	}{
		{"read-only", shellCall("git log -3 && grep -n edit " + changed + " | head"), 1.5},
		{"file-tool", `"tool_name":"Edit","tool_input":{"file_path":"` + p.Path(changed) + `"}`, 2.5},
	} {
		b.Run(c.name, func(b *testing.B) {
			before, after := wiredAt(p, "PreToolUse", c.call), wiredAt(p, "PostToolUse", c.call)
			times := medians(b, p, before, floor(p, before), edit, after)
			report(b, times[0], times[1], c.most)
			b.ReportMetric(times[3]/times[1], "after-x-floor")
			startNoGit(b, p, before, edit, after)
		})
	}
	for _, c := range []struct {
		name, line string
		most       float64
	}{
		{"script", "make test 2>&1 | tail -20", 1.5},
		{"sweep", "rm -rf build && make", 1.5},
		{"search", "find . -name '*.pyc' -delete", 2.5},
	} {
		b.Run(c.name, func(b *testing.B) {
			before, after := wiredAt(p, "PreToolUse", shellCall(c.line)), wiredAt(p, "PostToolUse", shellCall(c.line))
			times := medians(b, p, before, floor(p, before), status, edit, after)
			reportBeyond(b, times[0], times[1], times[2], c.most)
			b.ReportMetric((times[4]-times[1])/times[2], "after-x-status")
			if newest := gjson.Get(p.Sh("harness restore --json"), "points.0"); newest.Get("files").Int() < 1100 {
				b.Errorf("the point was %s", newest)
			}
		})
	}
}

// BenchmarkLargeRepository has a script's call among 250,000 files, where a point must still have git's list.
func BenchmarkLargeRepository(b *testing.B) {
	p := withStarter(b, 250_000)
	before, after := wiredAt(p, "PreToolUse", shellCall("make test")), wiredAt(p, "PostToolUse", shellCall("make test"))
	times := medians(b, p, before, floor(p, before), job{line: "git status >/dev/null"}, after)
	reportBeyond(b, times[0], times[1], times[2], 1.5)

	for _, point := range gjson.Get(p.Sh("harness restore --json"), "points").Array() {
		if point.Get("files").Int() < 1500 || strings.Contains(point.Get("lacks").Raw, "git could") {
			b.Fatalf("a point was %s", point)
		}
	}
}

// BenchmarkChangingDatabase has a day of 500 calls beside an ignored database of 9 MB, all of which changes each time.
func BenchmarkChangingDatabase(b *testing.B) {
	const calls, size, mostMegabytes = 500, 9_000_000 / 4096 * 4096, 200
	p := withStarter(b, 1000)
	p.Sh("echo shop.db >>.git/info/exclude")
	before, after := wiredAt(p, "PreToolUse", shellCall("make test")), wiredAt(p, "PostToolUse", shellCall("make test"))
	megabytes := func() float64 {
		kibibytes, err := strconv.ParseFloat(strings.Fields(p.Sh(`du -sk "$XDG_STATE_HOME/harness/recovery"`))[0], 64)
		if err != nil {
			b.Fatal(err)
		}
		return kibibytes * 1024 / 1e6
	}

	p.Sh(`rm -rf "$XDG_STATE_HOME/harness/recovery"`)
	database, random := make([]byte, size), rand.NewChaCha8([32]byte{})
	var most float64
	for range calls {
		_, _ = random.Read(database) // it never fails
		copy(database, "SQLite format 3\x00")
		p.Write("shop.db", string(database))
		before.run(b, p)
		after.run(b, p)
		most = max(most, megabytes())
	}

	p.Sh("cp shop.db ../last; rm shop.db; harness restore " + gjson.Get(p.Sh("harness restore --json"), "points.0.id").Str +
		" shop.db; cmp shop.db ../last")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(most, "most-MB")
	if most >= mostMegabytes {
		b.Errorf("the store took %.0f MB, and the limit is %d", most, mostMegabytes)
	}
}

// reportBeyond reports what a time is beyond the floor, as a multiple of git status, and fails above most.
func reportBeyond(b *testing.B, subject, floor, status, most float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(subject, "ms")
	b.ReportMetric(status, "status-ms")
	b.ReportMetric((subject-floor)/status, "x-status")
	if subject > floor+most*status {
		b.Errorf("the floor and %.3g times git status, and the limit is %.3g", (subject-floor)/status, most)
	}
}

// startNoGit fails if one of the jobs starts git.
func startNoGit(b *testing.B, p scratch.Project, jobs ...job) {
	b.Helper()
	bin := scratch.New(b)
	bin.Sh(`printf '#!/bin/sh\ntouch "$0.ran"\n' >git; chmod +x git`)
	for _, j := range jobs {
		j.line = "PATH=" + bin.Root + ":$PATH; " + j.line
		j.run(b, p)
	}
	bin.Sh("test ! -e git.ran")
}
