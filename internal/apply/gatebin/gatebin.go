// Package gatebin lays the running executable down as the gate binary. One copy
// serves every project of a user, and outlives the harness that put it there.
package gatebin

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/store/state"
)

const maxSize = 256 << 20

// Condition is how the gate binary compares with the running executable.
type Condition string

// The conditions of the gate binary.
const (
	Current Condition = "current"
	Missing Condition = "missing"
	// Broken is a file that is empty, has no run bit, or doesn't answer as harness.
	Broken Condition = "broken"
	// Different is an older release, or another build of this one.
	Different Condition = "different"
	Newer     Condition = "newer"
)

// Inspect returns the gate binary's condition and, if it is another build, its
// version. Unless thorough, it takes the same size and time for the same bytes.
func Inspect(thorough bool) (Condition, string) {
	path := state.GateBinary()
	laid, err := os.Stat(path)
	switch {
	case err != nil:
		return Missing, ""
	case !laid.Mode().IsRegular() || laid.Size() == 0 || laid.Mode()&0o100 == 0:
		return Broken, ""
	}
	self, _ := os.Executable()
	if own, err := os.Stat(self); err == nil && own.Size() == laid.Size() {
		if !thorough && own.ModTime().Equal(laid.ModTime()) || sameBytes(self, path) {
			return Current, ""
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	ask := exec.CommandContext(ctx, path, "version", "--json")
	ask.WaitDelay = time.Second
	out, _ := ask.Output()
	theirs, err := version.NewVersion(gjson.GetBytes(out, "version").Str)
	if err != nil {
		return Broken, ""
	}
	if ours, err := version.NewVersion(release.Version); err == nil && theirs.GreaterThan(ours) {
		return Newer, theirs.Original()
	}
	return Different, theirs.Original()
}

func sameBytes(a, b string) bool {
	first, errA := disk.Read(a, maxSize)
	second, errB := disk.Read(b, maxSize)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}

// Lay replaces the gate binary atomically, so that a hook which starts meanwhile
// runs the old one or the new one.
func Lay() error {
	path := state.GateBinary()
	if path == "" {
		return state.ErrNoHome
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	own, err := os.Stat(self)
	if err != nil {
		return err
	}
	content, err := disk.Read(self, maxSize)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := disk.Write(path, content, 0o755); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, own.ModTime())
}
