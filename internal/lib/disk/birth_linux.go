package disk

import (
	"golang.org/x/sys/unix"

	"github.com/harness/harness/internal/lib/fspath"
)

// Birth returns when a file or a link was made, in nanoseconds, if its file system keeps that. A move keeps it.
func Birth(path fspath.Path) (int64, bool) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, string(path), unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat)
	return stat.Btime.Sec*1e9 + int64(stat.Btime.Nsec), err == nil && stat.Mask&unix.STATX_BTIME != 0
}
