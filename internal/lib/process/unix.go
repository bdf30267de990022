//go:build unix

package process

import (
	"context"
	"io"
	"os/exec"
	"syscall"
)

// OwnGroup has a command start a process group, all of which ends when the command is cancelled.
func OwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// guard has a command join a process group that ends when the command is cancelled, and when this process dies. It
// returns the function to call once the command has ended, after which a daemon that it left may stay.
func guard(cmd *exec.Cmd) (dismiss func(), err error) {
	// The leader waits for a line. If this process dies first, its input ends without one.
	leader := exec.CommandContext(context.Background(), "sh", "-c", "read -r line || kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}

	group := leader.Process.Pid
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Cancel = func() error { return syscall.Kill(-group, syscall.SIGKILL) }
	return func() {
		// Both fail if the group has been ended already.
		_, _ = io.WriteString(input, "\n")
		_ = leader.Wait()
	}, nil
}
