package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
)

// This file finds the directories of a repository without running git.

// TopLevel returns the root of the work tree that holds dir.
func TopLevel(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// CheckoutAt is [TopLevel], but a repository at the home or above it is none: every file would be in that.
func CheckoutAt(dir string) (string, bool) {
	top, inGit := TopLevel(dir)
	return top, inGit && !disk.HoldsHome(top)
}

// MainWorktree returns the main checkout of a linked work tree, and any other
// directory as it is.
func MainWorktree(root string) string {
	if info, err := os.Lstat(filepath.Join(root, ".git")); err != nil || info.IsDir() {
		return root
	}
	common := CommonDir(root)
	if filepath.Base(common) != ".git" {
		return root
	}
	return filepath.Dir(common)
}

// OwnDir returns the git folder of one work tree, given its top.
func OwnDir(top string) string {
	return followPointer(filepath.Join(top, ".git"), filepath.Join(top, ".git"))
}

// CommonDir is [OwnDir] for the folder that all work trees of the repository share.
func CommonDir(top string) string {
	own := OwnDir(top)
	if own == filepath.Join(top, ".git") {
		return own
	}
	return followPointer(filepath.Join(own, "commondir"), own)
}

// followPointer returns the folder that one of git's files names. Where there is no such file, it returns the fallback.
func followPointer(file, fallback string) string {
	content, err := disk.Read(file, 1<<20)
	if err != nil {
		return disk.Resolve(fallback)
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return disk.Resolve(target)
}

// WorktreesOf returns the tops of all work trees that are there, given one, with links resolved.
func WorktreesOf(top string) []string {
	tops := []string{top, MainWorktree(top)}
	linked := filepath.Join(CommonDir(top), "worktrees")
	entries, _ := os.ReadDir(linked) // most repositories have none
	for _, entry := range entries {
		if gitFile := followPointer(filepath.Join(linked, entry.Name(), "gitdir"), "/"); disk.Exists(gitFile) {
			tops = append(tops, filepath.Dir(gitFile))
		}
	}
	slices.Sort(tops)
	return slices.DeleteFunc(slices.Compact(tops), func(top string) bool { return !disk.Exists(top + "/.git") })
}
