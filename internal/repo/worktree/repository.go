package worktree

import (
	"path/filepath"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
)

// Repository is a project in all work trees of its repository. It remembers what it has read of each, so it serves one
// moment. A project outside git has one too, with no work tree.
type Repository struct {
	// Root is the project's root in the work tree that the agent was started in, with links resolved.
	Root string
	// Git is asked about it, and about any other repository at the same moment.
	Git *git.Client
	// Folder is a private place for what is known of the files. It may be empty, for none.
	Folder string
	// KeepsIDs says that the ids of the files that were read are stored in Folder, for the next look.
	KeepsIDs bool

	worktrees map[string]*Tree
}

// RepositoryOf returns the repository of the project at root.
func RepositoryOf(root string) *Repository {
	return &Repository{Root: root, Git: git.NewClient(git.Real{}), worktrees: map[string]*Tree{}}
}

// Worktree returns the work tree in which the project has that root.
func (r *Repository) Worktree(root string) (*Tree, error) {
	if tree := r.worktrees[root]; tree != nil {
		return tree, nil
	}
	tree, err := r.open(root)
	r.worktrees[root] = tree
	return tree, err
}

// RootFor returns the project's root in the work tree that holds a clean path. For any other path, it returns Root.
func (r *Repository) RootFor(path string) string {
	top, inGit := git.TopLevel(path)
	own, _ := git.TopLevel(r.Root)
	if !inGit || top == own || own == "" || git.CommonDir(top) != git.CommonDir(own) {
		return r.Root
	}
	return top + strings.TrimPrefix(r.Root, own)
}

// RootAt is [Repository.RootFor] for a path as it was written.
func (r *Repository) RootAt(path string) string {
	if path == r.Root {
		return path
	}
	return r.RootFor(disk.Resolve(path))
}

// IsElsewhere reports whether a folder is in another repository.
func (r *Repository) IsElsewhere(dir string) bool {
	top, inGit := git.TopLevel(disk.Resolve(dir))
	own, _ := git.TopLevel(r.Root)
	if !inGit || top == own {
		return false
	}
	return own == "" || git.CommonDir(top) != git.CommonDir(own)
}

// Shown returns a path for a message: from the project's root, if it is inside.
func (r *Repository) Shown(path string) string {
	if name, ok := disk.Within(r.Root, filepath.Clean(path)); ok {
		return name
	}
	return path
}
