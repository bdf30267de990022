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
	checkouts map[fspath.Path]Checkout
}

// RepositoryOf returns the repository of the project at root.
func RepositoryOf(root fspath.Path) *Repository {
	return &Repository{
		Root:      root,
		Git:       git.NewClient(git.Real{}),
		worktrees: map[fspath.Path]*Tree{},
		checkouts: map[fspath.Path]Checkout{},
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

// Checkout is the work tree that holds a path.
type Checkout struct {
	// Top is empty outside git.
	Top fspath.Path
	// IsOwn says that it belongs to the project's repository.
	IsOwn bool
	// HoldsHome marks a repository at the home or above it, which would have every file in it.
	HoldsHome bool
}

// CheckoutAt returns the work tree that holds a path. It looks at each directory once, however many paths it is asked.
func (r *Repository) CheckoutAt(path fspath.Path) Checkout {
	found, isKnown := r.checkouts[path]
	switch {
	case isKnown:
	case disk.Exists(path.Join(".git")):
		own, inGit := git.TopLevel(r.Root)
		found = Checkout{path, inGit && (path == own || git.CommonDir(path) == git.CommonDir(own)), path.HoldsHome()}
	case path != path.Dir():
		found = r.CheckoutAt(path.Dir())
	}
	r.checkouts[path] = found
	return found
}

// RootFor returns the project's root in the work tree that holds a path. For any other path, it returns Root.
func (r *Repository) RootFor(path fspath.Path) fspath.Path {
	there, own := r.CheckoutAt(path), r.CheckoutAt(r.Root)
	if !there.IsOwn || there.Top == own.Top {
		return r.Root
	}
	return there.Top.Join(own.Top.Shown(r.Root))
}

// RootAt is [Repository.RootFor] for a path as it was written.
func (r *Repository) RootAt(text string) fspath.Path {
	if fspath.Of(text) == r.Root {
		return r.Root
	}
	return r.RootFor(fspath.Resolve(text))
}

// IsElsewhere reports whether a resolved path is in another repository.
func (r *Repository) IsElsewhere(dir fspath.Path) bool {
	there := r.CheckoutAt(dir)
	return there.Top != "" && !there.IsOwn
}

// Shown returns a path for a message: from the project's root, if it is inside.
func (r *Repository) Shown(path fspath.Path) string { return r.Root.Shown(path) }
