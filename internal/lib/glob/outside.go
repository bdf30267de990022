package glob

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/fspath"
)

// This file matches absolute paths against the patterns that are [IsOutside]. It passes over the others, but for those
// without a slash, which go by a file's name.

// IsOutside reports whether a pattern starts from the home, as ~/x does, or from the root of the file system, as //x
// does.
func IsOutside[S ~string](pattern S) bool {
	body := strings.TrimPrefix(string(pattern), "!")
	return strings.HasPrefix(body, "~/") || strings.HasPrefix(body, "//")
}

// Base returns the path that holds all that an outside pattern can match, if there is one.
func Base(pattern string) fspath.Path {
	if wild := strings.IndexAny(pattern, `*?[{\`); wild >= 0 {
		pattern = pattern[:strings.LastIndexByte(pattern[:wild], '/')+1]
	}
	return fspath.Of(expandStart(pattern))
}

// expandStart returns an outside pattern from its root. On Windows, //D:/work and //d/work name a drive, and any other
// pattern is for the home's.
func expandStart(pattern string) string {
	if strings.HasPrefix(pattern, "//") {
		return fspath.Local.From(string(fspath.Home()), pattern[1:])
	}
	return fspath.ExpandHome(pattern)
}

// matchesOutside is the matcher for outside patterns. One without a slash names a file or a folder, but not the home
// itself or one above it.
func matchesOutside(pattern, file string, isDir bool) bool {
	switch {
	case file == "":
		return false
	case strings.HasPrefix(pattern, "//"):
		root, rest := fspath.Local.Split(expandStart(pattern))
		name, isOnRoot := fspath.Path(root).NameOf(fspath.Path(file))
		return isOnRoot && matches("/"+rest, name, isDir)
	case strings.HasPrefix(pattern, "~/"):
		name, inHome := fspath.Home().NameOf(fspath.Path(file))
		return inHome && matches(pattern[1:], name, isDir)
	}

	goesByName := !strings.Contains(strings.TrimSuffix(pattern, "/"), "/")
	return goesByName && !fspath.Path(file).Holds(fspath.Home()) && matches(pattern, file, isDir)
}

// Lists reports whether a gate's paths take in a file. Of the patterns without a slash, only those count that take
// files back.
func Lists[S ~string](paths []S, file fspath.Path, isDir bool) bool {
	counting := slices.DeleteFunc(slices.Clone(paths), func(pattern S) bool {
		return !IsOutside(pattern) && !strings.HasPrefix(string(pattern), "!")
	})
	return Excepts(counting, file, isDir)
}

// Excepts reports whether a gate's except takes in a file.
func Excepts[S ~string](except []S, file fspath.Path, isDir bool) bool {
	return matchBy(matchesOutside, except, string(file), isDir)
}
