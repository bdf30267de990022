//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// OwnGroup has a command start a process group, all of which ends when the command is cancelled.
func OwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
