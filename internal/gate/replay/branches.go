package replay

import (
	"sort"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/git"
)

// branchHistory holds what is known of each work tree's branches, by its top. A transcript alone won't do: one host
// notes no branch, and others only that of a session's start.
type branchHistory map[string]worktreeBranches

type worktreeBranches struct {
	present  string
	switches []git.Switch
}

// at returns the branch that was checked out in a folder when a call was made, or "" for none.
func (h branchHistory) at(c call, dir string) string {
	top, inGit := git.TopLevel(disk.Resolve(dir))
	if !inGit {
		return ""
	}
	own, _ := git.TopLevel(c.root)
	// A host's word for a detached HEAD is no branch's name.
	noted := c.branch
	if noted == "HEAD" {
		noted = ""
	}
	if top == own && c.isMoved {
		return noted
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

func (h branchHistory) of(top string) worktreeBranches {
	known, isKnown := h[top]
	if !isKnown {
		repo := git.Repo{Dir: top}
		known = worktreeBranches{repo.Branch(), repo.Switches()}
		h[top] = known
	}
	return known
}
