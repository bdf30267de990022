package access

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"strings"

	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/glob"
)

// maxEntries bounds a walk. The folders nearest the top are read first.
const maxEntries = 50_000

// Tree says which files below a folder a command reaches.
type Tree struct {
	// Include and Exclude are globs from the folder.
	Include, Exclude []string
	// SkipsIgnored leaves out what git ignores, and SkipsHidden names that start with a dot.
	SkipsIgnored, SkipsHidden bool
	// Shallow leaves out subfolders.
	Shallow bool
	// Mirrors, if set, is the folder whose files are copied here.
	Mirrors string

	// tests must all hold for a file.
	tests []func(file string, info fs.FileInfo) bool
}

func (t *Tree) narrow(applies bool, test func(file string, info fs.FileInfo) bool) {
	if applies {
		t.tests = append(t.tests, test)
	}
}

func (t *Tree) passes(dir, file string) bool {
	for _, test := range t.tests {
		if info, err := os.Lstat(dir + "/" + file); err != nil || !test(file, info) {
			return false
		}
	}
	return true
}

// Filter adds globs as search tools take them, where ! marks one that excludes.
func (t *Tree) Filter(globs []string) {
	for _, pattern := range globs {
		if excluded, ok := strings.CutPrefix(strings.TrimPrefix(pattern, ":"), "!"); ok {
			t.Exclude = append(t.Exclude, excluded)
		} else if pattern != "." {
			t.Include = append(t.Include, pattern)
		}
	}
}

// Whole reports whether every file below the folder is reached.
func (t *Tree) Whole() bool {
	return len(t.Include)+len(t.Exclude)+len(t.tests) == 0 &&
		!t.SkipsIgnored && !t.SkipsHidden && !t.Shallow && t.Mirrors == ""
}

// Files yields the paths that are reached below dir, from dir.
func (t *Tree) Files(client *git.Client, dir string) iter.Seq[string] {
	if t.Mirrors != "" {
		dir = t.Mirrors
	}
	return func(yield func(string) bool) {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return
		}
		for file := range t.candidates(client, dir) {
			if !t.skips(file, false) && (len(t.Include) == 0 || glob.Match(t.Include, file, false)) &&
				t.passes(dir, file) && !yield(file) {
				return
			}
		}
	}
}

func (t *Tree) skips(file string, isDir bool) bool {
	return (t.SkipsHidden && strings.Contains("/"+file, "/.")) || glob.Match(t.Exclude, file, isDir)
}

func (t *Tree) candidates(client *git.Client, dir string) iter.Seq[string] {
	if t.SkipsIgnored {
		if out, err := client.At(dir).Text("ls-files", "-z", "--cached", "--others", "--exclude-standard"); err == nil {
			return strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 })
		}
	}
	return func(yield func(string) bool) {
		for queue, seen := []string{""}, 0; len(queue) > 0 && seen < maxEntries; queue = queue[1:] {
			entries, _ := os.ReadDir(dir + "/" + queue[0])
			seen += len(entries)
			for _, entry := range entries {
				switch name := path.Join(queue[0], entry.Name()); {
				case !entry.IsDir():
					if !yield(name) {
						return
					}
				case !t.Shallow && entry.Name() != ".git" && !t.skips(name, true):
					queue = append(queue, name)
				}
			}
		}
	}
}
