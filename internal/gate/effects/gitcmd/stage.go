package gitcmd

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
)

// Selection is the files that a call takes from the work tree into the index, or straight into a commit.
type Selection struct {
	// Pathspecs are from the folder that git works in. Without any, it takes from the whole work tree.
	Pathspecs []shell.Word
	// TrackedOnly leaves out the files that git doesn't know, and WithIgnored takes even those that it ignores.
	TrackedOnly, WithIgnored bool

	call *Call
}

// Selection returns what the call stages, if it stages anything.
func (c *Call) Selection() (Selection, bool) {
	args := c.Parsed
	s := Selection{Pathspecs: args.Operands, call: c}
	namesFiles := len(args.Operands) > 0
	switch {
	case c.DryRun():
		return s, false
	case c.Subcommand == "add" || c.Subcommand == "stage":
		s.TrackedOnly = args.Has("update")
		s.WithIgnored = args.Has("force")
		return s, namesFiles || args.Has("all", "update", "patch", "pathspec-from-file")
	case c.Subcommand == "update-index":
		s.WithIgnored = true
		return s, namesFiles && args.Has("add")
	case c.Subcommand == "commit":
		s.TrackedOnly = true
		return s, namesFiles || args.Has("all")
	}
	return s, false
}

// ErrUnknownRepository is the error for a call whose folder only running the line would tell.
var ErrUnknownRepository = errors.New("the folder in which git runs can't be told beforehand")

// Checkout returns the call's repository, and the top of its work tree. The top is empty where there is none yet.
func (c *Call) Checkout() (repo git.Repo, top string, err error) {
	repo, isKnown := c.Repo()
	if !isKnown {
		return repo, "", ErrUnknownRepository
	}
	dir := disk.Resolve(repo.Dir)
	if !disk.IsFolder(dir) {
		return repo, "", nil
	}
	top, _ = git.TopLevel(dir)
	return repo, top, nil
}

// knownPathspecs returns the pathspecs or, if one can't be known, none: it may stand for any file that has changed.
func (s Selection) knownPathspecs() []string {
	if slices.ContainsFunc(s.Pathspecs, func(word shell.Word) bool { return !word.Known() }) {
		return nil
	}
	return shell.Strings(s.Pathspecs)
}

// Changes returns the changes that it takes, of those that are there now. Their paths are from the top of the work
// tree.
func (s Selection) Changes() ([]git.Change, error) {
	repo, top, err := s.call.Checkout()
	if top == "" {
		return nil, err
	}
	status := repo.Status
	if s.WithIgnored && len(s.knownPathspecs()) > 0 {
		status = repo.StatusOfIgnoredToo
	}
	changes, err := status(s.knownPathspecs()...)
	// A pathspec that git refuses stages nothing.
	if _, isRefused := errors.AsType[*git.ExitError](err); isRefused {
		return nil, nil
	}
	return slices.DeleteFunc(changes, func(c git.Change) bool { return s.TrackedOnly && c.Untracked() }), err
}

// Named returns the absolute paths of the pathspecs that are plain names.
func (s Selection) Named() []string {
	var paths []string
	for _, word := range s.Pathspecs {
		path := word.In(s.call.WorkDir())
		if path.Known() && !strings.ContainsAny(string(word), "*?[") && !strings.HasPrefix(string(word), ":") {
			paths = append(paths, filepath.Clean(string(path)))
		}
	}
	return paths
}

// MayTake reports whether it may take a file that the line is yet to write, given that file's resolved path.
func (s Selection) MayTake(path string) bool {
	repo, top, _ := s.call.Checkout() // Changes has the error
	name, isInside := disk.Within(top, path)
	if top == "" || !isInside || (s.TrackedOnly && !disk.Exists(path)) {
		return false
	}
	repo.Dir = top
	named := s.Named()
	holdsFile := func(own string) bool { return disk.Holds(disk.Resolve(own), path) }
	isSelected := len(named) < len(s.Pathspecs) || len(named) == 0 || slices.ContainsFunc(named, holdsFile)
	return isSelected && (s.WithIgnored || len(repo.Ignored([]string{name})) == 0)
}

// Unstages returns the resolved paths of the files and folders whose staged changes the call takes back, given the top
// of its work tree.
func (c *Call) Unstages(top string) []string {
	args := c.Parsed
	named := Selection{Pathspecs: slices.DeleteFunc(slices.Clone(args.Operands), isHead), call: c}.Named()
	isPlainReset := c.Subcommand == "reset" && !args.Has("soft", "patch")
	switch {
	case isPlainReset && !slices.ContainsFunc(args.Operands, func(word shell.Word) bool { return !isHead(word) }):
		return []string{top}
	case isPlainReset, c.Subcommand == "restore" && args.Has("staged"), c.Subcommand == "rm" && args.Has("cached"):
		for i, path := range named {
			named[i] = disk.Resolve(path)
		}
		return named
	}
	return nil
}

func isHead(word shell.Word) bool { return word == "HEAD" || word == "@" }
