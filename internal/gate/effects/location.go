package effects

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// location is where a path leads, and what the project calls it. One with an unknown start leads nowhere.
type location struct {
	fspath.Location
	// spellings are the path as it is written, and where its links lead. names are theirs in the project's work trees.
	spellings []fspath.Path
	names     []string
}

func (e *Effects) locate(path shell.Word) location {
	if found, isKnown := e.locations[path]; isKnown {
		return found
	}

	text := path.String()
	found := location{Location: e.resolver.Locate(text)}
	if found.Resolved == "" {
		found.names = []string{fspath.Clean(strings.TrimPrefix(text, "…/"))}
		return found
	}

	found.spellings = slices.Compact([]fspath.Path{fspath.Of(text), found.Entry, found.Resolved})
	for _, spelling := range found.spellings {
		dir := spelling
		if !found.IsDir || !disk.Exists(spelling.Join(".git")) {
			dir = spelling.Dir()
		}
		if name, isInProject := e.setting.Repository.RootFor(dir).NameOf(spelling); isInProject {
			found.names = append(found.names, name)
		}
	}
	e.locations[path] = found
	return found
}

// resolve returns a path with every link followed.
func (e *Effects) resolve(path fspath.Path) fspath.Path {
	return e.resolver.Locate(string(path)).Resolved
}

// locationOf returns the location of a file whose links have been followed.
func locationOf(path fspath.Path) location {
	return location{Location: fspath.Location{Resolved: path}, spellings: []fspath.Path{path}}
}
