package fspath

import (
	"io/fs"
	"os"
	"path"
)

// The system refuses a path beyond either limit.
const (
	maxLength = 4096
	maxLinks  = 40
)

// Location is what the file system says of a path. The last parts of the path, or a link's target, need not exist.
type Location struct {
	// Resolved has every link followed. Entry is what a deletion or a move takes: it leaves a last link unfollowed,
	// unless a slash comes after that. In both, each name that exists is spelled as it is on the disk.
	Resolved, Entry Path
	// Exists and IsDir are about Resolved.
	Exists, IsDir bool
}

// Resolve returns the path that an absolute text leads to. For any other text, it returns none.
func Resolve[S ~string](text S) Path { return Resolver{}.Locate(string(text)).Resolved }

// Resolved returns the path with every link followed.
func (p Path) Resolved() Path { return Resolve(p) }

// Locate returns where a text leads for a process in this directory.
func (p Path) Locate(text string) Location { return Resolver{}.Locate(Local.From(string(p), text)) }

// Resolver follows the links in many paths, and asks the file system once about each directory. It serves one moment.
type Resolver map[string]Location

// Locate returns where an absolute text leads. The text isn't cleaned first, since ".." after a link depends on the
// link. Any other text leads nowhere.
func (r Resolver) Locate(text string) Location {
	if len(text) > maxLength {
		text = string(Of(text))
	}
	if !IsAbs(text) || len(text) > maxLength {
		return Location{Resolved: Of(text), Entry: Of(text)}
	}
	return r.locate(Local.From("", text), new(maxLinks))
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
	root, rest := Local.Split(text)
	dir, name := path.Split(rest)
	parent := Location{Resolved: Path(root), Exists: true, IsDir: true}
	if dir != "" {
		parent = r.locate(root+dir[:len(dir)-1], linksLeft)
	}

	entry := parent.Resolved.Join(name)
	switch {
	case name == "..":
		return r.locate(string(entry), linksLeft)
	case !parent.IsDir:
		return Location{Resolved: entry, Entry: entry}
	}

	info, err := os.Lstat(string(entry))
	if err == nil && entry != parent.Resolved {
		entry = asOnDisk(parent.Resolved, entry)
	}

	// A junction on Windows is irregular.
	found := Location{Resolved: entry, Entry: entry}
	if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		found.Exists, found.IsDir = err == nil, err == nil && info.IsDir()
		return found
	}

	*linksLeft--
	switch target, err := os.Readlink(string(entry)); {
	case err != nil:
		found.Exists, found.IsDir = true, info.IsDir()
	case *linksLeft >= 0:
		found = r.locate(Local.From(string(parent.Resolved), target), linksLeft)
		found.Entry = entry
	}
	return found
}
