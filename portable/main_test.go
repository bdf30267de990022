// Package portable tries the built harness on whichever system it runs, with that system's own shells. Its tests need no
// tool but git, so the same ones run on Linux, macOS and Windows, and under Wine.
package portable

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/process"
	"github.com/harness/harness/internal/scratch"
)

var (
	built      = flag.String("harness", "", "the `program` to try, in place of one that is built from this checkout")
	shellNames = flag.String("shells", "sh", "the shells to run entries in, with commas: sh, pwsh and powershell")
)

func TestMain(m *testing.M) {
	if playRole() {
		return
	}
	flag.Parse()

	status, err := withHarness(m.Run)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func withHarness(run func() int) (int, error) {
	if *built != "" {
		return run(), nil
	}

	dir, err := os.MkdirTemp("", "harness-portable-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)

	*built = fspath.Join(dir, process.FileName("harness"))
	build := exec.CommandContext(context.Background(), "sh", "scripts/build.sh", *built, "-ldflags=-s")
	build.Dir = scratch.Module()
	build.Env = append(os.Environ(), "GOFLAGS="+os.Getenv("GOFLAGS")+" -buildvcs=false")
	if out, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w\n%s", err, out)
	}
	return run(), nil
}

// machine is a person's home with one project, whose path has a space and both cases.
type machine struct {
	scratch.Project
	home scratch.Project
	t    *testing.T
}

// newMachine returns one whose project has a commit, and has never seen harness.
func newMachine(t *testing.T) machine {
	t.Helper()
	home := scratch.In(t, string(fspath.Resolve(t.TempDir()))+"/Kim Lee")
	home.Root = fspath.Clean(home.Root)
	m := machine{scratch.In(t, home.Root+"/Projects/My App"), home, t}
	m.Root = fspath.Clean(m.Root)

	isForeign := func(variable string) bool {
		return slices.ContainsFunc(strings.Fields("CLAUDE HARNESS_ GIT_ CODEX_ GEMINI_ COPILOT_ OPENCODE"),
			func(start string) bool { return strings.HasPrefix(variable, start) })
	}
	m.Env = slices.Concat(slices.DeleteFunc(os.Environ(), isForeign), scratch.Env(home.Root), []string{
		"USERPROFILE=" + home.Root,
		"PATH=" + fspath.Dir(*built) + string(os.PathListSeparator) + os.Getenv("PATH"),
	})

	m.Write("src/app.js", "committed\n")
	m.Write(".gitignore", ".env\nnode_modules\n")
	m.git("init -q -b main", "add .", "commit -qm start")
	return m
}

// wired returns a machine under the starter and the recipe for secrets. More of a manifest ends in the key of its gates.
func wired(t *testing.T, more string) machine {
	t.Helper()
	m := newMachine(t)
	m.harness("init", "add secrets")
	m.Write("harness.yaml", strings.Replace(m.Read("harness.yaml"), "\ngates:\n", "\n"+more+"\n", 1))
	m.harness("apply")
	m.git("add .", "commit -qm wire")
	return m
}

// run runs a program that must succeed, and returns what it printed on its standard output.
func (m machine) run(input string, words ...string) string {
	m.t.Helper()
	cmd := exec.CommandContext(m.t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Stdin = m.Root, strings.NewReader(input)
	cmd.Env = slices.Concat(m.Env, []string{"PWD=" + m.Root, "CLAUDE_PROJECT_DIR=" + m.Root})
	out, err := cmd.Output()
	if exit, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		m.t.Fatalf("%.200s: %v\n%s%s", strings.Join(words, " "), err, out, exit.Stderr)
	} else if err != nil {
		m.t.Fatal(err)
	}
	return string(out)
}

// each runs a program once for each line of arguments, and returns the last output.
func (m machine) each(program string, lines ...string) (out string) {
	m.t.Helper()
	for _, line := range lines {
		out = m.run("", append([]string{program}, strings.Fields(line)...)...)
	}
	return out
}

func (m machine) git(lines ...string) string {
	m.t.Helper()
	return m.each("git", lines...)
}

func (m machine) harness(lines ...string) {
	m.t.Helper()
	m.each(*built, lines...)
}

// laid returns the path of a program that apply has laid down.
func (m machine) laid(name string) string {
	return m.home.Root + "/data/harness/" + process.FileName(name)
}

// members are those of a JSON object.
type members map[string]any

// fire gives an event to Claude Code's entry as a shell runs that, and returns the answer.
func (m machine) fire(shell, event string, input members) string {
	m.t.Helper()
	entry := gjson.Get(m.Read(".claude/settings.json"), "hooks."+event+".0.hooks.0.command").Str
	words := []string{shell, "-NoProfile", "-NonInteractive", "-Command", entry}
	if shell == "sh" {
		sh, err := process.Sh()
		if err != nil {
			m.t.Fatal(err)
		}
		words = []string{sh, "-c", entry}
	}

	all := members{"session_id": "one", "cwd": m.Root, "hook_event_name": event}
	maps.Copy(all, input)
	return m.run(string(jsonedit.Marshal(all)), words...)
}

func shells() []string { return strings.Split(*shellNames, ",") }

func shellCall(tool, line string) members {
	return members{"tool_name": tool, "tool_input": members{"command": line}}
}

// says checks that an answer holds a text or, for none, that it is silence.
func says(t *testing.T, about, answer, want string) {
	t.Helper()
	if !strings.Contains(answer, want) || (want == "" && answer != "") {
		t.Errorf("%s: got %q, want %q", about, answer, want)
	}
}
