// Package generated tells what builds, package managers and editors make, and can make again. Nothing is lost when
// such a file goes. Being ignored by git is not enough, since uploads, data and local databases are ignored too.
//
// table.go has the names. [Folder] and [File] judge one path, and a [Tree] the paths of a work tree.
package generated

import (
	"path"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// Evidence is how much a name says.
type Evidence int

// The degrees, from the weakest to the strongest.
const (
	None Evidence = iota
	// IfIgnored is a name that people also give their own work, which they then commit.
	IfIgnored
	// AtProjectRoot is a name that means a build's output beside a project's manifest, and may mean anything in src/.
	AtProjectRoot
	Always
)

func lists(names, name string) bool { return name != "" && strings.Contains(names, " "+name+" ") }

// FolderName returns what the name of a folder says.
func FolderName(folder string) Evidence {
	name := path.Base(folder)
	switch {
	case lists(foldersAlways, name), lists(foldersAlways, "*"+path.Ext(name)):
		return Always
	case lists(foldersAtProjectRoot, name):
		return AtProjectRoot
	case lists(foldersIfIgnored, name), strings.HasPrefix(name, "cmake-build-"), strings.HasPrefix(name, "bazel-"):
		return IfIgnored
	}
	return None
}

// Folder reports whether a folder is generated wherever it lies: by its name, or by a marker that a tool left in it.
func Folder(folder fspath.Path) bool {
	return FolderName(string(folder)) == Always || hasAny(folder, folderMarkers)
}

func hasAny(folder fspath.Path, names string) bool {
	for name := range strings.FieldsSeq(names) {
		if disk.Exists(folder.Join(name)) {
			return true
		}
	}
	return false
}

// File reports whether a file is generated, going by its own name and whether git ignores it.
func File(file fspath.Path, isIgnored bool) bool {
	name := strings.ToLower(file.Base())
	if hasFileName(filesAlways, name) || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".~lock.") {
		return true
	}
	return isIgnored && (hasFileName(filesIfIgnored, name) || isBundle(name) || hasSource(file))
}

// hasFileName tries a name whole, by each of its endings as in *.js.map, and by its start as in junit.*.
func hasFileName(names, name string) bool {
	start, _, _ := strings.Cut(name, ".")
	if lists(names, name) || lists(names, start+".*") {
		return true
	}

	// A rotated log has a number after its extension.
	name = strings.TrimRight(name, ".0123456789")
	for at := range len(name) {
		if name[at] == '.' && lists(names, "*"+name[at:]) {
			return true
		}
	}
	return false
}

// isBundle reports whether a script or a style sheet has a hash in its name, as app-3f2a9c1b.js does.
func isBundle(name string) bool {
	const shortestHash = 8
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	last := stem[strings.LastIndexAny(stem, ".-")+1:]
	isHash := last != stem && len(last) >= shortestHash && strings.ContainsAny(last, "0123456789")
	return isHash && lists(" .js .mjs .css ", extension)
}

func hasSource(file fspath.Path) bool {
	for _, pair := range compiledFrom {
		if stem, isProduct := strings.CutSuffix(string(file), pair.product); isProduct && disk.Exists(stem+pair.source) {
			return true
		}
	}
	return false
}

// Program reports whether a file is a compiled program.
func Program(file fspath.Path, stamp disk.Stamp) bool {
	if !stamp.Mode.IsRegular() || stamp.Mode&0o100 == 0 {
		return false
	}

	start, _ := disk.Head(file, len(programMarks[0])) // what can't be read isn't known to be one
	return slices.Contains(programMarks[:], string(start))
}

// Tree judges the folders of one work tree, each once. It doesn't know which of them have tracked files.
type Tree struct {
	Top     fspath.Path
	folders map[string]string
}

// FolderOf returns the outermost generated folder that is, or holds, a folder which git doesn't ignore. Both are named
// from the top. It returns "" if there is none.
func (t *Tree) FolderOf(folder string) string {
	if folder == "." {
		return ""
	}
	if found, isKnown := t.folders[folder]; isKnown {
		return found
	}

	found := t.FolderOf(path.Dir(folder))
	if found == "" && t.IsFolder(folder, AtProjectRoot) {
		found = folder
	}
	if t.folders == nil {
		t.folders = map[string]string{}
	}
	t.folders[folder] = found
	return found
}

// IsFolder reports whether a folder itself is generated. A name that isn't proof by itself counts beside a project's
// manifest, if it says at least that much.
func (t *Tree) IsFolder(folder string, least Evidence) bool {
	dir := t.Top.Join(folder)
	if FolderName(folder) >= least && (dir.Dir() == t.Top || hasAny(dir.Dir(), projectManifests)) {
		return true
	}

	isInFolder := func(suffix string) bool { return strings.HasSuffix("/"+folder, suffix) }
	return slices.ContainsFunc(folderPaths[:], isInFolder) || Folder(dir)
}
