//go:build e2e && linux

package e2e

import (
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

// ignoringCase returns a folder on a file system that ignores case.
func ignoringCase(t *testing.T) string {
	t.Helper()
	mount, folder := t.TempDir(), t.TempDir()
	root, err := fs.NewLoopbackRoot(folder)
	if err != nil {
		t.Fatal(err)
	}

	mirror := lenientMirror{fs.NewNodeFS(root, &fs.Options{}), fspath.Of(folder)}
	server, err := fuse.NewServer(mirror, mount, &fuse.MountOptions{DirectMountStrict: true})
	if err != nil {
		t.Skipf("needs FUSE, and the right to mount: %v", err)
	}
	go server.Serve()
	t.Cleanup(func() { _ = syscall.Unmount(mount, syscall.MNT_DETACH) })
	if err := server.WaitMount(); err != nil {
		t.Fatal(err)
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
