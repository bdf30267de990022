package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/stake"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/generated"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/points"
)

// This file judges the work and the data that a deletion or an overwrite would take.

// stakeOf returns what a deletion would take, but for what the gate excepts. A named file that a recovery point can
// hold passes whoever's it is, so git isn't asked about that.
func (j *deletionJudge) stakeOf(d effects.Deletion) stake.Stake {
	if j.Mode.IsHypothetical() || (!d.IsSweep && !isLarge(d.Path)) {
		return stake.Stake{}
	}

	taken, err := j.Stake.Deleting(d)
	if err != nil {
		j.failure = cmp.Or(j.failure, err)
		return stake.Stake{}
	}
	taken.Contents = slices.DeleteFunc(taken.Contents, func(content stake.Content) bool {
		below, _ := d.Path.NameOf(content.Path)
		return j.isExcepted(d.Below(below))
	})
	return taken
}

func isLarge(path fspath.Path) bool {
	stamp, err := disk.StampOf(path)
	return err == nil && stamp.Size > points.MaxFileSize
}

// atStake returns those of some contents that pass a test, and that are the only copies of earlier work.
func (j *deletionJudge) atStake(contents []stake.Content, passes func(stake.Content) bool) []stake.Content {
	work, err := earlierWork(j.Facts, slices.DeleteFunc(slices.Clone(contents), func(c stake.Content) bool { return !passes(c) }))
	j.failure = cmp.Or(j.failure, err)
	return work
}

func (j *deletionJudge) namesOf(contents []stake.Content) string {
	var names []worktree.Path
	for _, content := range contents {
		names = append(names, worktree.Path(j.Repository.Shown(content.Path)))
	}
	return worktree.Named(names)
}

// uncommittedWork objects to a sweep that takes changed or untracked files of any checkout.
func (j *deletionJudge) uncommittedWork(d effects.Deletion, taken stake.Stake) *engine.Objection {
	isUncommitted := func(c stake.Content) bool {
		return d.IsSweep && (c.Kind == points.Changed || c.Kind == points.Untracked)
	}
	work := j.atStake(taken.Contents, isUncommitted)
	if len(work) == 0 {
		return nil
	}

	top := work[0].Top
	if j.Repository.IsElsewhere(top) {
		return j.otherCheckout(d, "uncommitted work", top)
	}

	work = slices.DeleteFunc(work, func(content stake.Content) bool { return content.Top != top })
	var paths []fspath.Path
	for _, content := range work {
		paths = append(paths, content.Path)
	}
	return &engine.Objection{
		What:    j.would(d) + ", and with that uncommitted work that may have no other copy: " + j.namesOf(work) + ".",
		Instead: j.stashAdvice(d, top, paths),
	}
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

func (j *deletionJudge) unpushedCommits(d effects.Deletion, taken stake.Stake) *engine.Objection {
	if len(taken.Unpushed) == 0 {
		return nil
	}
	return j.otherCheckout(d, "commits that are on no remote", taken.Unpushed[0])
}

func (j *deletionJudge) otherCheckout(d effects.Deletion, what string, top fspath.Path) *engine.Objection {
	return &engine.Objection{
		What:    j.would(d) + ", and with that " + what + " of the checkout " + j.quoted(top) + ".",
		Instead: "Commit and push that work first, or move the folder out of the way with `mv`. Or ask the user.",
	}
}

// stashedWork objects to a sweep that comes after a stash is applied, and takes a file that a stash holds.
func (j *deletionJudge) stashedWork(d effects.Deletion) *engine.Objection {
	around := j.Repository.CheckoutAt(d.Path)
	if !d.IsSweep || j.Mode.IsHypothetical() || !around.IsOwn || around.HoldsHome || !d.FollowsStash() {
		return nil
	}

	names, err := j.Repository.Git.At(around.Top).StashedFiles()
	j.failure = cmp.Or(j.failure, err)
	for _, name := range names {
		if below, isBelow := d.Path.NameOf(around.Top.Join(name)); isBelow && d.Takes(below) && !j.isExcepted(d.Below(below)) {
			return &engine.Objection{
				What:    j.would(d) + ", and with that work which the line has just taken out of a stash.",
				Instead: "Delete first, and apply the stash after that.",
			}
		}
	}
	return nil
}

// isGenerated reports whether a target outside the project is a build's or a package manager's.
func (j *deletionJudge) isGenerated(d effects.Deletion, taken stake.Stake) bool {
	if j.Stake.IsInGenerated(d.Path) || (!d.IsFolder && generated.File(d.Path, false)) {
		return true
	}

	// Of an ignored one, the stake has all that isn't generated.
	top := j.Repository.CheckoutAt(d.Path.Dir())
	if !d.IsSweep || top.Top == "" || top.HoldsHome || len(taken.Contents) > 0 || taken.IsUncounted {
		return false
	}
	ignored, err := j.Repository.Git.At(top.Top).Ignored([]string{top.Top.Shown(d.Path)})
	j.failure = cmp.Or(j.failure, err)
	return len(ignored) > 0
}

const moveInstead = "Move it out of the way with `mv`, or ask the user to do this."

// unsavable objects to taking what no recovery point would hold: a large file, too many, or ignored data where no gate
// saves any.
func (j *deletionJudge) unsavable(d effects.Deletion, taken stake.Stake) *engine.Objection {
	why := "which is too much for a recovery point"
	saves := slices.ContainsFunc(j.Gates, func(g engine.Gate) bool {
		return g.Rule.SavesPoints && !j.IsPausedByName(event.Rule(g.Name)) && engine.AppliesTo(g.Agents, j.Agent)
	})
	if !saves {
		why = "and no gate saves a recovery point"
	}

	unheld := j.atStake(taken.Contents, func(c stake.Content) bool {
		if c.Owner == points.ThisTurn {
			return false
		}
		j.passed.files++
		j.passed.size += c.Size
		isTooMuch := j.passed.files > points.MaxFiles || j.passed.size > points.MaxDestroyedSize
		return isTooMuch || c.Size > points.MaxFileSize || (!saves && c.Kind == points.Ignored)
	})
	if len(unheld) == 0 {
		return nil
	}

	what := fmt.Sprintf("%s, and with that the only copy of %s, %s.", j.would(d), j.namesOf(unheld), why)
	if !d.IsFolder {
		what = fmt.Sprintf("%s, the only copy, %s.", j.would(d), why)
	}
	return &engine.Objection{What: what, Instead: moveInstead}
}

// largeFilesReplaced returns the writes that may put other content in place of a file that no point could hold.
func largeFilesReplaced(f *engine.Facts) []effects.File {
	if f.Mode.IsHypothetical() {
		return nil
	}

	var replaced []effects.File
	files, _ := f.Effects.Files() // the deletions have the same error
	for _, file := range files {
		if file.Replaces && (isLarge(file.Resolved()) || (file.Tree != nil && disk.IsFolder(file.Resolved()))) {
			replaced = append(replaced, file)
		}
	}
	return replaced
}

func (j *deletionJudge) overwrite(file effects.File) *engine.Objection {
	if j.isExcepted(file) {
		return nil
	}
	taken, err := j.Stake.Replacing(file)
	if err != nil {
		j.failure = cmp.Or(j.failure, err)
		return nil
	}

	unheld := j.atStake(taken.Contents, func(c stake.Content) bool { return c.Size > points.MaxFileSize })
	if len(unheld) == 0 {
		return nil
	}
	return &engine.Objection{
		What: fmt.Sprintf("%s would write over the only copy of %s, which is too much for a recovery point.",
			file.Actor(), j.namesOf(unheld)),
		Instead: moveInstead,
	}
}
