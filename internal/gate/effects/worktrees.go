package effects

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
)

// Worktrees returns the tops of the work trees in which the call can be seen to work or to write, the agent's own
// first. A repository at the home has none, since every file would be in it.
func (e *Effects) Worktrees() []string {
	repository := e.setting.Repository
	var tops []string
	add := func(place string) {
		if top, inGit := git.CheckoutAt(place); inGit && !slices.Contains(tops, top) {
			tops = append(tops, top)
		}
	}
	add(repository.RootAt(e.setting.Dir))
	for _, dir := range e.workingDirs() {
		add(dir)
	}
	for _, folder := range e.writtenFolders() {
		if !e.IsScratch(folder) || !repository.IsElsewhere(folder) {
			add(folder)
		}
	}
	// A script may be told another work tree to work in.
	for _, path := range e.opaqueArguments() {
		if !repository.IsElsewhere(path) {
			add(path)
		}
	}
	for _, top := range e.sweptWorktrees() {
		add(top)
	}
	return tops
}

// workingDirs returns the folders in which commands that may write are run, with links resolved.
func (e *Effects) workingDirs() []string {
	dirs := []shell.Word{shell.Word(e.setting.Dir)}
	for _, command := range e.Line().Commands {
		if !e.IsOpaque(command) {
			continue
		}
		dirs = append(dirs, command.Dir)
		if run := e.Git().Call(command); run != nil {
			dirs = append(append(dirs, run.WorkDir()), run.OtherWorktrees()...)
		}
	}
	var resolved []string
	for _, dir := range slices.Compact(dirs) {
		if dir.Known() {
			resolved = append(resolved, e.folderAt(string(dir)).resolved)
		}
	}
	return resolved
}

// writtenFolders returns the folders that are written, or whose files are.
func (e *Effects) writtenFolders() []string {
	var folders []string
	for _, file := range e.knownFiles() {
		path, known := file.Resolved()
		if !known || !file.Writes() {
			continue
		}
		if !e.locate(file.Path).isDir {
			path = filepath.Dir(path)
		}
		folders = append(folders, path)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// opaqueArguments returns what the first words of each opaque command name, if they look like paths and are there.
func (e *Effects) opaqueArguments() []string {
	const most = 16
	var paths []string
	for _, command := range e.Line().Commands {
		if !e.IsOpaque(command) {
			continue
		}
		for _, arg := range command.Args[:min(len(command.Args), most)] {
			path := arg.In(command.Dir)
			if path.Known() && strings.Contains(string(arg), "/") && e.locate(path).exists {
				paths = append(paths, e.locate(path).resolved)
			}
		}
	}
	return paths
}

// sweptWorktrees returns the repository's work trees that lie in a folder which is deleted.
func (e *Effects) sweptWorktrees() []string {
	var tops []string
	for _, deletion := range e.allDeletions() {
		if deletion.IsFolder {
			tops = append(tops, e.WorktreesIn(deletion.Path)...)
		}
	}
	return tops
}

// WorktreesIn returns the tops of the repository's work trees that are a folder, or lie below it.
func (e *Effects) WorktreesIn(folder string) []string {
	if e.worktrees == nil {
		e.worktrees = []string{}
		if top, inGit := git.TopLevel(e.setting.Repository.Root); inGit {
			e.worktrees = git.WorktreesOf(top)
		}
	}
	return slices.DeleteFunc(slices.Clone(e.worktrees), func(top string) bool { return !disk.Holds(folder, top) })
}
