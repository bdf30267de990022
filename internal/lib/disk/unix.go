//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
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

// Open is [os.OpenFile] for a file that is private if it is created. It doesn't wait for a named pipe's other end. It
// also doesn't start Go's poller, which regular files can't use and which a tool call would wait for.
func Open(path string, flag int) (*os.File, error) {
	fd, err := syscall.Open(path, flag|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	err = syscall.SetNonblock(fd, false)
	file := os.NewFile(uintptr(fd), path)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// StampIn returns the stamp of a file below an open folder, without following a final link.
func StampIn(dir *os.File, name string) (Stamp, error) {
	var stat unix.Stat_t
	if err := unix.Fstatat(int(dir.Fd()), name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	mode := fs.FileMode(stat.Mode & 0o100)
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return Stamp{mode, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}, nil
}

// MayRead reports whether path is there, and this process has permission to read it.
func MayRead(path string) bool { return unix.Access(path, unix.R_OK) == nil }

// IsFull reports whether the file system of path has no block left for this process.
func IsFull(path string) bool {
	var stat unix.Statfs_t
	// A file system that tells no size isn't full.
	if unix.Statfs(path, &stat) != nil || stat.Blocks == 0 {
		return false
	}
	if os.Geteuid() == 0 {
		return stat.Bfree == 0
	}
	return stat.Bavail == 0
}
