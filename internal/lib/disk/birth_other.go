//go:build !linux && !darwin

package disk

import (
	"github.com/harness/harness/internal/lib/fspath"
)

// Birth reports false: when a file was made is asked for on Linux and macOS only.
func Birth(fspath.Path) (int64, bool) { return 0, false }
