package state

import (
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

const (
	// rootFile, in a project's state, holds the project's root. It is dated by the start of the last session.
	rootFile = "root"
	// mainRootFile holds that root in the repository's main work tree, which outlasts a linked one.
	mainRootFile = "main-root"
)

// NoteRoot records, in a home folder, which project a state belongs to. A project whose state can't be written has no
// journal to find either.
func (f Folder) NoteRoot(root fspath.Path) {
	_ = f.Project(root).Save(rootFile, []byte(root))
	if main := MainRoot(root); main != root {
		_ = f.Project(root).Save(mainRootFile, []byte(main))
	}
}

// notedRoot returns the root that a project's state belongs to, unless its note is missing or damaged.
func (f Folder) notedRoot() (fspath.Path, bool) {
	root, err := f.Read(rootFile)
	return fspath.Path(root), err == nil && Key(string(root)) == filepath.Base(string(f))
}

// MainRoot returns a project's root in its repository's main work tree.
func MainRoot(root fspath.Path) fspath.Path {
	top, inGit := git.TopLevel(root)
	if !inGit {
		return root
	}
	return git.MainWorktree(top).Join(top.Shown(root))
}

// Known is a project's state in one work tree, which may be gone.
type Known struct {
	Folder Folder
	// Root and MainRoot are empty for a state that doesn't say whose it is.
	Root, MainRoot fspath.Path
}

// Known returns, from a home folder, the state of every project.
func (f Folder) Known() ([]Known, error) {
	var all []Known
	keys, err := f.Sub(projects).Names()
	for _, key := range keys {
		known := Known{Folder: f.Sub(projects).Sub(key)}
		if root, isNoted := known.Folder.notedRoot(); isNoted {
			known.Root = root
			known.MainRoot = MainRoot(root)
		}
		if main, _ := known.Folder.Read(mainRootFile); fspath.IsAbs(string(main)) && !disk.Exists(known.Root) {
			known.MainRoot = fspath.Path(main)
		}
		all = append(all, known)
	}
	return all, err
}

// Roots returns, from a home folder, a project's root in each work tree of its repository, the given one first. Those
// that were removed are among them for as long as their state is kept.
func (f Folder) Roots(root fspath.Path) []fspath.Path {
	var others []fspath.Path
	if top, inGit := git.TopLevel(root); inGit {
		for _, worktree := range git.WorktreesOf(top) {
			others = append(others, worktree.Join(top.Shown(root)))
		}
	}
	main := MainRoot(root)
	all, _ := f.Known() // without it, only the work trees that were removed are missed
	for _, known := range all {
		if known.MainRoot == main {
			others = append(others, known.Root)
		}
	}
	slices.Sort(others)
	others = slices.DeleteFunc(slices.Compact(others), func(other fspath.Path) bool { return other == root })
	return append([]fspath.Path{root}, others...)
}
