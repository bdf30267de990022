package effects

import (
	"path/filepath"
	"strings"

	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/manifest"
)

// FileSet is the files of a project that a gate is about. Without Paths it has every file but those in Except, as a
// gate whose paths are optional does.
type FileSet struct{ Paths, Except []manifest.Glob }

// Has reports whether a file is in the set.
func (s FileSet) Has(name content.Path) bool { return s.has(string(name), false) }

func (s FileSet) has(name string, isDir bool) bool {
	isListed := len(s.Paths) == 0 || glob.Match(s.Paths, name, isDir)
	return isListed && !glob.Match(s.Except, name, isDir)
}

// Reaches returns the name of a file in the set that this use reaches: the file itself, or one below it.
func (f File) Reaches(set FileSet) (string, bool) {
	place := f.effects.locate(f.Path)
	// What counts of a folder that is walked is the files that are reached.
	if !place.isDir || f.Tree == nil {
		for _, name := range place.names {
			if set.has(name, place.isDir) {
				return name, true
			}
		}
	}
	if f.Tree == nil || !f.Path.Known() {
		return "", false
	}
	// The folder may be above the project, or lie in it.
	toRoot, isAbove := disk.Within(disk.Resolve(string(f.Path)), f.effects.setting.Repository.Root)
	if len(place.names) == 0 && !isAbove {
		return "", false
	}
	for file := range f.Tree.Files(f.effects.git(), string(f.Path)) {
		if name, ok := strings.CutPrefix(file, toRoot+"/"); isAbove && ok && set.has(name, false) {
			return name, true
		}
		for _, folder := range place.names {
			if name := filepath.Join(folder, file); set.has(name, false) {
				return name, true
			}
		}
	}
	return "", false
}

// NarrowingAdvice returns a sentence and a space, if the use only passes the named file on its way through a folder.
func (f File) NarrowingAdvice(name string) string {
	switch {
	case f.Tree == nil || strings.HasSuffix(string(f.Path), name):
		return ""
	case f.Reads():
		return "Name a narrower folder or a kind of file, or exclude that one. "
	}
	return "Name only the files that you mean. "
}
