package process_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/harness/harness/internal/lib/process"
)

func TestRun(t *testing.T) {
	type job = process.Job
	for _, c := range []struct {
		name                    string
		job                     job
		output, answer, failure string
		status                  int
	}{
		{name: "both streams", job: job{Line: "echo a; echo b >&2"}, output: "a\nb\n"},
		{name: "arguments", job: job{Line: `printf '[%s]' "$@"`, Args: []string{"a b", "$c"}}, output: "[a b][$c]"},
		{name: "a variable", job: job{Line: "echo $A", Env: []string{"A=1"}}, output: "1\n"},
		{name: "input", job: job{Line: "cat; echo b >&2", Input: []byte("a")}, output: "b\n", answer: "a"},
		{name: "a failure", job: job{Line: "exit 3"}, failure: "failed (exit status 3)", status: 3},
		{name: "a signal", job: job{Line: "kill -s KILL $$"}, failure: "failed (signal: killed)", status: -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.job.Timeout = time.Minute
			got, err := c.job.Run()
			if err != nil {
				t.Fatal(err)
			}

			if string(got.Output) != c.output || string(got.Answer) != c.answer {
				t.Errorf("the output is %q, and the answer %q", got.Output, got.Answer)
			}
			if got.Failure != c.failure || got.Status != c.status {
				t.Errorf("the failure is %q, and the status %d", got.Failure, got.Status)
			}
		})
	}
}

func TestAJobEndsAtItsTimeout(t *testing.T) {
	got, err := process.Job{Line: "sleep 600", Timeout: 50 * time.Millisecond}.Run()
	if err != nil || got.Failure != "didn't finish within 50ms" {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestAJobThatCannotStartHasNoResult(t *testing.T) {
	if got, err := (process.Job{Line: "true", Dir: t.TempDir() + "/absent", Timeout: time.Minute}).Run(); err == nil {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyTheEndOfALongOutputIsKept(t *testing.T) {
	got, err := process.Job{Line: "head -c 1000000 /dev/zero; echo end", Timeout: time.Minute}.Run()
	if err != nil || len(got.Output) > 128<<10 || !strings.HasSuffix(string(got.Output), "end\n") {
		t.Errorf("%d bytes were kept: %v", len(got.Output), err)
	}
}

func TestRunInBatches(t *testing.T) {
	// Two of these arguments fit into a batch.
	args := slices.Repeat([]string{strings.Repeat("x", 40<<10)}, 5)

	for line, want := range map[string]string{"echo $# >>sizes": "2\n2\n1\n", "echo $# >>sizes; false": "2\n"} {
		dir := t.TempDir()
		if _, err := (process.Job{Line: line, Args: args, Dir: dir, Timeout: time.Minute}).RunInBatches(); err != nil {
			t.Fatal(err)
		}
		if sizes, err := os.ReadFile(dir + "/sizes"); string(sizes) != want {
			t.Errorf("%s: got %q and %v, want %q", line, sizes, err, want)
		}
	}
}

func TestAttachedGivesTheStatusAsAShellWould(t *testing.T) {
	for line, want := range map[string]int{"true": 0, "exit 3": 3, "kill -s KILL $$": 137} {
		if got, err := process.Attached(line, t.TempDir(), os.Stdout); got != want || err != nil {
			t.Errorf("%s: got %d and %v, want %d", line, got, err, want)
		}
	}
}
