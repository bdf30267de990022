package disk

import (
	"golang.org/x/sys/unix"

	"github.com/harness/harness/internal/lib/fspath"
)

// Birth returns when a file or a link was made, in nanoseconds, if its file system keeps that. A move keeps it.
func Birth(path fspath.Path) (int64, bool) {
	var stat unix.Stat_t
	err := unix.Lstat(string(path), &stat)
	return stat.Btim.Nano(), err == nil
}
