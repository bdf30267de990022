package effects

import (
	"cmp"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/manifest"
)

// Branches returns the branches that a command of the line may concern: where a push goes, else the one that is checked
// out. A word that isn't known may be any.
func (e *Effects) Branches(command *shell.Command) ([]shell.Word, error) {
	return e.commandBranches.get(command, func() ([]shell.Word, error) { return e.Git().Branches(command) })
}

// folderMoment is a folder once some commands of the line have started.
type folderMoment struct {
	dir      fspath.Path
	position int
}

// branches returns those that may be checked out where the file lies. For one outside the project, that is where the
// call is made.
func (f File) branches() ([]shell.Word, error) {
	e := f.effects
	at := folderMoment{fspath.Of(e.setting.Dir), f.Position}
	if place := e.locate(f.Path); place.Resolved != "" && len(place.names) > 0 {
		at.dir = place.Resolved
		if !place.IsDir {
			at.dir = at.dir.Dir()
		}
	}

	return e.folderBranches.get(at, func() ([]shell.Word, error) {
		dir := at.dir
		for !disk.IsFolder(dir) && dir != dir.Dir() {
			dir = dir.Dir()
		}
		return e.Git().BranchesIn(shell.Word(dir), f.Position)
	})
}

// MatchBranch returns the first of the branches that one of the patterns matches or may match, or "".
func MatchBranch(patterns []manifest.Branch, branches []shell.Word) shell.Word {
	for _, branch := range branches {
		for _, pattern := range patterns {
			if branch != "" && branch.MayMatch(shell.Word(pattern)) {
				return branch
			}
		}
	}
	return ""
}

// BranchAmong returns the first branch that some part of the call is for and that one of the patterns matches, or "".
func (e *Effects) BranchAmong(patterns []manifest.Branch) (shell.Word, error) {
	var failure error
	match := func(branches []shell.Word, err error) shell.Word {
		failure = cmp.Or(failure, err)
		return MatchBranch(patterns, branches)
	}

	for _, command := range e.Line().Commands {
		if branch := match(e.Branches(command)); branch != "" {
			return branch, failure
		}
	}
	for _, file := range e.knownFiles() {
		if branch := match(file.branches()); branch != "" {
			return branch, failure
		}
	}
	if len(e.line.Commands)+len(e.files) > 0 {
		return "", failure
	}

	branch := match(e.Git().BranchesIn(shell.Word(e.setting.Dir), 0))
	return branch, failure
}

// OnBranches returns effects whose lists of commands, runs of git, commits, files and deletions hold only what is for
// some branches.
func (e *Effects) OnBranches(patterns []manifest.Branch) *Effects {
	return &Effects{e.analysis, patterns}
}

// inScope returns the items that [Effects.OnBranches] leaves in.
func inScope[T any](e *Effects, items []T, branchesOf func(T) ([]shell.Word, error)) ([]T, error) {
	if len(e.scope) == 0 {
		return items, nil
	}

	var kept []T
	var failure error
	for _, item := range items {
		branches, err := branchesOf(item)
		failure = cmp.Or(failure, err)
		if MatchBranch(e.scope, branches) != "" {
			kept = append(kept, item)
		}
	}
	return kept, failure
}
