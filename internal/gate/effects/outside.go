package effects

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/manifest"
)

// This file matches the globs of a FileSet that start from the home or from the root of the file system.

// mayBeInProject reports whether the set has files by their names from the project's root.
func (s FileSet) mayBeInProject() bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(g manifest.Glob) bool { return !glob.IsOutside(g) })
}

// outsideBases returns the paths that hold all that the set has by such globs.
func (s FileSet) outsideBases() []fspath.Path {
	var bases []fspath.Path
	for _, pattern := range s.Paths {
		if !glob.IsOutside(pattern) || strings.HasPrefix(string(pattern), "!") {
			continue
		}
		if base := glob.Base(string(pattern)); base != "" && !slices.Contains(bases, base) {
			bases = append(bases, base)
		}
	}
	return bases
}

// HasOutside reports whether a set has a file by such a glob, given its absolute path.
func (e *Effects) HasOutside(set FileSet, path fspath.Path) bool {
	_, isIn := e.nameOutside(set, locationOf(path))
	return isIn
}

// nameOutside returns the name by which a set has a file through such a glob.
func (e *Effects) nameOutside(set FileSet, place location) (string, bool) {
	for _, base := range set.outsideBases() {
		spellings := place.spellings
		// The glob may lead through a link, as where ~/.ssh is kept among a person's dotfiles.
		if e.leadsOutside(place) {
			if below, isBelow := e.resolve(base).NameOf(place.Resolved); isBelow {
				spellings = append(slices.Clip(spellings), base.Join(below))
			}
		}
		for _, spelling := range spellings {
			if base.Holds(spelling) && e.hasSpelling(set, spelling, place.IsDir) {
				return spelling.WithTilde(), true
			}
		}
	}
	return "", false
}

func (e *Effects) leadsOutside(place location) bool {
	return place.Resolved != "" && !e.setting.Repository.Root.Holds(place.Resolved)
}

func (e *Effects) hasSpelling(set FileSet, path fspath.Path, isDir bool) bool {
	if name, inProject := e.setting.Repository.Root.NameOf(path); inProject && glob.Match(set.Except, name, isDir) {
		return false
	}
	return glob.Lists(set.Paths, path, isDir) && !glob.Excepts(set.Except, path, isDir)
}

// isExceptedOutside reports whether such a glob in a set's Except is for a file of the project.
func (e *Effects) isExceptedOutside(set FileSet, name string) bool {
	return slices.ContainsFunc(set.Except, glob.IsOutside) &&
		glob.Lists(set.Except, e.setting.Repository.Root.Join(name), false)
}

// outsideBelow yields the files that a use reaches in a folder, and that a set has through such a glob. It looks only
// where those can be.
func (f File) outsideBelow(set FileSet, place location) iter.Seq2[Target, error] {
	e := f.effects
	return func(yield func(Target, error) bool) {
		for _, base := range set.outsideBases() {
			resolvedBase := base
			// A search within the project is the usual case, and isn't made to wait for the links in the home.
			if e.leadsOutside(place) {
				resolvedBase = e.resolve(base)
			}
			within, isAbove := place.Resolved.NameOf(resolvedBase)
			if !isAbove && !resolvedBase.Holds(place.Resolved) {
				continue
			}
			if !isAbove {
				within = "."
			}

			for below, err := range f.filesWithin(within) {
				if err != nil {
					yield(Target{}, err)
					return
				}
				path := place.Resolved.Join(below)
				name, isIn := e.nameOutside(set, locationOf(path))
				if isIn && !yield(Target{name, f.Path + "/" + shell.Word(below)}, nil) {
					return
				}
			}
		}
	}
}

// filesWithin yields the paths from the use's folder of the files that it reaches at or below one such path.
func (f File) filesWithin(within string) iter.Seq2[string, error] {
	source := fspath.Resolve(cmp.Or(f.Tree.Mirrors, f.Path))
	if place := source.Locate(within); !place.Exists || place.IsDir {
		return f.Tree.Files(f.effects.git(), source, within)
	}

	return func(yield func(string, error) bool) {
		if f.Tree.Reaches(source, within) {
			yield(within, nil)
		}
	}
}
