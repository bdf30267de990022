package gitcmd

import (
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// bringsIn reports whether a stash, a move or a reset comes before a command in its line.
func (j *judge) bringsIn(command *shell.Command) bool {
	before := j.line.Commands[:slices.Index(j.line.Commands, command)]
	return slices.ContainsFunc(before, func(other *shell.Command) bool {
		run := j.line.Call(other)
		if run == nil {
			return other.Row().Moves()
		}
		return run.AppliesStash() || run.row.files == Moves || (run.Subcommand == "reset" && run.movesToCommit())
	})
}

// movesToCommit reports whether a reset may name another commit than HEAD, and not only files to unstage.
func (c *Call) movesToCommit() bool {
	first := c.verb()
	isFile := c.Parsed.Dashes == 0 || disk.Exists(first.In(c.WorkDir()))
	return first != "" && first != "HEAD" && !isFile
}

// AppliesStash reports whether the call puts a stash's changes into the work tree.
func (c *Call) AppliesStash() bool {
	return c.Subcommand == "stash" && c.Parsed.Dashes != 0 && c.hasVerb("pop", "apply", "branch")
}

// SavedBefore reports which files under an absolute path an earlier stash or commit in the line has saved. For the rm
// in `git stash && rm -rf src`, tracked is true and untracked is false.
func (l *Line) SavedBefore(command *shell.Command, path shell.Word) (tracked, untracked bool) {
	return savedBy(l.CallsBefore(command), command, command.Dir, []shell.Word{path})
}

// savedBy is [Line.SavedBefore] for the paths of a command that works in dir.
func savedBy(earlier []*Call, command *shell.Command, dir shell.Word, paths []shell.Word) (tracked, untracked bool) {
	covers := func(named []shell.Word) bool {
		for _, path := range paths {
			holdsPath := func(folder shell.Word) bool {
				return fspath.Of(folder.In(dir)).Holds(fspath.Of(path.In(dir)))
			}
			if !slices.ContainsFunc(named, holdsPath) {
				return false
			}
		}
		return true
	}

	var added *Call
	for _, call := range earlier {
		switch args := call.Parsed; {
		case call.Effect() == Inspects:
		case call.Subcommand == "stash" && !call.hasVerb("", "push") && args.Dashes != 0:
			tracked, untracked = false, false
		case !command.Follows(call.Command) || call.WorkDir() != dir || args.Has("patch", "staged", "keep-index"):
		case call.Subcommand == "stash":
			named := slices.DeleteFunc(slices.Clone(args.Operands), func(word shell.Word) bool { return word == "push" })
			tracked = len(named) == 0 || covers(named)
			untracked = args.Has("include-untracked", "all")
		case call.Subcommand == "add" && (covers(args.Operands) || (len(args.Operands) == 0 && args.Has("all", "update"))):
			added = call
		case call.Commits() && len(args.Operands) == 0:
			tracked = added != nil || args.Has("all")
			untracked = added != nil && !added.Parsed.Has("update")
		}
	}
	return tracked, untracked
}

// AppliedStashBefore reports whether the line applies a stash before a command, and has made none itself.
func (l *Line) AppliedStashBefore(position int) bool {
	for _, call := range l.callsBefore(position) {
		if call.Subcommand == "stash" && call.Effect() != Inspects {
			return call.AppliesStash()
		}
	}
	return false
}

// OtherWorktrees returns the folders of the work trees that the call names, besides the one that it is run in.
func (c *Call) OtherWorktrees() []shell.Word {
	dirs := c.global.Values("work-tree")
	if dir, set := c.Env["GIT_WORK_TREE"]; set {
		dirs = append(dirs, dir)
	}
	if c.Subcommand == "worktree" && c.hasVerb("remove", "move") {
		dirs = append(dirs, c.worktreeNamed(operand(c.Parsed.Operands, 1)))
	}
	for i, dir := range dirs {
		dirs[i] = dir.In(c.WorkDir())
	}
	return dirs
}

// TakesInUncommitted reports whether the call puts another commit's changes into the work tree without committing them.
func (c *Call) TakesInUncommitted() bool {
	if c.Subcommand == "merge" || c.Subcommand == "cherry-pick" {
		return c.Parsed.Has("squash", "no-commit", "n")
	}
	return len(c.paths) > 0 && c.source != "" && !isHead(c.source) && !c.KeepsWorktree()
}

// CommitsAndLeaves reports whether the line switches the branch after a commit.
func (l *Line) CommitsAndLeaves() bool {
	first := slices.IndexFunc(l.Calls, (*Call).Commits)
	return first >= 0 && slices.ContainsFunc(l.Calls[first:], (*Call).switches)
}
