package glob

import (
	"path"
	"slices"
	"strings"
)

// IsOutside reports whether a pattern starts from the home, as ~/x does, or from the root of the file system, as //x
// does.
func IsOutside[S ~string](pattern S) bool {
	body := strings.TrimPrefix(string(pattern), "!")
	return strings.HasPrefix(body, "~/") || strings.HasPrefix(body, "//")
}

// Machine matches absolute, clean paths against the patterns that are [IsOutside]. It passes over the others, but for
// those without a slash, which go by a file's name.
type Machine struct {
	// Home is absolute and clean, or empty if there is none.
	Home string
}

// Base returns the path that holds all that an outside pattern can match, or "" if there is none.
func (m Machine) Base(pattern string) string {
	start, rest := "/", pattern[2:]
	if pattern[0] == '~' {
		start = m.Home
	}
	if wild := strings.IndexAny(rest, `*?[{\`); wild >= 0 {
		rest = rest[:strings.LastIndexByte(rest[:wild], '/')+1]
	}
	if start == "" {
		return ""
	}
	return path.Join(start, rest)
}

// Shown returns a path with ~ for the home.
func (m Machine) Shown(file string) string {
	if rest, inHome := m.inHome(file); inHome {
		return "~/" + rest
	}
	return file
}

func (m Machine) inHome(file string) (string, bool) {
	rest, isBelow := strings.CutPrefix(file, strings.TrimSuffix(m.Home, "/")+"/")
	return rest, isBelow && m.Home != ""
}

// fits is the matcher for outside patterns. One without a slash names a file or a folder, but not the home itself or
// one above it.
func (m Machine) fits(pattern, file string, isDir bool) bool {
	switch {
	case file == "":
		return false
	case strings.HasPrefix(pattern, "//"):
		return matches(pattern[1:], file[1:], isDir)
	case strings.HasPrefix(pattern, "~/"):
		rest, inHome := m.inHome(file)
		return inHome && matches(pattern[1:], rest, isDir)
	}
	holdsHome := strings.HasPrefix(m.Home+"/", file+"/")
	return !holdsHome && goesByName(pattern) && matches(pattern, file, isDir)
}

func goesByName(pattern string) bool { return !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") }

// Lists reports whether a gate's paths take in a file. Of the patterns without a slash, only those count that take
// files back.
func Lists[S ~string](m Machine, paths []S, file string, isDir bool) bool {
	counting := slices.DeleteFunc(slices.Clone(paths), func(pattern S) bool {
		return !IsOutside(pattern) && !strings.HasPrefix(string(pattern), "!")
	})
	return matchBy(m.fits, counting, file, isDir)
}

// Excepts reports whether a gate's except takes in a file.
func Excepts[S ~string](m Machine, except []S, file string, isDir bool) bool {
	return matchBy(m.fits, except, file, isDir)
}
