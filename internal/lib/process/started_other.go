//go:build !linux

package process

import (
	"time"

	"github.com/harness/harness/internal/lib/fspath"
)

// WorkingIn returns none: other processes are looked for on Linux only.
func WorkingIn(fspath.Path, time.Time) []Identity { return nil }

// IsRunning reports false, since none is known.
func (Identity) IsRunning() bool { return false }

// HasOpen reports false, since none is known.
func HasOpen(fspath.Path) bool { return false }
