// Package worktree says what a project's tracked and unignored files hold, and how
// two such states differ. It writes nothing into the repository, nor to its index.
//
// Start with [RepositoryOf], [Repository.Worktree] and [Tree.Now]. A state is a commit's tree and the files that differ
// from it. Reading one costs the moment's git status, and a read of the files that have changed since the last look.
// [Tree.Diff] compares two states, and [Tree.Since] says what was done after a [Mark].
package worktree

import (
	"errors"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/git"
)

// ErrNoRepository is the error for a project outside git.
var ErrNoRepository = errors.New("the project is not in a git repository, so changes to its files can't be followed")

// Entry is a file's mode and object id, as git would store them. It is empty where there is no file. A file that wasn't
// read has its stamp in place of the id.
type Entry string

func entryOf(mode, id string) Entry {
	if strings.Trim(mode, "0") == "" {
		return ""
	}
	return Entry(mode + " " + id)
}

// IsFile reports whether the entry is a regular file.
func (e Entry) IsFile() bool { return strings.HasPrefix(string(e), "100") }

// ID returns the object id.
func (e Entry) ID() string {
	_, id, _ := strings.Cut(string(e), " ")
	return id
}

// IsStamp reports whether the file is known by its size and times, and not by its text.
func (e Entry) IsStamp() bool { return strings.HasPrefix(e.ID(), stampPrefix) }

// Path is a file's name from the project's root.
type Path string

// MarshalText escapes the name, since JSON can't hold one that isn't UTF-8.
func (p Path) MarshalText() ([]byte, error) { return fspath.Path(p).MarshalText() }

// UnmarshalText reads what MarshalText writes.
func (p *Path) UnmarshalText(text []byte) error { return (*fspath.Path)(p).UnmarshalText(text) }

// Change is a file that differs between two states.
type Change struct {
	Path Path  `json:"path"`
	From Entry `json:"from,omitempty"`
	To   Entry `json:"to,omitempty"`
}

// Paths returns the names of the changed files.
func Paths(changes []Change) []Path {
	paths := make([]Path, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// Content is one state of a project's files.
type Content struct {
	// Commit is the one that Tree is from. It is empty before the first commit.
	Commit string `json:"commit,omitempty"`
	Tree   string `json:"tree"`
	// Changes lead from Tree to the state, and are sorted by path.
	Changes []Change `json:"changes,omitempty"`
	// Parts name the files that hold a long list of changes in its place. [Tree.Storable] makes them.
	Parts []string `json:"parts,omitempty"`
}

// Identical reports whether two states are written alike. Others may be the same too.
func (c Content) Identical(other Content) bool {
	return c.Tree == other.Tree && slices.Equal(c.Changes, other.Changes) && slices.Equal(c.Parts, other.Parts)
}

// Tree is a project in one of a repository's work trees. It remembers its
// answers, so it serves one moment.
type Tree struct {
	// Root is the project's root.
	Root fspath.Path

	repository *Repository
	repo       git.Repo
	// prefix leads from the top of the work tree to Root, with a final slash.
	prefix    string
	status    *status
	statusErr error
	diffs     map[[2]string][]Change
	// parts are those of long lists of changes, by name. lastCut is the list that was last cut into some.
	parts   map[string][]Change
	lastCut Content
}

// Open returns the work tree of the project at root.
func Open(root fspath.Path) (*Tree, error) { return RepositoryOf(root).Worktree(root) }

func (r *Repository) open(root fspath.Path) (*Tree, error) {
	top, ok := git.TopLevel(root)
	if !ok {
		return nil, ErrNoRepository
	}
	w := &Tree{
		Root:       root,
		repository: r,
		parts:      map[string][]Change{},
		repo:       r.Git.At(top),
		diffs:      map[[2]string][]Change{},
	}
	if name, _ := top.NameOf(root); name != "." {
		w.prefix = name + "/"
	}
	return w, nil
}

// Project names the project alike in all work trees of its repository.
func (w *Tree) Project() string { return string(git.CommonDir(w.repo.Dir)) + "\x00" + w.prefix }

// pathspecs returns what limits a git command to the project.
func (w *Tree) pathspecs() []string {
	if w.prefix == "" {
		return nil
	}
	return []string{":(literal)" + w.prefix}
}

func (w *Tree) path(fromTop string) Path { return Path(strings.TrimPrefix(fromTop, w.prefix)) }

// At returns the content of the commit that a revision names. Where it names none, the content has no Commit.
func (w *Tree) At(revision string) (Content, error) {
	if strings.HasPrefix(revision, "-") {
		return Content{}, nil
	}

	out, err := w.repo.Ask("rev-parse", revision+"^{commit}", revision+"^{tree}")
	commit, tree, _ := strings.Cut(out, "\n")
	return Content{Commit: commit, Tree: tree}, err
}

// Ignores reports whether git leaves a file out of the content.
func (w *Tree) Ignores(name Path) (bool, error) {
	ignored, err := w.repo.Ignored([]string{w.prefix + string(name)})
	return len(ignored) > 0 || strings.HasPrefix(string(name), ".git/"), err
}

// Named lists the first few of some files.
func Named(files []Path) string {
	names := make([]string, len(files))
	for i, file := range files {
		escaped, _ := file.MarshalText() // it never fails
		names[i] = string(escaped)
	}
	return phrase.FirstFew(names)
}
