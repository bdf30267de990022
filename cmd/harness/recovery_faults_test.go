package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
)

// The tests here hold recovery to the ways in which other such features have failed their users.

func storeOf(t *testing.T, p scratch.Project) scratch.Project {
	t.Helper()
	return scratch.In(t, p.Sh(`printf %s "$XDG_STATE_HOME/harness/recovery"`))
}

// recovers checks that a loss from now on is told, and undone.
func recovers(t *testing.T, p scratch.Project) {
	t.Helper()
	expect(t, hidden(t, p, "rm notes; git checkout -q src/a"), "lost earlier work: notes, src/a.")
	p.Sh("harness restore last; grep -q changed src/a; grep -q untracked notes")
}

// beforeGit is withGit for a script that then leaves the work to the real git.
func beforeGit(t *testing.T, p scratch.Project, script string) scratch.Project {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	return withGit(t, p, script+"\nexec "+git+` "$@"`)
}

func TestSavingLeavesNoTraceAndRunsNoFilter(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Sh(`git init -q nested; echo n >nested/n; echo '* filter=spy' >.gitattributes; echo s >src/b; git add src/b; echo u >src/b
		for key in filter.spy.clean filter.spy.smudge core.fsmonitor; do git config $key "touch '$PWD/ran'; cat"; done; touch -t 200101010000 .gitignore`)
	before := everything(t, p.Root, true)
	expect(t, prompt(p)+hook(p, "PreToolUse", line("make"))+hook(p, "PostToolUse", line("make")), "")
	if p.Sh("harness restore"); !maps.Equal(before, everything(t, p.Root, true)) {
		t.Error("the repository or its work tree has changed")
	}
}

func TestASessionStartsWithoutGit(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p = withGit(t, p, "touch .git/ran; exit 3")
	expect(t, hook(p, "SessionStart", `"source": "startup"`)+run(t, p, "cat notes"), "")
	p.Sh("test ! -e .git/ran")

	// A point that failed doesn't pass for a good one.
	expect(t, hook(p, "PreToolUse", line("rm notes; make")), "recovery could not save your uncommitted work before this call: git exited with status 3")
	expect(t, listed(p)[0].Get("lacks").Raw, "the files of the work tree: git exited")
	expect(t, listed(p)[0].Get("files").Raw, "1")
	for _, verb := range []string{"status", "doctor"} {
		out, _ := p.Try("harness " + verb)
		expect(t, out, "[cannot-save]")
	}
}

// TestAKillAtAnyStepCostsOnlyThatPoint ends the gate at each of its writes, at each run of git, and amid many files.
func TestAKillAtAnyStepCostsOnlyThatPoint(t *testing.T) {
	p := withWork(t, onlyRecovery)
	hidden(t, p, "rm .env")
	kept := listed(p)[0].Get("id").Str
	const gate = `"$XDG_DATA_HOME/harness/harness-gate" gate claude PreToolUse <.git/input`
	cutShort := 0
	// killed reports whether a script ended the gate. Its point must then be whole, or say that it isn't.
	killed := func(call string, files int64, script string) bool {
		p.Write(".git/input", `{"session_id": "one", "cwd": "`+p.Root+`", `+call+"}")
		before := len(listed(p))
		if _, status := p.Try(script); status == 0 {
			return false
		}
		if points := listed(p); len(points) > before && points[0].Get("lacks.#").Int() > 0 {
			cutShort++
		} else if len(points) > before && points[0].Get("files").Int() != files {
			t.Errorf("%s left %s", script, points[0])
		}
		recovers(t, p)
		return true
	}

	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	p.Write(".git/bin/git", "#!/bin/sh\ncase $* in *\"$STEP\"*) kill -9 $PPID ;; esac\nexec "+git+` "$@"`)
	for _, step := range []string{"show-ref", "config", "status"} {
		if !killed(line("make"), 2, "chmod +x .git/bin/git; STEP="+step+" PATH=$PWD/.git/bin:$PATH "+gate) {
			t.Errorf("git %s wasn't run", step)
		}
	}
	for _, added := range []int{1, 100, 1000} {
		killed(line("make"), 2002, fmt.Sprintf(`mkdir -p many; (cd many; seq %[1]d0000 %[1]d1999 | split -l 1 -a 3)
			count() { ls -U "$XDG_STATE_HOME/harness/recovery/objects" | wc -l; }; goal=$(($(count) + %[1]d))
			%[2]s & while [ $(count) -lt $goal ] && kill -0 $!; do :; done; kill -9 $! || :; wait $!`, added, gate))
	}
	// A file tool's point starts no git, so strace can count all of its system calls on one thread.
	if _, status := p.Try("rm -r many; strace -o /dev/null -e inject=write:signal=KILL:when=99 true"); status == 0 {
		for _, call := range []string{"write", "utimensat", "flock"} {
			for step := 1; killed(`"tool_name": "Write", "tool_input": {"file_path": "fresh"}`, 1, fmt.Sprintf(
				"echo %[1]s %[2]d >fresh; strace -o /dev/null -e inject=%[1]s:signal=KILL:when=%[2]d %[3]s", call, step, gate)); {
				step++
			}
		}
	}
	if p.Sh("harness restore " + kept + "; grep -q hunter2 .env"); cutShort < 3 {
		t.Errorf("only %d kills fell into a point", cutShort)
	}
	t.Logf("%d kills fell into a point", cutShort)
}

func TestFiftyParallelCalls(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Env = append(p.Env, "HARNESS_RECOVERY_LIMIT=2MiB")
	hook(p, "SessionStart", `"source": "startup"`)
	var running sync.WaitGroup
	for i := range 50 {
		running.Go(func() {
			call := fmt.Sprintf(`"tool_use_id": "%d", %s`, i, line("make"))
			out := hook(p, "PreToolUse", call)
			p.Write(fmt.Sprint("made", i), fmt.Sprint(i))
			if out += hook(p, "PostToolUse", call); out != "" && !strings.Contains(out, "past its budget") && !strings.Contains(out, "in time") {
				t.Errorf("call %d: %s", i, out)
			}
		})
	}
	running.Wait()
	points := listed(p)
	for _, point := range points {
		// On a busy machine, a point may run out of time.
		if point.Get("lost.#").Int() > 0 || (point.Get("files").Int() < 3 && !strings.Contains(point.Get("lacks").Raw, "out of time")) {
			t.Errorf("a point is %s", point)
		}
	}
	if len(points) < 2 {
		t.Errorf("the points are %v", points)
	}
	p.Sh(`rm -r "$XDG_STATE_HOME"/harness/projects/*/sessions`)
	recovers(t, p)
}

func TestADamagedStoreCostsOnlyWhatIsDamaged(t *testing.T) {
	for name, damage := range map[string]string{
		"emptied":            `for file in $files; do : >$file; done`,
		"garbled":            `for file in $files; do tr a-z b-za <$file >x; cat x >$file; done`,
		"garbled in secret":  `for file in $files; do tr a-z b-za <$file >x; touch -r $file x; mv x $file; done`,
		"removed":            `rm $files`,
		"turned into folder": `rm $files; mkdir $files`,
	} {
		for part, files := range map[string]string{
			"contents": "$(grep -lx -e changed -e untracked objects/*)", "objects": "objects/*", "points": "points/*/*", "ledger": "ledger",
		} {
			t.Run(part+" "+name, func(t *testing.T) {
				p := withWork(t, onlyRecovery)
				p.Sh("sleep 0.05")
				hidden(t, p, "cp notes src/a ..; rm notes; git checkout -q src/a")
				id := listed(p)[0].Get("id").Str
				storeOf(t, p).Sh("files=$(echo " + files + "); " + damage)
				out, status := p.Try("harness restore " + id)
				_, isBack := p.Try("cmp notes ../notes; cmp src/a ../a")
				if (status == 0) != (isBack == 0) || (part == "ledger") != (status == 0) || strings.Contains(out, "panic") {
					t.Errorf("status %d, and %d from cmp: %s", status, isBack, out)
				}
				if status != 0 && !strings.Contains(out, "damaged") && !strings.Contains(out, "cut short") && !strings.Contains(out, "no point") {
					t.Errorf("the damage isn't named: %s", out)
				}
				p.Sh("test -e notes && cmp notes ../notes || test ! -e notes; cp ../notes .; cp ../a src")
				recovers(t, p)
			})
		}
	}
	t.Run("files for folders", func(t *testing.T) {
		p := withWork(t, onlyRecovery)
		run(t, p, "make")
		storeOf(t, p).Sh("rm -r objects points; touch objects points")
		recovers(t, p)
	})
}

func TestAFileOfFiveGibibytesIsNotRead(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Write("huge", "")
	if err := os.Truncate(p.Path("huge"), 5<<30); err != nil {
		t.Fatal(err)
	}
	for range 3 {
		recovers(t, p)
	}
	expect(t, p.Sh("harness restore"), "lacks huge (too large")
	expect(t, p.Sh("harness doctor --strict"), "lacks huge")
	expect(t, hidden(t, p, "mv huge vast"), "")
	expect(t, hidden(t, p, "rm vast"), "lost earlier work: vast. No point holds that")
	if used := kibibytesIn(t, storeOf(t, p)); used > 1024 {
		t.Errorf("the store takes %d KiB", used)
	}
}

func TestAHundredThousandUntrackedFiles(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Sh(`for d in $(seq 100); do mkdir -p data/$d; (cd data/$d; seq 1000 | xargs touch); done; mkdir -p zz/deep; echo z >zz/deep/z`)
	first := hook(p, "PreToolUse", line("./wipe"))
	point := listed(p)[0]
	if expect(t, first, ""); point.Get("files").Int() > 10_000 || !strings.Contains(point.Get("lacks").Raw, "the limit is") {
		t.Fatalf("the point is %s", point)
	}
	// On a busy machine, git alone may take all of the time.
	if point.Get("files").Int() > 100 {
		p.Sh("rm -r notes zz; git checkout -q src/a; harness restore last; grep -q changed src/a; test -f notes -a -f zz/deep/z")
	}
	expect(t, p.Sh("harness status"), "[cannot-save]")
	expect(t, run(t, p, "make"), "saves only the files that a call names")
	count := len(listed(p))
	expect(t, run(t, p, "make")+run(t, p, "rm notes"), "")
	if points := listed(p); len(points) != count+1 || points[0].Get("files").Int() != 1 {
		t.Errorf("after two overruns, the newest point is %s", points[0])
	}
	p.Sh("harness restore last; test -f notes")
}

func TestGitThatHangsCostsTwoSeconds(t *testing.T) {
	p := withWork(t, onlyRecovery)
	slow := beforeGit(t, p, "case $* in *status*) exec sleep 60 ;; esac")
	expect(t, hook(slow, "PreToolUse", line("rm notes; make")), "")
	expect(t, listed(p)[0].Get("[files,lacks]").Raw, `[1,[`)
	expect(t, listed(p)[0].Get("lacks.0").Str, "the files of the work tree (out of time")
}

func kibibytesIn(t *testing.T, folder scratch.Project) int {
	t.Helper()
	used, err := strconv.Atoi(strings.Fields(folder.Sh("du -sk ."))[0])
	if err != nil {
		t.Fatal(err)
	}
	return used
}

func TestTheStoreStaysWithinItsLimit(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Sh(`mkdir -p "$XDG_CONFIG_HOME/harness"; echo 'recovery_limit: 1MiB' >"$XDG_CONFIG_HOME/harness/options.yaml"`)
	hidden(t, p, "rm .env")
	withLoss := listed(p)[0].Get("id").Str
	for round := range 30 {
		p.Sh("head -c 150000 /dev/urandom >build.bin")
		expect(t, run(t, p, "make"), "")
		if used, newest := kibibytesIn(t, storeOf(t, p)), listed(p)[0]; used > 1024 || newest.Get("lacks.#").Int() > 0 {
			t.Fatalf("round %d: %d KiB, and the point %s", round, used, newest)
		}
	}
	count := len(listed(p))
	p.Sh("head -c 2000000 /dev/urandom >build.bin")
	expect(t, run(t, p, "make"), "raise the option recovery_limit")
	if expect(t, listed(p)[0].Get("lacks").Raw, "build.bin (no room"); len(listed(p)) < count || count > 8 {
		t.Errorf("%d points became %d", count, len(listed(p)))
	}
	p.Sh("for i in $(seq 20); do head -c 100000 /dev/urandom >zz$i; done")
	recovers(t, p)
	p.Sh("harness restore " + withLoss + "; grep -q hunter2 .env")
	if used := kibibytesIn(t, storeOf(t, p)); used > 1024 {
		t.Errorf("the store takes %d KiB", used)
	}
}

func TestAnUnchangedFileIsStoredOnceAndPointsExpire(t *testing.T) {
	p := withWork(t, strings.Replace(onlyRecovery, "recovery}", "recovery, keep_for: 3s}", 1))
	p.Sh("head -c 1000000 /dev/urandom >one; cp one two")
	for range 3 {
		run(t, p, "make")
	}
	if used := kibibytesIn(t, storeOf(t, p)); used < 900 || used > 1200 {
		t.Errorf("the store takes %d KiB", used)
	}
	time.Sleep(4 * time.Second)
	hook(p, "SessionStart", `"source": "startup"`)
	expect(t, gjson.Get(p.Sh("harness restore --json"), "points|@ugly").Raw, "[]")
	expect(t, storeOf(t, p).Sh("find objects points -type f"), "")
}

func TestRoutineDeletionsPushOutNoSurprise(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Env = append(p.Env, "HARNESS_RECOVERY_LIMIT=1MiB")
	p.Sh("head -c 300000 /dev/urandom >only")
	hidden(t, p, "rm only")
	id := listed(p)[0].Get("id").Str
	for range 5 {
		p.Sh("head -c 300000 /dev/urandom >temporary")
		run(t, p, "rm temporary")
	}
	p.Sh("harness restore " + id + "; test -s only")
}
