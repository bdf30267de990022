package recovery

import (
	"cmp"
	"crypto/sha1"
	"slices"
	"sync"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// recentCommits is how far back history is searched for a file's content.
const recentCommits = 1000

// comparison is one work tree of a point, beside what it is now. It asks git each question once, and only if need be.
type comparison struct {
	store points.Store
	point *points.Point
	// top is empty for the files outside git.
	top, gitDir fspath.Path
	repo        git.Repo
	// The repository outlasts a work tree that is removed. isCovered says that the point has all of the work tree.
	hasRepository, hasWorktree, isCovered bool
	indexChanged                          bool
	// before is nil if the point has no tips.
	before *git.Tips

	suspects []suspect
	// found has those of the suspects' ids that the repository has.
	found  map[string]git.Found
	copies map[points.Object][]fspath.Path
	// tips are those of now. madeVersions are in the commits and the stashes that the call made.
	tips         func() git.Tips
	madeVersions func() git.Versions
	history      func() map[string]bool
	changes      func() map[string]git.Change
	// failure is git's, after which no answer can be trusted. damage is the store's.
	failure, damage error
}

// compareNamed begins the comparison of files that a call named, in the work tree that holds them now.
func compareNamed(store points.Store, client *git.Client, point *points.Point, top fspath.Path) *comparison {
	c := &comparison{store: store, point: point, top: top, repo: client.At(top)}
	c.hasWorktree = top != "" && disk.Exists(top.Join(".git"))
	c.hasRepository = c.hasWorktree
	c.tips = sync.OnceValue(c.readTips)
	c.madeVersions = sync.OnceValue(c.readMadeVersions)
	c.history = sync.OnceValue(c.readHistory)
	c.changes = sync.OnceValue(c.readChanges)
	return c
}

// compareTree begins the comparison of a work tree that the point covers.
func compareTree(store points.Store, client *git.Client, point *points.Point, tree points.Tree) *comparison {
	c := compareNamed(store, client, point, tree.Top)
	c.gitDir = tree.GitDir
	c.isCovered = true
	c.hasRepository = isRepository(c.gitDir)
	c.hasWorktree = c.hasRepository && c.hasWorktree && disk.Exists(git.OwnDir(c.top).Join("HEAD"))
	if !c.hasWorktree {
		c.repo = repositoryAt(client, c.gitDir)
	}
	c.indexChanged = tree.Index == 0 || tree.Index != indexStamp(c.top)
	tips, err := store.Tips(tree)
	c.damage = err
	if err == nil && tree.Tips != "" {
		c.before = &tips
	}
	return c
}

func isRepository(gitDir fspath.Path) bool {
	return disk.Exists(gitDir.Join("HEAD")) && disk.Exists(gitDir.Join("objects")) && disk.Exists(gitDir.Join("refs"))
}

// repositoryAt returns a repository by its git folder, for what needs no work tree.
func repositoryAt(client *git.Client, gitDir fspath.Path) git.Repo {
	repo := client.At(gitDir)
	repo.Env = []string{"GIT_DIR=" + string(gitDir)}
	return repo
}

func (c *comparison) note(err error) { c.failure = cmp.Or(c.failure, err) }

func (c *comparison) readTips() git.Tips {
	tips, err := c.repo.Tips()
	c.note(err)
	return tips
}

func (c *comparison) idLength() int { return cmp.Or(len(c.tips().Head), 2*sha1.Size) }

func (c *comparison) find(ids []string) {
	var err error
	c.found, err = c.repo.Find(ids)
	c.note(err)
}

func (c *comparison) readMadeVersions() git.Versions {
	if c.before == nil {
		return nil
	}
	isOld := func(stash git.Stash) bool { return c.before.HasStash(stash.ID) }
	versions, err := c.repo.StashedVersions(slices.DeleteFunc(slices.Clone(c.tips().Stashes), isOld)...)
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
	now, before := c.tips().IDs(), c.before.IDs()
	if slices.Equal(now, before) || c.tips().Head == "" {
		return nil
	}
	added, err := c.repo.Added(now, before, most)
	c.note(err)
	// A work tree that is removed takes its reflog along.
	if len(added) == 0 || !c.hasWorktree {
		return added
	}
	moves, err := c.repo.LastMoves(most)
	c.note(err)
	return slices.DeleteFunc(added, func(id string) bool {
		return !slices.ContainsFunc(moves, func(move git.Move) bool { return move.To == id && move.IsCommit() })
	})
}

func (c *comparison) readHistory() map[string]bool {
	ids, err := c.repo.RecentObjects(c.tips().IDs(), recentCommits)
	c.note(err)
	history := make(map[string]bool, len(ids))
	for _, id := range ids {
		history[id] = true
	}
	return history
}

// isInHistory reports whether a commit or a stash has a blob of one of the ids, which were given to find.
func (c *comparison) isInHistory(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return c.found[id].ID != "" && c.history()[id] })
}

func (c *comparison) readChanges() map[string]git.Change {
	if !c.hasWorktree || !c.isCovered {
		return nil
	}
	listing, err := c.repo.Status()
	c.note(err)
	changes := make(map[string]git.Change, listing.Len())
	for change := range listing.All() {
		changes[change.Path] = change
	}
	return changes
}
