package workflow

import (
	"maps"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/repo/worktree"
)

// This file keeps a person's notes from voiding the proof for a push. The agent's own new files do void it: it may have
// forgotten to add one that the tests need.

// leftOutOf returns the untracked files of someone else's that none of the pushed commits has.
func (l lineBefore) leftOutOf(pushed subject) (map[worktree.Path]bool, error) {
	if len(pushed.commits) == 0 {
		return nil, nil
	}
	tree, err := l.tracker.Worktree()
	if err != nil {
		return nil, err
	}
	now, err := tree.Now()
	if err != nil {
		return nil, err
	}

	untracked := make(map[worktree.Path]bool, len(now.Changes))
	for _, change := range now.Changes {
		if change.From == "" {
			untracked[change.Path] = true
		}
	}
	for _, commit := range pushed.commits {
		// What a commit has, and HEAD hasn't, is among the changes from HEAD to that.
		changes, err := tree.Diff(worktree.Content{Tree: now.Tree}, commit)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			delete(untracked, change.Path)
		}
	}
	if len(untracked) == 0 {
		return nil, nil
	}

	isOwn, err := l.facts.Stake.IsOwnIn(tree.Root)
	maps.DeleteFunc(untracked, func(file worktree.Path, _ bool) bool { return isOwn(tree.Root.Join(string(file))) })
	return untracked, err
}

// noteOn tells the agent, once, which files a push leaves out.
func (l lineBefore) noteOn(leftOut map[worktree.Path]bool) *engine.Objection {
	names := worktree.Named(slices.Sorted(maps.Keys(leftOut)))
	if len(leftOut) == 0 || l.facts.Mode != effects.Live || !l.facts.IsNewsToAgent("left out: "+names) {
		return nil
	}
	return &engine.Objection{
		What:     "the push leaves out untracked files that this session didn't make.\nThey are: " + names + ".",
		Instead:  "Leave them as they are. If the pushed code needs one, tell the user.",
		AtMost:   event.Advise,
		IsReport: true,
		About:    l.attempt.command,
	}
}
