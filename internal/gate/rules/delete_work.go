package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
)

// This file finds the uncommitted and the unpushed work that a sweep would take.

// earlierWork objects to a sweep that takes any in a work tree of this repository.
func (j *deletionJudge) earlierWork(d effects.Deletion) *engine.Objection {
	if !d.IsSweep || j.Mode.IsHypothetical() {
		return nil
	}
	for _, top := range j.sweptWorktrees(d) {
		var work []fspath.Path
		var names []worktree.Path
		for _, change := range j.takenChanges(d, top) {
			isOwn, err := j.OwnWork.HasChange(top, change)
			j.failure = cmp.Or(j.failure, err)
			if path := top.Join(change.Path); !change.IsRepository() && !isOwn {
				work = append(work, path)
				names = append(names, worktree.Path(j.Repository.Shown(path)))
			}
		}

		if len(work) > 0 {
			return &engine.Objection{
				What: j.would(d) + ", and with that uncommitted work that may have no other copy: " +
					worktree.Named(names) + ".",
				Instead: j.stashAdvice(d, top, work),
			}
		}
		if j.takesStashedWork(d, top) {
			return &engine.Objection{
				What:    j.would(d) + ", and with that work which the line has just taken out of a stash.",
				Instead: "Delete first, and apply the stash after that.",
			}
		}
	}
	return nil
}

// takesStashedWork reports whether a sweep comes after a stash is applied, and takes a file that a stash holds.
func (j *deletionJudge) takesStashedWork(d effects.Deletion, top fspath.Path) bool {
	if !d.FollowsStash() {
		return false
	}
	names, err := j.Repository.Git.At(top).StashedFiles()
	j.failure = cmp.Or(j.failure, err)
	return slices.ContainsFunc(names, func(name string) bool {
		below, isBelow := d.Path.NameOf(top.Join(name))
		return isBelow && d.Takes(below) && !j.isExcepted(d.Below(below))
	})
}

// sweptWorktrees returns the tops of this repository's work trees that hold the target, or that it holds. A repository
// at the home doesn't count, since all that it doesn't track would be work.
func (j *deletionJudge) sweptWorktrees(d effects.Deletion) []fspath.Path {
	tops := slices.DeleteFunc(j.Effects.WorktreesIn(d.Path), fspath.Path.HoldsHome)
	if around := j.around(d.Path); around.IsOwn {
		tops = append(tops, around.Top)
	}
	return tops
}

// takenChanges returns what git status lists of the files that a sweep takes in a work tree.
func (j *deletionJudge) takenChanges(d effects.Deletion, top fspath.Path) []git.Change {
	changes := j.changesIn(top)
	if name, isInside := top.NameOf(d.Path); isInside && name != "." {
		first, _ := slices.BinarySearchFunc(changes, name, func(c git.Change, name string) int {
			return cmp.Compare(c.Path, name)
		})
		last := first
		for last < len(changes) && strings.HasPrefix(changes[last].Path, name) {
			last++
		}
		changes = changes[first:last]
	}
	if len(changes) == 0 {
		return nil
	}

	tracked, untracked := d.SavedBefore()
	var taken []git.Change
	for _, change := range changes {
		path := top.Join(change.Path)
		below, isBelow := d.Path.NameOf(path)
		isSaved := tracked && (untracked || !change.Untracked()) && !change.IsRepository()
		if isBelow && !isSaved && d.Takes(below) && disk.Exists(path) && !j.isExcepted(d.Below(below)) {
			taken = append(taken, change)
		}
	}
	return taken
}

// changesIn returns the uncommitted changes of a work tree, sorted by path.
func (j *deletionJudge) changesIn(top fspath.Path) []git.Change {
	if _, isKnown := j.changes[top]; !isKnown {
		changes, err := j.Repository.Git.At(top).Changes()
		j.failure = cmp.Or(j.failure, err)
		slices.SortFunc(changes, func(a, b git.Change) int { return cmp.Compare(a.Path, b.Path) })
		j.changes[top] = changes
	}
	return j.changes[top]
}

// stashAdvice returns the command that sets a sweep's earlier work aside.
func (j *deletionJudge) stashAdvice(d effects.Deletion, top fspath.Path, work []fspath.Path) string {
	const mostNamed = 5
	if head, err := j.Repository.Git.At(top).Commit("HEAD"); head == "" && err == nil {
		return "Commit that work first, or delete only the files that you made, by name."
	}

	var paths []fspath.Path
	if d.IsWhole() && !d.Path.Holds(top) {
		paths = []fspath.Path{d.Path}
	} else if len(work) <= mostNamed {
		paths = work
	}

	words, from := []string{"git"}, fspath.Resolve(j.Dir)
	if here, _ := git.TopLevel(from); here != top {
		words, from = append(words, "-C", string(top)), top
	}
	words = append(words, "stash", "push", "-u", "--")
	for _, path := range paths {
		// Both are absolute.
		name, _ := filepath.Rel(string(from), string(path))
		words = append(words, git.Literal(name))
	}

	command := string(shell.Quote(words))
	if len(paths) == 0 || phrase.Printable(command, len(command)) != command {
		command = string(shell.Quote(words[:len(words)-len(paths)])) + " PATH"
	}
	return "Run `" + command + "` first, which keeps that work where it can be recovered. " +
		"Or delete only the files that you made, by name."
}

// isIgnored reports whether any repository around a sweep ignores it. In the project's own, git status tells that.
func (j *deletionJudge) isIgnored(d effects.Deletion) bool {
	if around := j.around(d.Path); !d.IsSweep || (around.IsOwn && j.isInProject(d)) {
		return false
	}
	for path := d.Path; j.around(path).Top != ""; path = j.around(path).Top {
		if _, known := j.ignored[path]; !known {
			j.askIgnored(path)
		}
		if j.ignored[path] {
			return true
		}
	}
	return false
}

// askIgnored asks git about a path, and at once about the call's other sweeps in its folder.
func (j *deletionJudge) askIgnored(path fspath.Path) {
	top := j.around(path).Top
	names := []string{top.Shown(path)}
	for _, d := range j.deletions {
		if d.IsSweep && d.Path.Dir() == path.Dir() {
			names = append(names, top.Shown(d.Path))
		}
	}
	for _, name := range names {
		j.ignored[top.Join(name)] = false
	}

	ignored, err := j.Repository.Git.At(top).Ignored(names)
	j.failure = cmp.Or(j.failure, err)
	for _, name := range ignored {
		j.ignored[top.Join(name)] = true
	}
}

// otherCheckout objects to a sweep that takes work of another repository.
func (j *deletionJudge) otherCheckout(d effects.Deletion) *engine.Objection {
	if !d.IsSweep || j.Mode.IsHypothetical() {
		return nil
	}

	for _, top := range j.otherCheckouts(d) {
		var what string
		switch {
		case slices.ContainsFunc(j.takenChanges(d, top), func(c git.Change) bool { return !c.IsRepository() }):
			what = "uncommitted work"
		case j.takesHistory(d, top.Join(".git")) && j.hasUnpushed(top):
			what = "commits that are on no remote"
		default:
			continue
		}
		return &engine.Objection{
			What:    j.would(d) + ", and with that " + what + " of the checkout " + j.quoted(top) + ".",
			Instead: "Commit and push that work first, or move the folder out of the way with `mv`. Or ask the user.",
		}
	}
	return nil
}

// otherCheckouts returns the tops of the other repositories that hold the target, or that it holds. Those in a folder
// that git ignores aren't among them.
func (j *deletionJudge) otherCheckouts(d effects.Deletion) []fspath.Path {
	var tops []fspath.Path
	around := j.around(d.Path)
	if around.Top != "" {
		tops = []fspath.Path{around.Top}
	} else if d.IsFolder && !d.Path.HoldsHome() {
		tops = checkoutsIn(d.Path)
	}

	for i := 0; i < len(tops) && d.IsFolder; i++ {
		for _, change := range j.changesIn(tops[i]) {
			if nested := tops[i].Join(change.Path); change.IsRepository() && d.Path.Holds(nested) {
				tops = append(tops, nested)
			}
		}
	}

	if around.IsOwn {
		tops = tops[1:]
	}
	isOwn := func(top fspath.Path) bool { return top != around.Top && !j.Repository.IsElsewhere(top) }
	return slices.DeleteFunc(tops, isOwn)
}

// checkoutsIn looks for checkouts in a folder, nearest first, and gives up after some thousand folders.
func checkoutsIn(folder fspath.Path) []fspath.Path {
	const most = 5000
	if disk.Exists(folder.Join(".git")) {
		return []fspath.Path{folder}
	}

	var tops []fspath.Path
	seen := 0
	enters := func(name string) bool {
		seen++
		return seen < most && !effects.IsGeneratedFolder(name) && !folder.Join(name).IsInAny(tops)
	}
	for name, entry := range folder.Walk(enters) {
		if entry.Name() == ".git" {
			tops = append(tops, folder.Join(name).Dir())
		}
	}
	return tops
}

// hasUnpushed reports whether a checkout holds its repository, and that has a commit or a stash which no remote has.
func (j *deletionJudge) hasUnpushed(top fspath.Path) bool {
	if !top.Holds(git.CommonDir(top)) {
		return false
	}
	// A tag that was fetched may be on no remote's branch.
	out, err := j.Repository.Git.At(top).Text("rev-list", "--max-count=1", "--ignore-missing",
		"--branches", "HEAD", "refs/stash", "--not", "--remotes", "--")
	j.failure = cmp.Or(j.failure, err)
	return out != ""
}
