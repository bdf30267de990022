//go:build !unix

package process

import "os/exec"

// OwnGroup does nothing: there are process groups on Unix only.
func OwnGroup(*exec.Cmd) {}

func guard(*exec.Cmd) (dismiss func(), err error) { return func() {}, nil }
