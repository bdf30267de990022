package disk

import "golang.org/x/sys/unix"

// Birth returns when a file or a link was made, in nanoseconds, if its file system keeps that. A move keeps it.
func Birth(path string) (int64, bool) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	return stat.Btim.Nano(), err == nil
}
