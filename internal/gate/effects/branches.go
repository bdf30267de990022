package effects

import (
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/manifest"
)

// Branches returns the branches that a command of the line may concern: where a push goes, else the one that is checked
// out. A word that isn't known may be any.
func (e *Effects) Branches(command *shell.Command) []shell.Word {
	branches, isKnown := e.commandBranches[command]
	if !isKnown {
		branches = gitcmd.Branches(e.git(), e.Line(), command)
		if e.commandBranches == nil {
			e.commandBranches = map[*shell.Command][]shell.Word{}
		}
		e.commandBranches[command] = branches
	}
	return branches
}

// folderMoment is a folder once some commands of the line have started.
type folderMoment struct {
	dir      string
	position int
}

// branches returns those that may be checked out where the file lies. For one outside the project, that is where the
// call is made.
func (f File) branches() []shell.Word {
	e := f.effects
	at := folderMoment{e.setting.Dir, f.Position}
	if place := e.locate(f.Path); place.resolved != "" && len(place.names) > 0 {
		at.dir = place.resolved
		if !place.isDir {
			at.dir = filepath.Dir(at.dir)
		}
	}
	branches, isKnown := e.folderBranches[at]
	if isKnown {
		return branches
	}
	dir := at.dir
	for !disk.IsFolder(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	branches = gitcmd.BranchesIn(e.git(), shell.Word(dir), e.Line(), f.Position)
	if e.folderBranches == nil {
		e.folderBranches = map[folderMoment][]shell.Word{}
	}
	e.folderBranches[at] = branches
	return branches
}

// MatchBranch returns the first of the branches that one of the patterns matches, or may match.
func MatchBranch(patterns []manifest.Branch, branches []shell.Word) (shell.Word, bool) {
	for _, branch := range branches {
		for _, pattern := range patterns {
			if branch != "" && branch.MayMatch(shell.Word(pattern)) {
				return branch, true
			}
		}
	}
	return "", false
}

// BranchAmong returns the first branch that some part of the call is for, and that one of the patterns matches.
func (e *Effects) BranchAmong(patterns []manifest.Branch) (shell.Word, bool) {
	line := e.Line()
	for _, command := range line.Commands {
		if branch, matches := MatchBranch(patterns, e.Branches(command)); matches {
			return branch, true
		}
	}
	files := e.knownFiles()
	for _, file := range files {
		if branch, matches := MatchBranch(patterns, file.branches()); matches {
			return branch, true
		}
	}
	if len(line.Commands)+len(files) > 0 {
		return "", false
	}
	return MatchBranch(patterns, gitcmd.BranchesIn(e.git(), shell.Word(e.setting.Dir), line, 0))
}

// OnBranches runs work while the lists of commands, runs of git, commits, files and deletions hold only what is for
// some branches. None stands for all.
func (e *Effects) OnBranches(patterns []manifest.Branch, work func()) {
	e.scope = patterns
	defer func() { e.scope = nil }()
	work()
}

// inScope returns the items that [Effects.OnBranches] leaves in.
func inScope[T any](e *Effects, items []T, branchesOf func(T) []shell.Word) []T {
	if len(e.scope) == 0 {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		_, matches := MatchBranch(e.scope, branchesOf(item))
		return !matches
	})
}
