package git

import (
	"os"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// This file finds the directories of a repository without running git.

// TopLevel returns the root of the work tree that holds dir.
func TopLevel(dir fspath.Path) (fspath.Path, bool) {
	for top := range dir.Upwards {
		if disk.Exists(top.Join(".git")) {
			return top, true
		}
	}
	return "", false
}

// CheckoutAt is [TopLevel], but a repository at the home or above it is none: every file would be in that.
func CheckoutAt(dir fspath.Path) (fspath.Path, bool) {
	top, inGit := TopLevel(dir)
	return top, inGit && !top.HoldsHome()
}

// MainWorktree returns the main checkout of a linked work tree, and any other
// directory as it is.
func MainWorktree(root fspath.Path) fspath.Path {
	if !disk.Exists(root.Join(".git")) || disk.IsFolder(root.Join(".git")) {
		return root
	}
	common := CommonDir(root)
	if common.Base() != ".git" {
		return root
	}
	return common.Dir()
}

// OwnDir returns the git folder of one work tree, given its top.
func OwnDir(top fspath.Path) fspath.Path {
	return followPointer(top.Join(".git"), top.Join(".git"))
}

// CommonDir is [OwnDir] for the folder that all work trees of the repository share.
func CommonDir(top fspath.Path) fspath.Path {
	own := OwnDir(top)
	if own == top.Join(".git") {
		return own
	}
	return followPointer(own.Join("commondir"), own)
}

// followPointer returns the folder that one of git's files names. Where there is no such file, it returns the fallback.
func followPointer(file, fallback fspath.Path) fspath.Path {
	content, err := disk.Read(file, 1<<20)
	if err != nil {
		return fallback.Resolved()
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	return file.Dir().Locate(target).Resolved
}

// WorktreesOf returns the tops of all work trees that are there, given one, with links resolved.
func WorktreesOf(top fspath.Path) []fspath.Path {
	tops := []fspath.Path{top, MainWorktree(top)}
	linked := CommonDir(top).Join("worktrees")
	entries, _ := os.ReadDir(string(linked)) // most repositories have none
	for _, entry := range entries {
		if gitFile := followPointer(linked.Join(entry.Name(), "gitdir"), "/"); disk.Exists(gitFile) {
			tops = append(tops, gitFile.Dir())
		}
	}
	slices.Sort(tops)
	return slices.DeleteFunc(slices.Compact(tops), func(top fspath.Path) bool { return !disk.Exists(top.Join(".git")) })
}

// IsRepository reports whether a git folder is there, and whole.
func IsRepository(gitDir fspath.Path) bool {
	return disk.Exists(gitDir.Join("HEAD")) && disk.Exists(gitDir.Join("objects")) && disk.Exists(gitDir.Join("refs"))
}
