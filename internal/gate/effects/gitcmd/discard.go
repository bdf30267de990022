package gitcmd

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
)

// Discard is the changes that a call would drop in the files and the folders that it names.
type Discard struct {
	// Top is that of the work tree, with links resolved.
	Top     string
	Changes []git.Change
}

// discard returns nil unless each path names a file or a folder below the top, and the line brings no other changes
// there first.
func (j *Judge) discard(c *Call, paths []shell.Word, changes []git.Change, atRisk func(git.Change) bool) *Discard {
	repo, _ := c.Repo()
	top, inGit := git.TopLevel(disk.Resolve(repo.Dir))
	isNoName := func(path shell.Word) bool {
		written := path.In(c.WorkDir())
		isPattern := strings.ContainsAny(string(path), "*?[") && !disk.Exists(string(written))
		isMagic := strings.HasPrefix(string(path), ":")
		isAll := filepath.Clean(string(path)) == "." || disk.Holds(disk.Resolve(string(written)), top)
		return isPattern || isMagic || isAll || j.Line.Matched[path.In(c.Dir)]
	}
	if !inGit || len(repo.Env) > 0 || len(paths) == 0 || slices.ContainsFunc(paths, isNoName) || j.bringsIn(c.Command) {
		return nil
	}
	return &Discard{top, slices.DeleteFunc(slices.Clone(changes), func(change git.Change) bool { return !atRisk(change) })}
}

// bringsIn reports whether a stash, a move or a reset comes before a command in its line.
func (j *Judge) bringsIn(command *shell.Command) bool {
	before := j.Line.Commands[:slices.Index(j.Line.Commands, command)]
	return slices.ContainsFunc(before, func(other *shell.Command) bool {
		run, isGit := Parse(other)
		if !isGit {
			return other.Tool() == "mv"
		}
		return run.AppliesStash() || run.Subcommand == "mv" || (run.Subcommand == "reset" && run.movesToCommit())
	})
}

// movesToCommit reports whether a reset may name another commit than HEAD, and not only files to unstage.
func (c *Call) movesToCommit() bool {
	first := c.verb()
	isFile := c.Parsed.Dashes == 0 || disk.Exists(string(first.In(c.WorkDir())))
	return first != "" && first != "HEAD" && !isFile
}

// AppliesStash reports whether the call puts a stash's changes into the work tree.
func (c *Call) AppliesStash() bool {
	verb := c.verb()
	return c.Subcommand == "stash" && c.Parsed.Dashes != 0 && (verb == "pop" || verb == "apply" || verb == "branch")
}

// SetAside reports whether a command runs only after its line has stashed or committed the tracked changes under an
// absolute path, and the untracked files too.
func SetAside(line *shell.Line, command *shell.Command, path string) (tracked, untracked bool) {
	before := &shell.Line{Commands: line.Commands[:slices.Index(line.Commands, command)]}
	judge := Judge{Line: line, earlier: Calls(nil, before)}
	return judge.setAside(&Call{Command: command}, []shell.Word{shell.Word(path)})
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
	var said Announced
	for _, c := range calls {
		args := c.Parsed
		endsMerge := args.Has("abort", "skip") || (c.Subcommand == "reset" && args.Has("merge"))
		said.Conflicts = said.Conflicts || endsMerge || args.Has("ours", "theirs")
		switch c.Subcommand {
		case "commit":
			said.Commits = said.Commits || args.Has("amend")
		case "rebase", "history":
			said.Commits = true
		case "pull":
			said.Commits = said.Commits || args.Has("rebase")
		case "reset":
			said.Commits = said.Commits || !args.Has("hard", "keep", "merge")
		case "stash":
			said.Stashes = said.Stashes || c.AppliesStash() || c.verb() == "drop" || c.verb() == "clear"
		case "branch", "tag", "update-ref":
			said.Refs = said.Refs || args.Has("delete", "D", "d")
		}
	}
	return said
}

// OtherWorktrees returns the folders of the work trees that the call names, besides the one that it is run in.
func (c *Call) OtherWorktrees() []shell.Word {
	dirs := c.global.Values("work-tree")
	if dir, set := c.Env["GIT_WORK_TREE"]; set {
		dirs = append(dirs, dir)
	}
	if c.Subcommand == "worktree" && (c.verb() == "remove" || c.verb() == "move") {
		dirs = append(dirs, c.worktreeNamed(operand(c.Parsed.Operands, 1)))
	}
	for i, dir := range dirs {
		dirs[i] = dir.In(c.WorkDir())
	}
	return dirs
}
