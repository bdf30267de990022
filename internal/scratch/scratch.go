// Package scratch gives tests a project and a home of their own. The product
// rewrites agents' configuration, so no test may see the real ones.
package scratch

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// Env returns the variables for a process whose home is given.
func Env(home string) []string {
	return []string{
		"HOME=" + home, "XDG_DATA_HOME=" + home + "/data",
		"XDG_STATE_HOME=" + home + "/state", "XDG_CONFIG_HOME=" + home + "/config",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
	}
}

// Program is a shell line that builds a program into the folder $1.
type Program string

// The two builds of harness: as it is released, and as go install makes it.
const (
	Harness      Program = `sh scripts/build.sh "$1/harness" -ldflags=-s`
	PlainHarness Program = `go build -o "$1/plain-harness" ./cmd/harness`
)

// Main runs a package's tests in a scratch home, after building the programs
// given into a folder at the front of PATH. It returns the exit status.
func Main(m *testing.M, programs ...Program) int {
	dir, err := os.MkdirTemp(tempDir(), "harness-test-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = isolate(dir, programs)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

// tempDir returns the folder for the tests' files: TMPDIR, or /tmp if that is in a
// git repository. The product looks for .git upwards and heeds no ceiling, so it
// would take every scratch project there for a part of that repository.
func tempDir() string {
	if _, inRepository := git.TopLevel(fspath.Resolve(os.TempDir())); inRepository {
		return "/tmp"
	}
	return os.TempDir()
}

func isolate(dir string, programs []Program) error {
	for _, program := range programs {
		build := exec.CommandContext(context.Background(), "sh", "-ec", string(program), "sh", dir+"/bin")
		build.Dir = Module()
		build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS="+os.Getenv("GOFLAGS")+" -buildvcs=false")
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", program, err, out)
		}
	}
	path, temp := dir+"/bin"+string(filepath.ListSeparator)+os.Getenv("PATH"), tempDir()
	os.Clearenv()
	var err error
	for _, variable := range append(Env(dir+"/home"), "PATH="+path, "TMPDIR="+temp) {
		name, value, _ := strings.Cut(variable, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// SeedProperties has pgregory.net/rapid try the same inputs on each run: a few, or many under [Stress]. The flags
// -rapid.seed and -rapid.checks override that.
func SeedProperties(tb testing.TB) {
	tb.Helper()
	values := map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.nofailfile": "true"}
	if Stress {
		values["rapid.checks"] = "200"
	}
	flag.Visit(func(given *flag.Flag) { delete(values, given.Name) })

	for name, value := range values {
		if err := flag.Set(name, value); err != nil {
			tb.Fatal(err)
		}
	}
}

// Failer is the part of a test that a Project needs, which property tests also have.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Project is a scratch project.
type Project struct {
	// Root is absolute, with links resolved.
	Root string
	// Env is added to the environment of its commands.
	Env []string

	t Failer
}

// New returns an empty project.
func New(tb testing.TB) Project {
	tb.Helper()
	return In(tb, tb.TempDir())
}

// In returns the project in a folder, which it makes.
func In(t Failer, dir string) Project {
	t.Helper()
	err := os.MkdirAll(dir, 0o755)
	root, resolveErr := filepath.EvalSymlinks(dir)
	if err = errors.Join(err, resolveErr); err != nil {
		t.Fatalf("%v", err)
	}
	return Project{Root: root, t: t}
}

// Path returns the path of a file in the project.
func (p Project) Path(name string) string { return filepath.Join(p.Root, name) }

// Write saves a file.
func (p Project) Write(name, content string) {
	p.t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(p.Path(name)), 0o755), os.WriteFile(p.Path(name), []byte(content), 0o644))
	if err != nil {
		p.t.Fatalf("%v", err)
	}
}

// Read returns a file's content.
func (p Project) Read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.Path(name))
	if err != nil {
		p.t.Fatalf("%v", err)
	}
	return string(content)
}

// Tree returns every file's content, and "/" for every folder, outside .git.
// With times, each file's modification time is added.
func (p Project) Tree(times bool) map[string]string {
	p.t.Helper()
	tree := map[string]string{}
	err := fs.WalkDir(os.DirFS(p.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			tree[name] = "/"
			return nil
		}

		info, err := entry.Info()
		tree[name] = p.Read(name)
		if times && err == nil {
			tree[name] += info.ModTime().String()
		}
		return err
	})
	if err != nil {
		p.t.Fatalf("%v", err)
	}
	return tree
}

// Try runs a shell script in the project, and returns its output and exit status.
func (p Project) Try(script string) (string, int) {
	sh := exec.CommandContext(context.Background(), "sh", "-ec", script)
	sh.Dir = p.Root
	sh.Env = append(os.Environ(), p.Env...)
	out, _ := sh.CombinedOutput() // the status tells
	CheckMessages(p.t, string(out))
	return string(out), sh.ProcessState.ExitCode()
}

// Sh runs a shell script that must succeed, and returns its output.
func (p Project) Sh(script string) string {
	p.t.Helper()
	out, status := p.Try(script)
	if status != 0 {
		p.t.Fatalf("%s\nexited with status %d:\n%s", script, status, out)
	}
	return out
}

// Checked returns a gate's answer, which [CheckMessages] has seen.
func (p Project) Checked(answer []byte) []byte {
	p.t.Helper()
	CheckMessages(p.t, string(answer))
	return answer
}
