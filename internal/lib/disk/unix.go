//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the owner of the one it replaces, where that is permitted.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}

// HardLinked reports whether the file has other names, which a rename would cut off.
func HardLinked(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && stat.Nlink > 1
}

// MayWrite reports whether this process has permission to write to path.
func MayWrite(path string) bool {
	const writeOK = 2
	return syscall.Access(path, writeOK) == nil
}
