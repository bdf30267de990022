package stake

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/points"
)

// goneRefs returns the refs that were deleted, and those that were moved off commits which nothing else reaches.
func (c *comparison) goneRefs() []points.GoneRef {
	isRemoved := !disk.Exists(c.tree.Top.Join(".git"))
	if c.before == nil || !c.hasRepository || (c.tree.IsAside && !isRemoved) {
		return nil
	}
	changed := c.changedRefs()
	if len(changed) == 0 || !c.mayHaveDone(time.Now()) {
		return nil
	}

	var names, commits []string
	for _, ref := range changed {
		names = append(names, ref.ID+"^{commit}")
	}
	found, err := c.repo.Find(names)
	c.note(err)
	for _, commit := range found {
		commits = append(commits, commit.ID)
	}

	unreachable, err := c.repo.Unreachable(commits, c.now().IDs())
	if c.note(err); c.failure != nil {
		return nil
	}

	var gone []points.GoneRef
	for i, ref := range changed {
		commit, isThere := found[names[i]]
		ref.Pruned = !isThere
		ref.Lost = ref.Pruned || slices.Contains(unreachable, commit.ID)

		_, wasMoved := c.now().Refs[string(ref.Name)]
		switch {
		case ref.Stash != nil && isThere && c.wasApplied(*ref.Stash):
		case ref.Name == "HEAD" && ref.Lost && c.wasOnlyVisited(ref.ID):
		case wasMoved && ref.Lost && c.isCheckedOutElsewhere(string(ref.Name)):
		case ref.Lost:
			ref.Lost = ref.Pruned || ref.Stash != nil || !c.wasRewritten(ref, commit.ID)
			ref.Standing = c.standingOfRef(ref, commit.ID, wasMoved)
			gone = append(gone, ref)
		case !wasMoved && ref.Name != "HEAD":
			gone = append(gone, ref)
		}
	}
	return gone
}

func (c *comparison) standingOfRef(ref points.GoneRef, commit string, wasMoved bool) points.Standing {
	var standing points.Standing
	intent := c.point.Intent
	if ref.Lost && !ref.Pruned && intent.Session != "" {
		commits, err := c.repo.Unreachable([]string{commit}, c.now().IDs())
		record, recordErr := c.recordAt(c.tree.Top)
		c.note(cmp.Or(err, recordErr))
		standing.Owner = ownerOf(record.OfCommits(commits), intent.Session, intent.Prompt)
	}

	if ref.Stash != nil {
		standing.Routine, standing.Expected = intent.Pops, intent.Stashes
	} else {
		standing.Routine, standing.Expected = intent.Commits && (wasMoved || ref.Name == "HEAD"), intent.Refs
	}
	isVisible := intent.Script == "" && len(intent.Jobs) == 0
	standing.Expected = standing.Expected || standing.Routine || (isVisible && c.mayTake(standing.Owner))
	return standing
}

// changedRefs returns the refs that no longer stand where they did, with the oldest stash first.
func (c *comparison) changedRefs() []points.GoneRef {
	before, now := c.before, c.now()
	var changed []points.GoneRef
	add := func(name, id string, stash *git.Stash) {
		changed = append(changed,
			points.GoneRef{GitDir: c.tree.GitDir, Name: worktree.Path(name), ID: id, Stash: stash})
	}

	wasDetached := before.Head != ""
	for _, name := range slices.Sorted(maps.Keys(before.Refs)) {
		wasDetached = wasDetached && before.Refs[name] != before.Head
		// The refs of a work tree that the call didn't reach are the project's own, or went with its repository.
		if now.Refs[name] != before.Refs[name] && !c.tree.IsAside {
			add(name, before.Refs[name], nil)
		}
	}
	if wasDetached && now.Head != before.Head {
		add("HEAD", before.Head, nil)
	}

	for _, stash := range slices.Backward(before.Stashes) {
		if !now.HasStash(stash.ID) && !c.tree.IsAside {
			add("refs/stash", stash.ID, &stash)
		}
	}
	return changed
}

// wasApplied reports whether the work tree has a stash's changes, as after git stash pop, which may have had to merge.
func (c *comparison) wasApplied(stash git.Stash) bool {
	versions, err := c.repo.StashedVersions(stash)
	c.note(err)
	return err == nil && c.hasChanges(stash.Parents[0], versions)
}

// wasRewritten reports whether the changes of a lost branch or HEAD are in other commits or in the work tree now, as
// after a squash, a rebase or a soft reset.
func (c *comparison) wasRewritten(ref points.GoneRef, commit string) bool {
	trunk, err := c.repo.Trunk()
	c.note(err)
	for _, target := range []string{string(ref.Name), "HEAD", trunk} {
		if target == "" {
			continue
		}
		isAbsorbed, err := c.repo.Absorbed(commit, target)
		if c.note(err); isAbsorbed {
			return true
		}
	}

	base, err := c.repo.Ask("merge-base", "HEAD", commit)
	c.note(err)
	versions, err := c.repo.VersionsIn([]string{strings.TrimSpace(commit + " " + base)})
	c.note(err)
	return err == nil && c.hasChanges(base, versions)
}

// wasOnlyVisited reports whether HEAD only ever came to a commit by checking it out, as to review one that was fetched.
func (c *comparison) wasOnlyVisited(id string) bool {
	const most = 1000
	if !c.hasWorktree {
		return false
	}
	moves, err := c.repo.LastMoves(most)
	c.note(err)
	moves = slices.DeleteFunc(moves, func(move git.Move) bool { return move.To != id })
	isNoVisit := func(move git.Move) bool { return !strings.HasPrefix(move.How, "checkout") && !move.IsReset() }
	return len(moves) > 0 && !slices.ContainsFunc(moves, isNoVisit)
}

// isCheckedOutElsewhere reports whether a branch is that of a work tree which the point doesn't cover. Whoever works
// there has moved it.
func (c *comparison) isCheckedOutElsewhere(name string) bool {
	top, err := c.repo.Text("for-each-ref", "--count=1", "--format=%(worktreepath)", name)
	c.note(err)
	isCovered := func(tree points.Tree) bool { return !tree.IsAside && tree.Top.Is(fspath.Resolve(top)) }
	// A submodule's git folder stands for its work tree there.
	return top != "" && disk.Exists(top+"/.git") && !slices.ContainsFunc(c.point.Trees, isCovered)
}

// hasChanges is [keeper.hasChanges] for the comparison's work tree.
func (c *comparison) hasChanges(base string, versions git.Versions) bool {
	has, err := c.keeper.hasChanges(c.tree.Top, base, versions)
	c.note(err)
	return has
}
