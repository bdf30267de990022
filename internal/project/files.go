package project

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/manifest"
)

// InGit reports whether a path from the root leads into a repository's own folder.
func InGit(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.EqualFold(part, ".git") })
}

// IsOwn reports whether a file is a manifest, or one that apply writes for itself.
func IsOwn(name string) bool {
	return slices.ContainsFunc([]Site{{}, {Scope: Local}}, func(s Site) bool {
		return slices.Contains([]string{s.Manifest(), s.Snapshot(), s.Launcher(), s.Attributes()}, name)
	})
}

// Tree is a site's files without those that git ignores. They are listed once,
// and only if a wildcard needs them.
type Tree struct {
	Site
	names []string
}

// Names returns every file, sorted. Some may have been deleted and not yet committed.
func (t *Tree) Names() []string {
	if t.names != nil {
		return t.names
	}

	names, err := git.Repo{Dir: t.Dir()}.Unignored()
	if err != nil {
		isWanted := func(name string) bool { return !InGit(name) && path.Base(name) != "node_modules" }
		for name, entry := range t.Dir().Walk(isWanted) {
			if isWanted(name) && !entry.IsDir() {
				names = append(names, name)
			}
		}
	}

	slices.Sort(names)
	t.names = append([]string{}, slices.Compact(names)...)
	return t.names
}

// isPlain reports whether a pattern is a path, which stands for itself even if it isn't there.
func (t *Tree) isPlain(pattern manifest.PathPattern) bool {
	return !strings.ContainsAny(string(pattern), "*?[{") || t.Has(string(pattern))
}

// Files returns the files that patterns name, sorted.
func (t *Tree) Files(patterns ...manifest.PathPattern) []string {
	var files []string
	for _, pattern := range patterns {
		if t.isPlain(pattern) {
			files = append(files, string(pattern))
			continue
		}
		for _, name := range t.Names() {
			if glob.Whole(pattern, name) && !IsOwn(name) && t.isKind(name, 0) {
				files = append(files, name)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Folders returns the folders below the root that patterns name, sorted. A
// wildcard passes over hidden ones.
func (t *Tree) Folders(patterns ...manifest.PathPattern) []string {
	var folders []string
	for _, pattern := range patterns {
		if t.isPlain(pattern) {
			folders = append(folders, string(pattern))
			continue
		}

		seen := map[string]bool{".": true}
		for _, name := range t.Names() {
			for dir := path.Dir(name); !seen[dir]; dir = path.Dir(dir) {
				seen[dir] = true
				if glob.Whole(pattern, dir) &&
					strings.Count("/"+dir, "/.") == strings.Count("/"+string(pattern), "/.") {
					folders = append(folders, dir)
				}
			}
		}
	}

	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(dir string) bool {
		return dir == "." || !t.isKind(dir, fs.ModeDir)
	})
}

func (t *Tree) isKind(name string, kind fs.FileMode) bool {
	info, err := os.Stat(t.Path(name))
	return err == nil && info.Mode().Type() == kind
}
