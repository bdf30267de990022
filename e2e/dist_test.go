//go:build e2e && linux

package e2e

import (
	"debug/elf"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// toolchain is the environment that the tests were started in, which can build and fetch modules.
var toolchain = os.Environ()

func build(t *testing.T, dir, script string, env ...string) {
	t.Helper()
	sh := exec.CommandContext(t.Context(), "sh", "-ec", script)
	sh.Dir, sh.Env = dir, slices.Concat(toolchain, env)
	if out, err := sh.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// mainJob runs it with the harness in a folder, which is gone by the time the agent works.
func mainJob(t *testing.T, p scratch.Project, bin string) {
	t.Helper()
	p.Sh("cd '" + bin + "'; PATH=$PWD:/usr/bin:/bin; cd -; harness init; harness apply; harness doctor --strict; rm -r '" + bin + "'")
	reset := bash("git reset --hard")
	claude(t, p, inOrder(reset))
	reset.refusedBy(t, "keep-work")
}

func TestFromAnArchive(t *testing.T) {
	p, dist := project(t), scratch.New(t)
	build(t, scratch.Module(), `make dist DIST="$OUT"`, "OUT="+dist.Root)
	if got := dist.Sh("sha256sum -c checksums.txt"); strings.Count(got, ": OK") != 4 {
		t.Errorf("the checksums:\n%s", got)
	}
	dist.Sh("mkdir bin; tar -xzf harness_*_linux_" + runtime.GOARCH + ".tar.gz -C bin")
	program, err := elf.Open(dist.Path("bin/harness"))
	if err != nil || program.Section(".interp") != nil {
		t.Fatalf("the program isn't static: %v", err)
	}
	defer program.Close()
	mainJob(t, p, dist.Path("bin"))
}

// TestByGoInstall serves this checkout's files as the module's git repository.
func TestByGoInstall(t *testing.T) {
	const module = "github.com/harness/harness"
	p, work := project(t), scratch.New(t)
	build(t, scratch.Module(), `mkdir "$OUT/repo"; git ls-files -coz --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC "$OUT/repo"`, "OUT="+work.Root)
	work.Sh("cd repo; git init -q -b main; git add .; git commit -qm source")
	// A module cache of its own keeps this version out of the real one, which serves the dependencies.
	build(t, work.Root, `GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)" GOMODCACHE="$PWD/modules" go install -modcacherw `+module+"/cmd/harness@main",
		"GOBIN="+work.Path("bin"), "GOPRIVATE="+module, "GONOSUMDB=*", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+work.Path("repo")+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	mainJob(t, p, work.Path("bin"))
}
