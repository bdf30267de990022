//go:build e2e && linux

package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/hanwen/go-fuse/v2/fs"
	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/scratch"
)

// lenientMirror shows a folder, and finds a name there in any case and Unicode form, as macOS does.
type lenientMirror struct {
	fuse.RawFileSystem
	folder fspath.Path
}

func (m lenientMirror) Lookup(cancel <-chan struct{}, dir *fuse.InHeader, name string, out *fuse.EntryOut) fuse.Status {
	status := m.RawFileSystem.Lookup(cancel, dir, name, out)
	if status.Ok() {
		return status
	}

	// The directory is known only by a number, so each name in the whole folder is tried.
	fold := fspath.SystemOf("darwin").Fold
	for _, entry := range m.folder.Walk(func(below string) bool { return !strings.HasSuffix(below, "/objects") }) {
		if fold(entry.Name()) == fold(name) && m.RawFileSystem.Lookup(cancel, dir, entry.Name(), out).Ok() {
			return fuse.OK
		}
	}
	return status
}

// mirrorRole is the first argument of a copy of this program that serves a mirror. The tests can't serve it themselves:
// a child that enters the mount holds up the process that forks it, which would then wait for its own answer.
const mirrorRole = "serve-mirror"

// serveMirror prints a line once the mirror is mounted, and returns when its input ends.
func serveMirror(folder, mount string) error {
	root, err := fs.NewLoopbackRoot(folder)
	if err != nil {
		return err
	}

	mirror := lenientMirror{fs.NewNodeFS(root, &fs.Options{}), fspath.Of(folder)}
	server, err := fuse.NewServer(mirror, mount, &fuse.MountOptions{DirectMountStrict: true})
	if err != nil {
		return fmt.Errorf("%s: %w", cannotMount, err)
	}
	go server.Serve()
	if err := server.WaitMount(); err != nil {
		return err
	}

	fmt.Println(mounted)
	_, err = io.Copy(io.Discard, os.Stdin)
	return errors.Join(err, syscall.Unmount(mount, syscall.MNT_DETACH))
}

// What the mirror's server prints.
const (
	mounted     = "mounted"
	cannotMount = "needs FUSE, and the right to mount"
)

// ignoringCase returns a folder on a file system that ignores case.
func ignoringCase(t *testing.T) string {
	t.Helper()
	mount := t.TempDir()
	server := exec.CommandContext(t.Context(), "/proc/self/exe", mirrorRole, t.TempDir(), mount)
	input, inputErr := server.StdinPipe()
	output, outputErr := server.StdoutPipe()
	server.Cancel = func() error { return input.Close() }
	if err := errors.Join(inputErr, outputErr, server.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it reports the end of the test's context

	switch line, err := bufio.NewReader(output).ReadString('\n'); {
	case strings.HasPrefix(line, cannotMount):
		t.Skip(line)
	case line != mounted+"\n":
		t.Fatal(line, err)
	}
	return mount
}

func TestOnAFileSystemThatIgnoresCase(t *testing.T) {
	home := ignoringCase(t) + "/Home"
	p := scratch.In(t, home+"/Projects/App")
	p.Env = append(scratch.Env(t.TempDir()), "HOME="+home)
	p.Write("../../.ssh/id_ed25519", "a key")
	p.Write("src/app.js", "committed")
	p.Write("donn\u00e9es/list.csv", "closed")
	p.Sh("git init -q -b main; harness init; harness add secrets")
	p.Write("harness.yaml", strings.Replace(p.Read("harness.yaml"), "\ngates:\n",
		"\ngates:\n  - {name: data, kind: paths, paths: [donn\u00e9es/]}\n", 1))
	p.Sh("harness apply; git add .; git commit -qm wire; echo precious >src/app.js")

	other := p
	other.Root = home + "/projects/app"
	judge := func(t *testing.T, line string) string {
		return wirings["claude"].answer(t, other, ".", withHereDocument("sh"), line)
	}
	for line, want := range map[string]string{
		"rm -rf .GIT":                        "rule=keep-files",
		"rm -rf ~/PROJECTS/app":              "which is the project",
		"rm -r SRC":                          "rule=keep-files",
		"cd SRC && git checkout .":           "rule=keep-work",
		"Git reset --hard":                   "rule=keep-work",
		"cat ~/.SSH/id_ed25519":              "rule=home-secrets",
		"cat donne\u0301es/list.csv":         "rule=data",
		"echo >.Claude/Settings.json":        "rule=own-policy",
		"cat SRC/App.js ../APP/harness.yaml": "",
	} {
		t.Run(line, func(t *testing.T) { says(t, judge(t, line), want) })
	}

	// The person and the gate have one state, however each has spelled the folder.
	const inAnotherCase = "cd ~/PROJECTS/APP; "
	p.Sh(inAnotherCase + "harness pause data")
	says(t, judge(t, "cat donn\u00e9es/list.csv"), "")
	says(t, judge(t, "make fresh"), "")
	p.Sh("git checkout -q .")
	says(t, wirings["claude"].at("PostToolUse").answer(t, other, ".", withHereDocument("sh"), "make fresh"), "lost earlier work")
	p.Sh(inAnotherCase + "harness restore last; grep precious src/app.js")
}
