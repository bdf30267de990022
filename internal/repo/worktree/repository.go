package worktree

import (
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// Repository is a project in all work trees of its repository. It remembers what it has read of each, so it serves one
// moment. A project outside git has one too, with no work tree.
type Repository struct {
	// Root is the project's root in the work tree that the agent was started in, with links resolved.
	Root fspath.Path
	// Git is asked about it, and about any other repository at the same moment.
	Git *git.Client
	// Folder is a private place for what is known of the files. It may be empty, for none.
	Folder string
	// KeepsIDs says that the ids of the files that were read are stored in Folder, for the next look.
	KeepsIDs bool

	worktrees map[fspath.Path]*Tree
	// roots has the answers of [Repository.RootFor].
	roots map[fspath.Path]fspath.Path
}

// RepositoryOf returns the repository of the project at root.
func RepositoryOf(root fspath.Path) *Repository {
	return &Repository{
		Root:      root,
		Git:       git.NewClient(git.Real{}),
		worktrees: map[fspath.Path]*Tree{},
		roots:     map[fspath.Path]fspath.Path{},
	}
}

// Worktree returns the work tree in which the project has that root.
func (r *Repository) Worktree(root fspath.Path) (*Tree, error) {
	if tree := r.worktrees[root]; tree != nil {
		return tree, nil
	}
	tree, err := r.open(root)
	r.worktrees[root] = tree
	return tree, err
}

// RootFor returns the project's root in the work tree that holds a path. For any other path, it returns Root.
func (r *Repository) RootFor(path fspath.Path) fspath.Path {
	root, isKnown := r.roots[path]
	switch {
	case isKnown:
	case path == r.Root || path == path.Dir():
		root = r.Root
	case !disk.Exists(path.Join(".git")):
		root = r.RootFor(path.Dir())
	case r.IsElsewhere(path):
		root = r.Root
	default:
		own, _ := git.TopLevel(r.Root)
		root = path.Join(own.Shown(r.Root))
	}
	r.roots[path] = root
	return root
}

// RootAt is [Repository.RootFor] for a path as it was written.
func (r *Repository) RootAt(text string) fspath.Path {
	if fspath.Of(text) == r.Root {
		return r.Root
	}
	return r.RootFor(fspath.Resolve(text))
}

// IsElsewhere reports whether a folder is in another repository.
func (r *Repository) IsElsewhere(dir fspath.Path) bool {
	top, inGit := git.TopLevel(dir.Resolved())
	own, _ := git.TopLevel(r.Root)
	if !inGit || top == own {
		return false
	}
	return own == "" || git.CommonDir(top) != git.CommonDir(own)
}

// Shown returns a path for a message: from the project's root, if it is inside.
func (r *Repository) Shown(path fspath.Path) string { return r.Root.Shown(path) }
