package points

import (
	"hash/crc32"
	"io/fs"
	"os"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/sqlite"
)

// Kind says why git couldn't give a file back.
type Kind string

// The kinds. Of a Named file, git wasn't asked.
const (
	Changed   Kind = "changed"
	Staged    Kind = "staged"
	Untracked Kind = "untracked"
	Ignored   Kind = "ignored"
	Named     Kind = "named"
)

// File is one version of a file or a link. It may also stand for a folder that had too many files to list.
type File struct {
	// Path is absolute, and no folder in it is a link.
	Path fspath.Path `json:"path"`
	Kind Kind        `json:"kind"`
	// Mode has the permissions. It marks a folder, and a link, whose content is its target.
	Mode fs.FileMode `json:"mode,omitempty"`
	Size int64       `json:"size"`
	// Content is empty for a file that didn't fit, and is only noted. Sample is then a checksum of its start, or 0.
	Content Object `json:"content,omitempty"`
	Sample  uint32 `json:"sample,omitempty"`
	// Churns says that the file keeps changing, so that its content may give way to later versions.
	Churns bool `json:"churns,omitempty"`
	// Stamp is the sum of its stamp. IsRacy says that the file was so new that a write might not have changed that.
	Stamp  uint64 `json:"stamp,omitempty"`
	IsRacy bool   `json:"racy,omitempty"`
	// IsNew says that the call's session made the file in this turn, where the log of its work tree doesn't show that.
	IsNew bool `json:"new,omitempty"`
	// InHead and InIndex are git's ids for the committed and the staged version.
	InHead  string `json:"in_head,omitempty"`
	InIndex string `json:"in_index,omitempty"`
}

// IsLink reports whether the file is a symbolic link.
func (f File) IsLink() bool { return f.Mode&fs.ModeSymlink != 0 }

// IsAt reports whether a stamp shows that a file is still this version.
func (f File) IsAt(stamp disk.Stamp) bool { return !f.IsRacy && f.Stamp == stamp.Sum() }

// SampleOf returns the [File.Sample] of what a path holds now.
func SampleOf(path fspath.Path) uint32 {
	start, _ := disk.Head(path, block) // one that can't be read has none
	return crc32.ChecksumIEEE(start)
}

// IsFileOrLink reports whether a stamp is that of something which a point can hold.
func IsFileOrLink(stamp disk.Stamp) bool {
	return stamp.Mode.IsRegular() || stamp.Mode&fs.ModeSymlink != 0
}

// Present is what a path holds now.
type Present struct {
	// IsFile says that it is a file or a link, and Exists that it is anything.
	IsFile, Exists bool
	// Content is empty for a file that is too large, or can't be read.
	Content Object
	// Bytes are a file's, or a link's target. With a Content, they are never nil.
	Bytes []byte
	Mode  fs.FileMode
}

// PresentAt reads a path.
func PresentAt(path fspath.Path) Present {
	info, err := os.Lstat(string(path))
	if err != nil {
		// What lies in a folder that can't be entered is taken to be there.
		return Present{Exists: !disk.IsAbsent(err), IsFile: !disk.IsAbsent(err)}
	}

	now := Present{Exists: true, IsFile: true, Mode: info.Mode().Perm()}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(string(path))
		now.Bytes, now.Mode = []byte(target), fs.ModeSymlink
	case info.Mode().IsRegular():
		now.Bytes, err = disk.Read(path, MaxFileSize)
	default:
		return Present{Exists: true}
	}

	if err == nil {
		now.Content = ObjectOf(now.Bytes)
	}
	return now
}

// Holds reports whether the path has a saved version's content.
func (p Present) Holds(file File) bool {
	return p.Content != "" && p.Content == file.Content && (p.Mode&fs.ModeSymlink != 0) == file.IsLink()
}

// IsSidecar reports whether a saved file is a database's sidecar.
func (s Store) IsSidecar(file File) bool {
	if _, isNamed := sqlite.DatabaseOf(file.Path); !isNamed || file.IsLink() {
		return false
	}
	saved, _ := s.Read(file.Content) // one that can't be read is no text either
	return sqlite.IsSidecar(file.Path, saved)
}

// IsDatabase reports whether a saved file is a SQLite database.
func (s Store) IsDatabase(file File) bool {
	if !sqlite.MayBeDatabase(file.Size) {
		return false
	}
	saved, _ := s.Read(file.Content) // one that can't be read is none
	return sqlite.IsDatabase(saved)
}
