package recovery

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/points"
)

// goneRefs returns the refs that were deleted, and those that were moved off commits which nothing else reaches.
func (c *comparison) goneRefs() []points.GoneRef {
	if c.before == nil || !c.hasRepository {
		return nil
	}
	changed := c.changedRefs()
	if len(changed) == 0 {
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

	unreachable, err := c.repo.Unreachable(commits, c.tips().IDs())
	c.note(err)
	slices.Sort(unreachable)

	var gone []points.GoneRef
	for i, ref := range changed {
		commit, isThere := found[names[i]]
		_, isUnreachable := slices.BinarySearch(unreachable, commit.ID)
		ref.Pruned = !isThere
		ref.Lost = ref.Pruned || isUnreachable

		_, wasMoved := c.tips().Refs[string(ref.Name)]
		switch {
		case ref.Stash != nil && isThere && c.wasApplied(*ref.Stash):
		case ref.Name == "HEAD" && ref.Lost && c.wasOnlyVisited(ref.ID):
		case wasMoved && ref.Lost && c.isCheckedOutElsewhere(string(ref.Name)):
		case ref.Lost, !wasMoved && ref.Name != "HEAD":
			gone = append(gone, ref)
		}
	}
	return gone
}

// changedRefs returns the refs that no longer stand where they did, with the oldest stash first.
func (c *comparison) changedRefs() []points.GoneRef {
	before, now := c.before, c.tips()
	var changed []points.GoneRef
	add := func(name, id string, stash *git.Stash) {
		changed = append(changed,
			points.GoneRef{GitDir: c.gitDir, Name: worktree.Path(name), ID: id, Stash: stash})
	}

	wasDetached := before.Head != ""
	for _, name := range slices.Sorted(maps.Keys(before.Refs)) {
		wasDetached = wasDetached && before.Refs[name] != before.Head
		if now.Refs[name] != before.Refs[name] {
			add(name, before.Refs[name], nil)
		}
	}
	if wasDetached && now.Head != before.Head {
		add("HEAD", before.Head, nil)
	}

	for _, stash := range slices.Backward(before.Stashes) {
		if !now.HasStash(stash.ID) {
			add("refs/stash", stash.ID, &stash)
		}
	}
	return changed
}

// wasApplied reports whether the work tree has each line that a stash added, as after git stash pop, which may have had
// to merge.
func (c *comparison) wasApplied(stash git.Stash) bool {
	versions, err := c.repo.StashedVersions(stash)
	c.note(err)
	for name, ids := range versions {
		now := presentAt(c.top.Join(name))
		isDeletion := ids[0] == ""
		switch {
		case isDeletion:
		case now.content == "":
			return false
		case slices.Contains(git.BlobIDs(now.bytes, len(stash.ID)), ids[0]):
		case strings.Contains(name, "\n") || !c.hasEdit(now.bytes, stash.Parents[0]+":"+name, ids[0]):
			return false
		}
	}
	return true
}

// hasEdit reports whether a text has the lines that one blob added to another, and lacks those that it removed.
func (c *comparison) hasEdit(text []byte, base, edited string) bool {
	blobs, err := c.repo.Blobs([]string{base, edited}, points.MaxFileSize)
	c.note(err)

	linesOf := func(text []byte) map[string]bool {
		lines := map[string]bool{}
		for line := range bytes.Lines(text) {
			lines[string(bytes.TrimSpace(line))] = true
		}
		return lines
	}

	now, before, after := linesOf(text), linesOf(blobs[base]), linesOf(blobs[edited])
	differences := 0
	for _, lines := range []map[string]bool{before, after} {
		for line := range lines {
			if before[line] == after[line] {
				continue
			}
			if now[line] != after[line] {
				return false
			}
			differences++
		}
	}
	return differences > 0 && blobs[edited] != nil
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
	isCovered := func(tree points.Tree) bool { return tree.Top.Is(fspath.Resolve(top)) }
	// A submodule's git folder stands for its work tree there.
	return top != "" && disk.Exists(top+"/.git") && !slices.ContainsFunc(c.point.Trees, isCovered)
}

// WasRewritten reports whether the changes of a lost branch or HEAD are in other commits now, as after a rebase or a
// squash merge.
func WasRewritten(client *git.Client, ref points.GoneRef) (bool, error) {
	repo := repositoryAt(client, ref.GitDir)
	if isInRef, err := repo.Absorbed(ref.ID, string(ref.Name)); isInRef || err != nil {
		return isInRef, err
	}
	return repo.Absorbed(ref.ID, "HEAD")
}
