package effects

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/manifest"
)

// FileSet is the files that a gate is about. Without Paths it has every file of the project but those in Except, as a
// gate whose paths are optional does. Only a glob that starts with ~/ or // takes in a file outside the project.
type FileSet struct{ Paths, Except []manifest.Glob }

// Has reports whether a file of the project is in the set.
func (s FileSet) Has(name worktree.Path) bool { return s.has(string(name), false) }

func (s FileSet) has(name string, isDir bool) bool {
	isListed := len(s.Paths) == 0 || glob.Match(s.Paths, name, isDir)
	return isListed && !glob.Match(s.Except, name, isDir)
}

// IsIn reports whether the file or the folder itself is in the set, whatever lies below it.
func (f File) IsIn(set FileSet) bool {
	f.Tree = nil
	_, isIn := f.Reaches(set)
	return isIn
}

// Reaches returns the name of a file in the set that this use reaches: the file itself, or one below it.
func (f File) Reaches(set FileSet) (string, bool) {
	for target := range f.Targets(set) {
		return target.Name, true
	}
	return "", false
}

// Target is one file or folder that a use reaches.
type Target struct {
	// Name is from the project's root, or else from the home as ~/x, or else absolute.
	Name string
	// Path is absolute, unless it starts with an unknown part.
	Path shell.Word
}

// Targets yields what the use reaches of a set: the file itself, or those below it.
func (f File) Targets(set FileSet) iter.Seq[Target] {
	return func(yield func(Target) bool) {
		e := f.effects
		place := e.locate(f.Path)
		// What counts of a folder that is walked is the files that are reached.
		if !place.isDir || f.Tree == nil {
			for _, name := range place.names {
				if set.has(name, place.isDir) && !e.isExceptedOutside(set, name) && !yield(Target{name, f.Path}) {
					return
				}
			}
			if name, isIn := e.nameOutside(set, place); isIn && !yield(Target{name, f.Path}) {
				return
			}
		}
		if f.Tree == nil || !f.Path.Known() || (!place.isDir && f.Tree.Mirrors == "") {
			return
		}
		for target := range f.outsideBelow(set, place) {
			if !yield(target) {
				return
			}
		}
		if !set.mayBeInProject() {
			return
		}
		for name, below := range f.filesBelow(place) {
			isIn := set.has(name, false) && !e.isExceptedOutside(set, name)
			if isIn && !f.spares(set, name, below) && !yield(Target{name, f.Path + "/" + shell.Word(below)}) {
				return
			}
		}
	}
}

// FateOf is [File.Fate] for one of the use's targets.
func (f File) FateOf(target Target) Fate {
	f.Path = target.Path
	return f.Fate()
}

// filesBelow yields the name of each project's file that is reached in a folder, and its path from that folder.
func (f File) filesBelow(place location) iter.Seq2[string, string] {
	return func(yield func(name, below string) bool) {
		// The folder may be above the project, or lie in it.
		toRoot, isAbove := disk.Within(place.resolved, f.effects.setting.Repository.Root)
		folders := place.names
		switch {
		case len(folders) > 0:
			toRoot = "."
		case isAbove:
			folders = []string{"."}
		default:
			return
		}
		for below, err := range f.Tree.Files(f.effects.git(), string(f.Path), toRoot) {
			if err != nil {
				f.effects.doubts = append(f.effects.doubts, err)
				return
			}
			for _, folder := range folders {
				if !yield(filepath.Join(folder, strings.TrimPrefix(below, toRoot+"/")), below) {
					return
				}
			}
		}
	}
}

// spares reports whether a file of the set is only taken along with its folder, and comes to no harm. The set must be
// about what the file is called, and not about where it lies. The folder is then moved within the project, and the file
// stays in the set; or it is deleted, and the file came with a dependency or a build.
func (f File) spares(set FileSet, name, below string) bool {
	const anywhere = "\x00/"
	goesByName := set.has(anywhere+filepath.Base(below), false) && !set.has(anywhere+"\x00", false)
	if !f.Writes() || len(set.Paths) == 0 || !goesByName {
		return false
	}
	switch {
	case f.MovesTo != "":
		arrival := f.effects.locate(f.MovesTo + "/" + shell.Word(below))
		isInSet := slices.ContainsFunc(arrival.names, func(name string) bool { return set.has(name, false) })
		return f.MovesTo.Known() && isInSet
	case f.Tree.IsMove:
		return !f.effects.locate(f.Path + "/" + shell.Word(below)).exists
	case f.Kind&access.Delete != 0:
		return f.isGenerated(name, below)
	}
	return false
}

const generatedFolders = " .cache .gradle .next .nuxt .terraform .tox .venv Pods __pycache__ bower_components " +
	"node_modules site-packages venv "

// IsGeneratedFolder reports whether a folder's own name says that a tool makes it.
func IsGeneratedFolder(path string) bool {
	return strings.Contains(generatedFolders, " "+filepath.Base(path)+" ")
}

// HandmadeBelow yields the files in a folder that the use reaches, by their paths from it, but for those in folders
// that tools make. It is nil unless the use goes into such a folder.
func (f File) HandmadeBelow() iter.Seq2[string, error] {
	if f.Tree == nil || !f.Path.Known() || !f.effects.locate(f.Path).isDir {
		return nil
	}
	tree := *f.Tree
	tree.Exclude = slices.Concat(tree.Exclude, strings.Fields(generatedFolders))
	return tree.Files(f.effects.git(), string(f.Path), ".")
}

// isGenerated reports whether a file that is deleted with its folder can be made again. It lies in a folder that is
// named as tools name theirs, or deep in one that git ignores. A file right in an ignored folder is often why that is
// ignored.
func (f File) isGenerated(name, below string) bool {
	// Unless the folder itself goes, the command picks its files.
	if len(f.Tree.Include) > 0 && glob.Match(f.Tree.Include, filepath.Base(below), false) {
		return false
	}
	if slices.ContainsFunc(strings.Split(filepath.Dir(name), "/"), IsGeneratedFolder) {
		return true
	}
	isBuild := slices.Contains([]string{"build", "dist", "out", "target", "vendor"}, filepath.Base(string(f.Path)))
	return (isBuild || strings.Contains(below, "/")) && f.effects.isIgnored(f.Path)
}

func (e *Effects) isIgnored(folder shell.Word) bool {
	return e.git().At(string(folder)).IgnoresDir()
}
