//go:build e2e && linux

// Package e2e drives real clients against a scripted model. A client gets an
// empty environment, a dummy key and a network namespace with only loopback. If
// that namespace can't be made, the tests fail: there is no fallback.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/harness/harness/internal/scratch"
)

// asRoot marks the run that has a user namespace.
const asRoot = "HARNESS_E2E_USER_NAMESPACE"

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == mirrorRole {
		if err := serveMirror(os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}

	if os.Geteuid() == 0 || os.Getenv(asRoot) != "" {
		os.Exit(scratch.Main(m, scratch.Harness))
	}
	// Only root may make a network namespace, and a user namespace makes anyone that.
	again := exec.CommandContext(context.Background(), "/proc/self/exe", os.Args[1:]...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), asRoot+"=1"), os.Stdout, os.Stderr
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	if err := again.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// offline calls run on a thread with a new network namespace, which the sockets
// and processes that it makes inherit.
func offline(run func() error) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with this goroutine
		if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
			result <- fmt.Errorf("making a network namespace: %w", err)
		} else if err := loopbackUp(); err != nil {
			result <- err
		} else {
			result <- run()
		}
	}()
	return <-result
}

func loopbackUp() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	request, nameErr := unix.NewIfreq("lo")
	if err = errors.Join(err, nameErr); err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}

// project returns a repository with one commit, in a path that needs quoting, and with a home of its own.
func project(t *testing.T) scratch.Project {
	t.Helper()
	t.Parallel()
	p := scratch.In(t, t.TempDir()+"/my $project")
	p.Env = scratch.Env(scratch.New(t).Root)
	p.Sh("git init -q -b main; echo one >file; git add .; git commit -qm start")
	return p
}
