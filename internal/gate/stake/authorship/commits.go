package authorship

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// This file follows work into commits and stashes, and back out of them. Git is asked only when those have changed.

// pathsIn returns the files of some versions. If git has failed, they may be any of the uncommitted ones.
func (r *reading) pathsIn(versions git.Versions, err error) []fspath.Path {
	var paths []fspath.Path
	if err != nil {
		r.failure = cmp.Or(r.failure, err)
		for _, file := range r.present.Files {
			paths = append(paths, file.Path)
		}
	}

	for name := range versions {
		paths = append(paths, r.present.Top.Join(name))
	}
	return paths
}

// takeCommits gives a call the commits and the stash that it made, where they took in nobody else's work.
func (r *reading) takeCommits(c *call, end End) {
	repo, before := r.present.Repo, r.Listing
	authorOf := func(paths []fspath.Path) Author {
		parts := []Author{c.author()}
		for _, path := range paths {
			if file, wasListed := r.Files[path]; wasListed {
				parts = append(parts, r.OfVersion(file.sum()))
			}
		}
		return joint(parts)
	}
	keep := func(author Author, ids ...string) {
		for _, id := range ids {
			if author.Session != "" {
				r.Commits[id] = author
			}
		}
	}

	if stash := end.Stash; stash != nil && !(git.Tips{Stashes: before.Stashes}).HasStash(stash.ID) {
		keep(authorOf(r.pathsIn(repo.StashedVersions(*stash))), append([]string{stash.ID}, stash.Parents[1:]...)...)
	}
	if end.Head == "" || (end.Head == before.Head && len(end.Branches) == 0) {
		return
	}

	made, err := repo.CommittedHere(append(end.Branches, end.Head), strings.Fields(before.Head))
	r.failure = cmp.Or(r.failure, err)
	dropped, err := r.droppedSince(before.Head, end.Head)
	if r.failure = cmp.Or(r.failure, err); err != nil {
		return
	}

	for _, move := range made {
		// An older commit can come along with a switch of branch.
		if move.Time.Before(c.Time.Truncate(time.Second)) {
			continue
		}
		author := authorOf(r.pathsIn(repo.VersionsIn([]string{move.To})))
		if len(dropped) > 0 {
			// An amend or a squash also takes in the commits that it replaces.
			author = joint([]Author{author, r.OfCommits(dropped)})
		}
		keep(author, move.To)
	}

	rebased, err := repo.RebasedHere([]string{end.Head}, strings.Fields(before.Head))
	if r.failure = cmp.Or(r.failure, err); len(rebased) == 0 {
		return
	}
	const most = 1000
	replaced, err := repo.Added([]string{before.Head}, []string{end.Head}, most)
	r.failure = cmp.Or(r.failure, err)
	for _, move := range rebased {
		keep(joint([]Author{c.author(), r.OfCommits(replaced)}), move.To)
	}
}

// droppedSince returns the commits that one HEAD had, and that neither a later one nor any ref has.
func (r *reading) droppedSince(before, after string) ([]string, error) {
	if before == "" || before == after {
		return nil, nil
	}
	return r.present.Repo.Unreachable([]string{before}, strings.Fields(after))
}

// takeDroppedCommits takes the author from each file into which a reset may have put someone else's commit.
func (r *reading) takeDroppedCommits() {
	if len(r.Versions) == 0 {
		return
	}
	dropped, err := r.droppedSince(r.Listing.Head, r.present.Tips.Head)
	versions, versionsErr := r.present.Repo.VersionsIn(dropped)

	paths := r.pathsIn(versions, cmp.Or(err, versionsErr))
	// One of those files may have been moved, and be any of the new ones by now.
	if slices.ContainsFunc(paths, func(path fspath.Path) bool { return !disk.Exists(path) }) {
		for path := range r.Files {
			if r.inHead[path] == "" {
				paths = append(paths, path)
			}
		}
	}

	for _, path := range paths {
		if file, isListed := r.Files[path]; isListed {
			author := joint([]Author{r.OfVersion(file.sum()), r.OfCommits(dropped)})
			if r.Versions[file.sum()] = (version{Author: author}); author.Session == "" {
				delete(r.Versions, file.sum())
			}
		}
	}
}

func (r *reading) readStashes() map[fspath.Path]Author {
	var others []git.Stash
	parts := map[fspath.Path][]Author{}
	add := func(author Author, stashes ...git.Stash) {
		for _, path := range r.pathsIn(r.present.Repo.StashedVersions(stashes...)) {
			parts[path] = append(parts[path], author)
		}
	}

	for _, stash := range r.Listing.Stashes {
		if author, isKnown := r.Commits[stash.ID]; isKnown {
			add(author, stash)
		} else {
			others = append(others, stash)
		}
	}
	add(Author{}, others...)

	authors := map[fspath.Path]Author{}
	for path := range parts {
		authors[path] = joint(parts[path])
	}
	return authors
}
