package replay

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// branchHistory holds what is known of each work tree's branches, by its top. A transcript alone won't do: one host
// notes no branch, and others only that of a session's start.
type branchHistory map[fspath.Path]worktreeBranches

type worktreeBranches struct {
	present  string
	switches []git.Switch
	// err is why the switches couldn't be read.
	err error
}

// at returns the branch that was checked out in a folder when a call was made. It returns "" for none, and where that
// can't be told.
func (h branchHistory) at(c call, dir fspath.Path) string {
	// A host's word for a detached HEAD is no branch's name.
	noted := c.branch
	if noted == "HEAD" {
		noted = ""
	}

	top, inGit := git.TopLevel(dir)
	own, _ := git.TopLevel(c.root)
	switch {
	case c.goneStart != "" && (c.goneStart.Holds(dir) || (top == own && disk.Exists(dir))):
		// The session may have had a work tree of its own, whose reflog went with it.
		return noted
	case !inGit || !disk.Exists(dir):
		return ""
	}
	known := h.of(top)
	next := sort.Search(len(known.switches), func(i int) bool { return known.switches[i].Time.After(c.Time) })
	hasSwitchedSince := next > 0 && known.switches[next-1].Time.After(c.branchTime)
	switch {
	case top == own && c.branch != "" && !hasSwitchedSince:
		return noted
	case next > 0:
		return known.switches[next-1].To
	case len(known.switches) > 0:
		return known.switches[0].From
	}
	return known.present
}

func (h branchHistory) of(top fspath.Path) worktreeBranches {
	known, isKnown := h[top]
	if !isKnown {
		repo := git.Repo{Dir: top}
		present, presentErr := repo.Branch()
		switches, err := repo.Switches()
		known = worktreeBranches{present, switches, cmp.Or(presentErr, err)}
		h[top] = known
	}
	return known
}

// failures describes each reflog that couldn't be read.
func (h branchHistory) failures() []string {
	var failures []string
	for top, known := range h {
		if known.err != nil {
			failures = append(failures, fmt.Sprintf("the reflog of %s: %v", top, known.err))
		}
	}
	return failures
}
