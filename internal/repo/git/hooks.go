package git

import (
	"io/fs"
	"os"
	"slices"

	"github.com/harness/harness/internal/lib/fspath"
)

// hookNames are the hooks that git runs in a work tree.
var hookNames = []string{
	"applypatch-msg", "commit-msg", "post-applypatch", "post-checkout", "post-commit", "post-merge", "post-rewrite",
	"pre-applypatch", "pre-auto-gc", "pre-commit", "pre-merge-commit", "pre-push", "pre-rebase", "prepare-commit-msg",
	"reference-transaction",
}

// IsHookName reports whether git runs a file of that name as a hook.
func IsHookName(name string) bool { return slices.Contains(hookNames, name) }

// HasHooks reports whether a folder holds a hook.
func HasHooks(folder fspath.Path) bool {
	entries, _ := os.ReadDir(string(folder)) // git finds none there either
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return IsHookName(entry.Name()) })
}

// HooksFolder returns the resolved folder whose hooks git runs in the work tree at top.
func (r Repo) HooksFolder(top fspath.Path) (fspath.Path, error) {
	config, err := r.Config()
	if folder := config.Value("core.hooksPath"); folder != "" {
		return top.Locate(fspath.ExpandHome(folder)).Resolved, err
	}
	return CommonDir(top).Join("hooks").Resolved(), err
}
