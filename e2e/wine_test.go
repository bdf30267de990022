//go:build e2e && wine && linux

package e2e

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/harness/harness/internal/scratch"
)

// This file has the Windows machine of windows_test.go. There is only one, so those tests run one after the other.

var wineFolder = flag.String("wine", "", "the `folder` of a Wine with the Windows clients")

var builtForWindows sync.Once

// onDrive returns the path on Linux of a file on the drive C:.
func onDrive(name string) string { return filepath.Join(*wineFolder, "prefix/drive_c", name) }

// windows is a project on that machine. Its methods from [scratch.Project] work on its files from Linux.
type windows struct {
	scratch.Project
	t *testing.T
}

// newWindows returns an empty project, for a person who has harness and has never run it or a client.
func newWindows(t *testing.T) windows {
	t.Helper()
	home, work := onDrive("users/root"), onDrive("harness e2e")
	tidy := func() {
		own, _ := filepath.Glob(home + "/.[a-z]*") // the pattern is sound
		for _, path := range append(own, work) {
			if err := os.RemoveAll(path); err != nil {
				t.Fatal(err)
			}
		}
	}
	tidy()
	t.Cleanup(tidy)

	builtForWindows.Do(func() {
		build(t, scratch.Module(), `sh scripts/build.sh "$OUT"`, "GOOS=windows", "OUT="+onDrive("bin/harness.exe"))
	})
	p := scratch.In(t, work+"/My App")
	p.Env = append(scratch.Env(home), clientsFolder+"="+*wineFolder, "NO_BASH=1", "XDG_DATA_HOME=", "XDG_STATE_HOME=",
		"XDG_CONFIG_HOME=")
	p.Sh(`git config --global core.autocrlf true`)
	return windows{p, t}
}

// cloneOf makes the project a clone of one from Linux, with CRLF line ends as Git for Windows checks out by default.
func (w windows) cloneOf(origin scratch.Project) {
	w.t.Helper()
	w.Sh("git clone -q -c core.fileMode=false -c core.symlinks=false '" + origin.Root + "' .")
}

// try runs some lines of a batch file, until one fails, and returns their output and exit status.
func (w windows) try(lines ...string) (string, int) {
	w.t.Helper()
	w.Write("../lines.cmd", "@echo off\r\n"+strings.Join(lines, " || exit 1\r\n")+" || exit 1\r\n")
	ctx, cancel := context.WithTimeout(w.t.Context(), 3*time.Minute)
	defer cancel()

	var out []byte
	cmd := exec.CommandContext(ctx, filepath.Join(*wineFolder, "run"), "cmd", "/c", `..\lines.cmd`)
	cmd.Dir, cmd.Env = w.Root, append([]string{"PATH=/usr/bin:/bin"}, w.Env...)
	err := offline(func() (err error) {
		out, err = cmd.CombinedOutput()
		return err
	})
	if _, hasRun := errors.AsType[*exec.ExitError](err); err != nil && !hasRun {
		w.t.Fatal(err)
	}
	return strings.ReplaceAll(string(out), "\r\n", "\n"), cmd.ProcessState.ExitCode()
}

// run is try for lines that must succeed.
func (w windows) run(lines ...string) string {
	w.t.Helper()
	out, status := w.try(lines...)
	if status != 0 {
		w.t.Fatalf("%s\nexited with status %d:\n%s", strings.Join(lines, "\n"), status, out[max(0, len(out)-3000):])
	}
	return out
}

// drive has a client run some lines of PowerShell, each in its own shell tool.
func (w windows) drive(name string, calls ...*call) session {
	w.t.Helper()
	for _, c := range calls {
		if c.tool == "Bash" && (name == "claude" || name == "copilot") {
			c.tool = "PowerShell"
		}
	}
	if name == "claude" {
		return claude(w.t, w.Project, inOrder(calls...), allowing("PowerShell,Read")...)
	}
	return clients[name](w.t, w.Project, true, calls...)
}
