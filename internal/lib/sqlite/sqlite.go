// Package sqlite knows which files make up a SQLite database, and when a copy of them is sound. The sidecars, which are
// its -wal, -shm and -journal files, come and go as programs open and close it. One from another moment corrupts it.
package sqlite

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// The suffixes of the sidecars. Shared memory holds no data.
const (
	Log          = "-wal"
	SharedMemory = "-shm"
	Journal      = "-journal"
)

// Sidecars lists the suffixes.
var Sidecars = [...]string{Log, SharedMemory, Journal}

const mark = "SQLite format 3\x00"

// DatabaseOf returns the database that a sidecar of this name would belong to.
func DatabaseOf(path fspath.Path) (fspath.Path, bool) {
	for _, suffix := range Sidecars {
		if database, ok := strings.CutSuffix(string(path), suffix); ok {
			return fspath.Path(database), true
		}
	}
	return "", false
}

// HasUsualName reports whether a file is named as databases usually are.
func HasUsualName(path fspath.Path) bool {
	return slices.Contains([]string{".db", ".db3", ".sqlite", ".sqlite3"}, filepath.Ext(string(path)))
}

// MayBeDatabase reports whether a file of some size could be one.
func MayBeDatabase(size int64) bool {
	const smallestPage = 512
	return size > 0 && size%smallestPage == 0
}

// IsDatabase reports whether content starts as a database does.
func IsDatabase(content []byte) bool { return bytes.HasPrefix(content, []byte(mark)) }

// IsDatabaseAt is [IsDatabase] for a file. One that can't be read is none.
func IsDatabaseAt(path fspath.Path) bool {
	start, _ := disk.Head(path, len(mark))
	return IsDatabase(start)
}

// IsSidecar reports whether a file is a sidecar, given the start of its content. A sidecar is never text, so a diary
// named work-journal is an ordinary file.
func IsSidecar(path fspath.Path, start []byte) bool {
	_, isNamed := DatabaseOf(path)
	return isNamed && (len(start) == 0 || bytes.IndexByte(start, 0) >= 0)
}

// Epoch holds the headers of a database, its log and its journal.
//
// A copy of the database, and after that of its sidecars, is sound if the epoch is the same before and after. Without a
// log, each commit changes the database's header. With one, the database is only written with pages that the log has,
// until the log starts anew under another header. Taking a lock instead would make the program's own writes fail.
type Epoch struct{ database, log, journal string }

// EpochOf reads the headers. A file that isn't there has none.
func EpochOf(database fspath.Path) Epoch {
	header := func(suffix fspath.Path, length int) string {
		start, _ := disk.Head(database+suffix, length)
		return string(start)
	}
	return Epoch{header("", 100), header(Log, 32), header(Journal, 28)}
}

// IsCommitting reports whether the database is half written, and needs its journal to be sound.
func (e Epoch) IsCommitting() bool { return e.journal != "" && e.journal[0] != 0 }
