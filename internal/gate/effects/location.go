package effects

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
)

// location is what the file system says of a path.
type location struct {
	names []string
	// spellings are its clean, absolute paths: as it is written, and where its links lead.
	spellings []string
	// resolved is absolute, with every link followed. It is empty for a path with an unknown start.
	resolved      string
	exists, isDir bool
}

// locate asks the file system once for each path.
func (e *Effects) locate(path shell.Word) location {
	found, known := e.locations[path]
	if known {
		return found
	}
	text := path.String()
	dir, base := filepath.Split(text)
	kind, exists := e.folderAt(dir).typeOf(dir, base)
	isLink := kind&fs.ModeSymlink != 0
	found = location{exists: exists, isDir: kind.IsDir()}
	if isLink {
		info, err := os.Stat(text)
		found = location{exists: err == nil, isDir: err == nil && info.IsDir()}
	}
	if filepath.IsAbs(text) {
		inResolvedDir := filepath.Join(e.folderAt(dir).resolved, base)
		found.resolved = inResolvedDir
		if isLink {
			found.resolved = disk.Resolve(text)
		}
		found.spellings = slices.Compact([]string{filepath.Clean(text), inResolvedDir, found.resolved})
		found.names = e.namesOf(found.isDir, found.spellings...)
	} else {
		found.names = []string{filepath.Clean(strings.TrimPrefix(text, "…/"))}
	}
	if e.locations == nil {
		e.locations = map[shell.Word]location{}
	}
	e.locations[path] = found
	return found
}

// namesOf returns the names that a file's clean spellings have in the project's work trees.
func (e *Effects) namesOf(isDir bool, spellings ...string) []string {
	var names []string
	for _, spelling := range spellings {
		dir := spelling
		if !isDir || !disk.Exists(spelling+"/.git") {
			dir = filepath.Dir(spelling)
		}
		if name, ok := disk.Within(e.folderAt(dir).root, spelling); ok {
			names = append(names, name)
		}
	}
	return names
}

// folder is a folder's path with its links followed, and the project's root in the work tree that holds it.
type folder struct {
	resolved, root string
	// lookups counts the files that were asked for. Once they are many, types holds those of all.
	lookups int
	types   map[string]fs.FileMode
}

// typeOf returns the type of a file in the folder, which is spelled dir. A line may name thousands in one folder, and
// listing that is then quicker than asking for each.
func (f *folder) typeOf(dir, base string) (fs.FileMode, bool) {
	const many = 1000
	f.lookups++
	if f.lookups == many {
		entries, _ := os.ReadDir(dir) // what isn't listed is asked for
		f.types = make(map[string]fs.FileMode, len(entries))
		for _, entry := range entries {
			f.types[entry.Name()] = entry.Type()
		}
	}
	if kind, listed := f.types[base]; listed {
		return kind, true
	}
	info, err := os.Lstat(dir + base)
	if err != nil {
		return 0, false
	}
	return info.Mode().Type(), true
}

func (e *Effects) folderAt(dir string) *folder {
	found, known := e.folders[dir]
	if !known {
		found = &folder{resolved: disk.Resolve(dir), root: e.setting.Repository.RootFor(filepath.Clean(dir))}
		if e.folders == nil {
			e.folders = map[string]*folder{}
		}
		e.folders[dir] = found
	}
	return found
}

// entryOf is [File.Entry] for a path that is known.
func (e *Effects) entryOf(path shell.Word) string {
	dir, base := filepath.Split(string(path))
	return filepath.Join(e.folderAt(dir).resolved, base)
}
