package workflow

import (
	"cmp"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/worktree"
)

// edit is something in a line that changes files, or may.
type edit struct {
	// position is the index of its command in the line, and by names it for a message.
	position int
	by       string
	certain  bool
	// movesHead says that it changes the commit just as it changes the files.
	movesHead bool
}

// edits returns what in a call may change the files that count for a step, in the project at root.
func (set Set) edits(f *engine.Facts, root fspath.Path, s *Step) ([]edit, error) {
	var edits []edit
	files, failure := f.Effects.Files()
	for _, file := range files {
		if !file.Writes() || file.MakesFolder() {
			continue
		}
		isChanged, err := s.isChangedThrough(f, root, file)
		failure = cmp.Or(failure, err)
		if isChanged {
			edits = append(edits, edit{position: file.Position, by: file.Actor(), certain: true})
		}
	}

	for position, command := range f.Effects.Line().Commands {
		name := phrase.Quoted(command.String())
		run := f.Effects.Git().Call(command)
		isGit := run != nil
		taken := slices.DeleteFunc(set.Steps(), func(step *Step) bool { return !step.Is(command, root) })
		switch {
		case slices.ContainsFunc(taken, func(step *Step) bool { return step.Edits }):
			edits = append(edits, edit{position: position, by: name, certain: true})
		case command.Wraps:
			// What it runs is in the line too.
		case isGit && !run.KeepsContent() && !f.Repository.IsElsewhere(fspath.Resolve(run.WorkDir())):
			edits = append(edits, edit{position: position, by: name, certain: true, movesHead: run.MovesHead()})
		case !isGit && len(taken) == 0 && f.Effects.IsOpaque(command):
			edits = append(edits, edit{position: position, by: name})
		}
	}
	return edits, failure
}

// isChangedThrough reports whether a write may reach content that counts for the step.
func (s *Step) isChangedThrough(f *engine.Facts, root fspath.Path, file effects.File) (bool, error) {
	if !file.Path.Known() {
		return true, nil
	}
	name, isInside := root.NameOf(file.Resolved())
	if !isInside || (file.Tree == nil && !s.Counts(worktree.Path(name))) {
		return false, nil
	}

	tree, err := f.Repository.Worktree(root)
	if isInGit := err == nil; !isInGit {
		return true, nil
	}
	isIgnored, err := tree.Ignores(worktree.Path(name))
	return !isIgnored, err
}
