// Package disk reads and replaces whole files in a way that a crash, a link or
// a device file can't turn into a loss or a hang.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/harness/harness/internal/lib/fspath"
)

// ErrTooLarge is wrapped by Read's error for a file past its limit.
var ErrTooLarge = errors.New("too large")

// ErrInUse is the error for a file on which another process holds a lock.
var ErrInUse = errors.New("another process has it open")

// OpenRegular opens a regular file for reading, and returns its size.
func OpenRegular(path string) (*os.File, int64, error) {
	file, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		_ = file.Close() // nothing was written
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Read returns a regular file's content, if it has at most limit bytes.
func Read[P ~string](path P, limit int64) ([]byte, error) {
	file, size, err := OpenRegular(string(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, fmt.Errorf("%s is %w: the limit is %d MiB", path, ErrTooLarge, limit>>20)
	}
	content := make([]byte, size)
	n, err := io.ReadFull(file, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil
	}
	return content[:n], err
}

// Head returns the first bytes of a regular file.
func Head[P ~string](path P, length int) ([]byte, error) {
	file, _, err := OpenRegular(string(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(length)))
}

// Tail returns the last bytes of a regular file, or nothing.
func Tail(path string, length int64) []byte {
	file, size, err := OpenRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	content := make([]byte, min(length, size))
	n, _ := file.ReadAt(content, size-int64(len(content)))
	return content[:n]
}

// Staged is a file's next content, written beside it and not yet in its place.
type Staged struct{ temp, path string }

// Stage writes and syncs content beside path, which must not be a link.
func Stage(path string, content []byte, mode fs.FileMode) (Staged, error) {
	return stage(path, content, mode, true)
}

func stage(path string, content []byte, mode fs.FileMode, sync bool) (Staged, error) {
	file, err := os.CreateTemp(fspath.Dir(path), tempPrefix(path)+"*")
	if err != nil {
		return Staged{}, err
	}
	staged := Staged{temp: file.Name(), path: path}
	_, err = file.Write(content)
	if info, statErr := os.Stat(path); statErr == nil {
		keepOwner(file, info)
	}
	err = errors.Join(err, file.Chmod(mode))
	if sync {
		err = errors.Join(err, file.Sync())
	}
	if err = errors.Join(err, file.Close()); err != nil {
		staged.Discard()
		return Staged{}, err
	}
	return staged, nil
}

func tempPrefix(path string) string { return "." + filepath.Base(path) + ".harness-" }

// Commit puts the content in its place in one step.
func (s Staged) Commit() error {
	if err := s.rename(); err != nil {
		return err
	}
	// Not every file system can sync a folder, and the file is in place either way.
	if dir, err := os.Open(fspath.Dir(s.path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}

func (s Staged) rename() error {
	err := Rename(s.temp, s.path)
	if err != nil {
		s.Discard()
	}
	return err
}

// Overwrite writes content, which is what was staged, over the file itself, so that
// its other names get it too. The staged copy gives up its room first. A failure or
// a kill leaves the file with a beginning of content.
func (s Staged) Overwrite(content []byte) error {
	s.Discard()
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// Discard removes the staged content.
func (s Staged) Discard() { _ = os.Remove(s.temp) }

// Sweep removes what a killed process left staged for path. The caller holds
// the lock that keeps others from staging it.
func Sweep(path string) {
	entries, _ := os.ReadDir(fspath.Dir(path))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tempPrefix(path)) {
			_ = os.Remove(fspath.Join(fspath.Dir(path), entry.Name()))
		}
	}
}

// Write replaces the file atomically and durably.
func Write(path string, content []byte, mode fs.FileMode) error {
	staged, err := Stage(path, content, mode)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// Swap replaces a private file atomically, without waiting for the disk. It is
// for state that is cheap to lose and is written while a tool call waits.
func Swap(path string, content []byte) error {
	staged, err := stage(path, content, 0o600, false)
	if err != nil {
		return err
	}
	return staged.rename()
}

// Exists reports whether path names anything, be it a dangling link.
func Exists[P ~string](path P) bool {
	_, err := os.Lstat(string(path))
	return err == nil
}

// IsAbsent reports whether an error says that a path names nothing.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errBadName)
}

// IsFull reports whether the file system of path has no block left for this process.
func IsFull(path string) bool {
	free, size := Space(path)
	return size > 0 && free == 0
}

// IsFolder reports whether path names a folder, and not a link to one.
func IsFolder[P ~string](path P) bool {
	stamp, err := StampOf(path)
	return err == nil && stamp.Mode.IsDir()
}

// CanList reports whether a folder can be opened for reading.
func CanList[P ~string](folder P) bool {
	file, err := os.Open(string(folder))
	return err == nil && file.Close() == nil
}
