//go:build !unix

package disk

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/harness/harness/internal/lib/fspath"
)

func keepOwner(*os.File, fs.FileInfo) {}

// HardLinked reports false: link counts are read on Unix only.
func HardLinked(string) bool { return false }

// MayWrite reports true: permissions are asked for on Unix only.
func MayWrite(string) bool { return true }

// Open is [os.OpenFile] for a file that is private if it is created.
func Open(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0o600) }

// StampIn returns the stamp of a file below an open folder, without following a final link.
func StampIn(dir *os.File, name string) (Stamp, error) {
	return StampOf(filepath.Join(dir.Name(), name))
}

// StampOf is [StampIn] for a path.
func StampOf[P ~string](path P) (Stamp, error) {
	info, err := os.Lstat(string(path))
	if err != nil {
		return Stamp{}, err
	}
	modified := info.ModTime().UnixNano()
	return Stamp{Mode: info.Mode(), Size: info.Size(), Modified: modified, Changed: modified}, nil
}

// MayRead reports whether path is there: permissions are asked for on Unix only.
func MayRead(path fspath.Path) bool { return Exists(path) }

// Space returns zeros: it is asked for on Unix only.
func Space(string) (free, size int64) { return 0, 0 }

// LockRecords only opens the file. On Windows, one that another program has open can't be replaced anyway.
func LockRecords(path string) (*os.File, error) { return Open(path, os.O_RDWR) }
