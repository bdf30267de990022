package portable

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// childsLife is how long the child of a slow check takes to leave its mark.
const childsLife = 4 * time.Second

// playRole has this program be a check's command, if its first argument names one.
func playRole() bool {
	switch append(os.Args, "")[1] {
	case "list":
		_ = os.WriteFile("../listed", []byte(strings.Join(os.Args[2:], "\n")), 0o644) // the test misses it
	case "hang":
		_ = exec.CommandContext(context.Background(), os.Args[0], "child").Start() // the test misses its mark
		time.Sleep(time.Minute)
	case "child":
		_ = os.WriteFile("../started", nil, 0o644)
		time.Sleep(childsLife)
		_ = os.WriteFile("../survived", nil, 0o644)
	default:
		return false
	}
	return true
}

func TestACheckGetsItsFilesAndEndsWithItsChildren(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	m := wired(t, strings.ReplaceAll(`gates:
  - {name: names, kind: check, run: 'true && "@" list {files}', paths: [src/*]}
  - {name: slow, kind: check, run: '"@" hang', timeout: 2s}`, "@", fspath.Clean(self)))

	shell := shells()[0]
	m.fire(shell, "UserPromptSubmit", members{"prompt": "go"})
	m.fire(shell, "PreToolUse", shellCall("Bash", "make"))
	m.Write("src/it's $a [b].js", "new")
	says(t, "the turn's end", m.fire(shell, "Stop", nil), "didn't finish within 2s")
	says(t, "the files", m.Read("../listed"), "src/it's $a [b].js")

	time.Sleep(childsLife)
	if !disk.Exists(m.Path("../started")) || disk.Exists(m.Path("../survived")) {
		t.Error("the check's child didn't start, or wasn't ended")
	}
}
