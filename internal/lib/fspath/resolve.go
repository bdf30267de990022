package fspath

import (
	"io/fs"
	"os"
	"path/filepath"
)

// The system refuses a path beyond either limit.
const (
	maxLength = 4096
	maxLinks  = 40
)

// Location is what the file system says of a path. The last parts of the path, or a link's target, need not exist.
type Location struct {
	// Resolved has every link followed. Entry is what a deletion or a move takes: it leaves a last link unfollowed,
	// unless a slash comes after that.
	Resolved, Entry Path
	// Exists and IsDir are about Resolved.
	Exists, IsDir bool
}

// Resolve returns the path that an absolute text leads to. For any other text, it returns none.
func Resolve[S ~string](text S) Path { return Resolver{}.Locate(string(text)).Resolved }

// Resolved returns the path with every link followed.
func (p Path) Resolved() Path { return Resolve(p) }

// Locate returns where a text leads for a process in this directory.
func (p Path) Locate(text string) Location {
	if !filepath.IsAbs(text) {
		text = string(p) + Local.Separator + text
	}
	return Resolver{}.Locate(text)
}

// Resolver follows the links in many paths, and asks the file system once about each directory. It serves one moment.
type Resolver map[string]Location

// Locate returns where an absolute text leads. The text isn't cleaned first, since ".." after a link depends on the
// link. Any other text leads nowhere.
func (r Resolver) Locate(text string) Location {
	if len(text) > maxLength {
		text = string(Of(text))
	}
	if !filepath.IsAbs(text) || len(text) > maxLength {
		return Location{Resolved: Of(text), Entry: Of(text)}
	}
	return r.locate(text, new(maxLinks))
}

func (r Resolver) locate(text string, linksLeft *int) Location {
	found, isKnown := r[text]
	if !isKnown {
		found = r.lookUp(text, linksLeft)
		r[text] = found
	}
	return found
}

func (r Resolver) lookUp(text string, linksLeft *int) Location {
	dir, name := filepath.Split(text)
	parent := Location{Resolved: Of(dir), Exists: true, IsDir: true}
	if len(dir) > len(filepath.VolumeName(dir))+1 {
		parent = r.locate(dir[:len(dir)-1], linksLeft)
	}

	entry := parent.Resolved.Join(name)
	found := Location{Resolved: entry, Entry: entry}
	switch {
	case name == "..":
		return r.locate(string(entry), linksLeft)
	case !parent.IsDir:
		return found
	}

	info, err := os.Lstat(string(entry))
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		found.Exists, found.IsDir = err == nil, err == nil && info.IsDir()
		return found
	}

	*linksLeft--
	if target, err := os.Readlink(string(entry)); err == nil && *linksLeft >= 0 {
		if !filepath.IsAbs(target) {
			target = string(parent.Resolved) + Local.Separator + target
		}
		found = r.locate(target, linksLeft)
		found.Entry = entry
	}
	return found
}
