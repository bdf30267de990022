//go:build !unix

package process

import "os/exec"

// ownGroup does nothing: there are process groups on Unix only.
func ownGroup(*exec.Cmd) {}
