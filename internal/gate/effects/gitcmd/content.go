package gitcmd

import (
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
)

// KeepsContent reports whether the call leaves the work tree's files alone, and points no branch, tag or push at
// another commit than HEAD.
func (c *Call) KeepsContent() bool {
	return c.Effect() == Inspects || (c.row.keepsContentIf != nil && c.row.keepsContentIf(c))
}

func (c *Call) keepsPushTargets() bool {
	key, _, _ := c.setsConfig()
	isSet := func(setting shell.Word) bool { return setting.Matches(shell.Word(key)) }
	return !isSet("push.default") && !isSet("remote.*.push") && !isSet("remote.*.mirror")
}

func (c *Call) fetchesNoRef() bool {
	return !slices.ContainsFunc(c.Parsed.Operands, shell.Word("*:*").Matches)
}

// namesOnlyHead reports whether a branch or a tag is deleted, or is made at HEAD.
func (c *Call) namesOnlyHead() bool {
	args := c.Parsed
	return args.Has("delete", "D") || (len(args.Operands) <= 1 && !args.Has("force", "move", "M", "copy", "C"))
}

func (c *Call) branchesOffHead() bool {
	args := c.Parsed
	return args.Has("b", "create") && len(args.Operands) == 0 && !args.Has("force", "discard-changes")
}

// MovesHead reports whether the call takes HEAD and the work tree to another commit together, as a pull does.
func (c *Call) MovesHead() bool {
	takesFiles := len(c.paths) > 0 || c.Parsed.Has("patch", "pathspec-from-file")
	leavesHead := c.Parsed.Has("squash", "no-commit", "n") || slices.Contains(c.Rest, "--no-commit")
	return c.is(movesHead) && !takesFiles && !leavesHead
}

// Announced is what a git command plainly says that it gives up.
type Announced struct {
	// Commits says that it rewrites or undoes some of the branch that it works on.
	Commits bool `json:"commits,omitempty"`
	// Conflicts says that it gives up a merge or its like, or takes one side of that.
	Conflicts bool `json:"conflicts,omitempty"`
	// Stashes says that it drops some, and Refs that it deletes branches or tags.
	Stashes bool `json:"stashes,omitempty"`
	Refs    bool `json:"refs,omitempty"`
}

// Announce returns what some calls plainly say that they give up.
func Announce(calls []*Call) Announced {
	var all Announced
	for _, c := range calls {
		var said Announced
		if c.row.announces != nil {
			said = c.row.announces(c)
		}

		all.Commits = all.Commits || said.Commits
		all.Conflicts = all.Conflicts || said.Conflicts || c.Parsed.Has("abort", "skip", "ours", "theirs")
		all.Stashes = all.Stashes || said.Stashes
		all.Refs = all.Refs || said.Refs
	}
	return all
}

func (c *Call) amends() Announced      { return Announced{Commits: c.Parsed.Has("amend")} }
func (c *Call) rebases() Announced     { return Announced{Commits: c.Parsed.Has("rebase")} }
func (*Call) rewrites() Announced      { return Announced{Commits: true} }
func (c *Call) deletesRefs() Announced { return Announced{Refs: c.Parsed.Has("delete", "D", "d")} }

func (c *Call) dropsStashes() Announced {
	return Announced{Stashes: c.AppliesStash() || c.hasVerb("drop", "clear")}
}

func (c *Call) undoes() Announced {
	return Announced{Commits: !c.Parsed.Has("hard", "keep", "merge"), Conflicts: c.Parsed.Has("merge")}
}
