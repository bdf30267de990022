package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) {
	// Many tests wait for the disk or for a timeout, so one test for each core would leave cores idle. The stress tests
	// fill the cores by themselves. A -parallel on the command line is parsed later, and wins.
	if !scratch.Stress {
		_ = flag.Set("test.parallel", fmt.Sprint(2*runtime.GOMAXPROCS(0))) // it is a valid number
	}
	os.Exit(scratch.Main(m, scratch.Harness, scratch.PlainHarness))
}

// sharedPrograms installs the gate binary and its harness once, and returns their paths.
var sharedPrograms = sync.OnceValues(func() ([]string, error) {
	data := filepath.Join(os.Getenv("HOME"), "shared-programs")
	install := exec.CommandContext(context.Background(), "harness", release.LayGateVerb)
	install.Env = append(os.Environ(), "XDG_DATA_HOME="+data)
	if out, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("installing the gate binary: %w: %s", err, out)
	}
	return filepath.Glob(data + "/harness/*")
})

// homeWithGate returns the variables for a new home that has the gate binary already, which saves an apply from writing
// tens of megabytes. The programs are hard links that all tests share: to damage one, first replace it with a copy.
func homeWithGate(t *testing.T) []string {
	t.Helper()
	home := scratch.New(t)
	folder := scratch.In(t, home.Path("data/harness"))
	programs, err := sharedPrograms()
	if err != nil {
		t.Fatal(err)
	}

	for _, program := range programs {
		before, err := os.Stat(program)
		if err = errors.Join(err, os.Link(program, folder.Path(filepath.Base(program)))); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			after, err := os.Stat(program)
			if err != nil || after.Mode() != before.Mode() || !after.ModTime().Equal(before.ModTime()) {
				t.Errorf("this test, or one beside it, has changed the shared %s in place", filepath.Base(program))
			}
		})
	}
	return scratch.Env(home.Root)
}
