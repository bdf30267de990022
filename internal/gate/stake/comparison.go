package stake

import (
	"cmp"
	"slices"
	"sync"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// comparison is one work tree of a point, beside what it is now. It asks git each question once, and only if need be.
type comparison struct {
	*keeper
	*judging
	// tree has only its top for the files that a call named, and none for those outside git.
	tree points.Tree
	// The repository outlasts a work tree that is removed.
	hasRepository, hasWorktree bool
	indexChanged               bool
	// before is nil if the point has no tips.
	before *git.Tips

	suspects []suspect
	// found has those of the suspects' ids that the repository has.
	found map[string]git.Found
	// madeVersions are in the commits and the stashes that the call made.
	madeVersions func() git.Versions
}

func (j *judging) compare(tree points.Tree) *comparison {
	c := &comparison{judging: j, tree: tree}
	c.hasWorktree = tree.Top != "" && disk.Exists(git.OwnDir(tree.Top).Join("HEAD"))
	c.hasRepository = c.hasWorktree
	if tree.GitDir != "" {
		c.hasRepository = git.IsRepository(tree.GitDir)
		c.hasWorktree = c.hasWorktree && c.hasRepository
	}

	c.keeper = j.keeperOf(tree.Top, j.Git.At(tree.Top))
	if !c.hasWorktree {
		c.keeper = j.keeperOf("", j.Git.AtGitDir(tree.GitDir))
	}
	c.madeVersions = sync.OnceValue(c.readMadeVersions)
	c.indexChanged = tree.Index == 0 || tree.Index != IndexStamp(tree.Top)

	tips, err := j.store.Tips(tree)
	j.damage = cmp.Or(j.damage, err)
	if err == nil && tree.Tips != "" {
		c.before = &tips
	}
	return c
}

// now returns where the refs stand now.
func (c *comparison) now() git.Tips {
	tips, err := c.tips()
	c.note(err)
	return tips
}

func (c *comparison) readMadeVersions() git.Versions {
	if c.before == nil {
		return nil
	}
	isOld := func(stash git.Stash) bool { return c.before.HasStash(stash.ID) }
	versions, err := c.repo.StashedVersions(slices.DeleteFunc(slices.Clone(c.now().Stashes), isOld)...)
	c.note(err)

	committed, err := c.repo.VersionsIn(c.madeCommits())
	c.note(err)
	for name, ids := range committed {
		versions[name] = append(versions[name], ids...)
	}
	return versions
}

// madeCommits returns the commits that are new since the point, and that were made here, not fetched.
func (c *comparison) madeCommits() []string {
	const most = 100
	now, before := c.now().IDs(), c.before.IDs()
	if slices.Equal(now, before) || c.now().Head == "" {
		return nil
	}

	// A work tree that is removed takes its reflog along.
	if !c.hasWorktree {
		added, err := c.repo.Added(now, before, most)
		c.note(err)
		return added
	}

	moves, err := c.repo.CommittedHere(now, before)
	c.note(err)
	var ids []string
	for _, move := range moves {
		ids = append(ids, move.To)
	}
	return ids
}

// isCommitted reports whether a commit or a stash has a blob of one of a suspect's ids.
func (c *comparison) isCommitted(ids []string) bool {
	isInHistory, err := c.isInHistory(ids, c.found)
	c.note(err)
	return isInHistory
}

// stagedNow returns the id that the index has for a file.
func (c *comparison) stagedNow(path fspath.Path) string {
	if !c.hasWorktree {
		return ""
	}
	survey, err := c.Survey(c.tree.Top)
	if c.note(err); err != nil {
		return ""
	}

	for _, file := range survey.below(path) {
		return file.InIndex
	}
	if at := slices.IndexFunc(survey.Staged, func(file points.File) bool { return file.Path == path }); at >= 0 {
		return survey.Staged[at].InIndex
	}
	return ""
}

// mayTake reports whether it is no surprise that the call visibly takes someone's work.
func (c *comparison) mayTake(owner points.Owner) bool {
	return owner != points.SomeoneElse || (c.point.Intent.HasYes && !c.isPresumed)
}
