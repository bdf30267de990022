//go:build !linux && !darwin && !windows

package disk

import "github.com/harness/harness/internal/lib/fspath"

// Birth reports false: when a file was made is asked for on Linux, macOS and Windows only.
func Birth(fspath.Path) (int64, bool) { return 0, false }
