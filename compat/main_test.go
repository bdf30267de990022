//go:build compat

// Package compat holds today's build to what a release promised. It builds that release from its commit, so it needs a
// clone with history. `make compat` runs it once for each release.
package compat

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

var releaseCommit = flag.String("release", "", "the `COMMIT` of the release to compare with")

// toolchain is the environment that the tests were started in, which can build and fetch modules.
var toolchain = os.Environ()

// releaseDir holds the release's source, and its binary in bin.
var releaseDir string

func TestMain(m *testing.M) {
	flag.Parse()
	os.Exit(run(m))
}

func run(m *testing.M) int {
	var err error
	releaseDir, err = os.MkdirTemp("", "harness-release-")
	if err == nil {
		defer os.RemoveAll(releaseDir)
		err = withToolchain(scratch.Module(), `git archive -o "$1/source.tar" "$2"; cd "$1"; tar -xf source.tar
			CGO_ENABLED=0 go build -buildvcs=false -o bin/ ./cmd/harness`, releaseDir, *releaseCommit)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "building the release %q: %v\n", *releaseCommit, err)
		return 1
	}
	return scratch.Main(m, scratch.Harness)
}

// withToolchain runs a shell script with arguments in dir.
func withToolchain(dir, script string, args ...string) error {
	sh := exec.CommandContext(context.Background(), "sh", append([]string{"-ec", script, "sh"}, args...)...)
	sh.Dir = dir
	sh.Env = toolchain
	sh.Stdout, sh.Stderr = os.Stderr, os.Stderr
	return sh.Run()
}

// released returns the project as someone who has the release, and a home of their own, works in it.
func released(t *testing.T, p scratch.Project) scratch.Project {
	t.Helper()
	p = current(t, p)
	p.Env = slices.Concat(p.Env, []string{"PATH=" + releaseDir + "/bin:" + os.Getenv("PATH")})
	return p
}

// current is released for someone who has today's build.
func current(t *testing.T, p scratch.Project) scratch.Project {
	t.Helper()
	p.Env = scratch.Env(scratch.New(t).Root)
	return p
}
