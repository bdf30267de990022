//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}

// HardLinked reports false: link counts are read on Unix only.
func HardLinked(string) bool { return false }

// MayWrite reports true: permissions are asked for on Unix only.
func MayWrite(string) bool { return true }

// Open is [os.OpenFile] for a file that is private if it is created.
func Open(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0o600) }
