package gitcmd

import (
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
)

// KeepsContent reports whether the call leaves the work tree's files alone, and
// points no branch, tag or push at another commit than HEAD.
func (c *Call) KeepsContent() bool {
	args := c.Parsed
	switch c.Subcommand {
	case "add", "stage", "commit", "push", "remote", "notes", "gc":
		return true
	case "subtree":
		_, pushes := c.subtreePush()
		return pushes
	case "config":
		key, _, _ := c.setsConfig()
		return key != "push.default" && !shell.Word("remote.*.push").Matches(shell.Word(key)) &&
			!shell.Word("remote.*.mirror").Matches(shell.Word(key))
	case "fetch":
		return !slices.ContainsFunc(args.Operands, func(word shell.Word) bool { return shell.Word("*:*").Matches(word) })
	case "tag", "branch":
		return c.Effect() == Inspects || args.Has("delete", "D") ||
			(len(args.Operands) <= 1 && !args.Has("force", "move", "M", "copy", "C"))
	case "checkout", "switch":
		return args.Has("b", "create") && len(args.Operands) == 0 && !args.Has("force", "discard-changes")
	}
	return c.Effect() == Inspects
}

// Staging is what git commands put into a commit, besides what is staged already.
type Staging struct {
	// Commits says that they make one at all.
	Commits bool
	// Added are files from the top of the work tree, and All stands for every tracked one.
	Added []string
	All   bool
}

// Staged works out the last commit that calls make before a later command. It
// returns the call that keeps it from knowing, if there is one.
func Staged(calls []*Call, later *shell.Command) (staging Staging, unclear *Call) {
	var added []string
	var doubt *Call
	for _, c := range calls {
		switch args := c.Parsed; {
		case c.DryRun():
		case c.Subcommand == "add" || c.Subcommand == "stage":
			files, ok := c.adds()
			added = append(added, files...)
			if !ok {
				doubt = c
			}
		case c.Subcommand != "commit":
		case doubt != nil:
			return staging, doubt
		case len(args.Operands) > 0 ||
			args.Has("p", "patch", "interactive", "o", "only", "pathspec-from-file") || !later.Follows(c.Command):
			return staging, c
		default:
			staging = Staging{true, added, staging.All || args.Has("all")}
		}
	}
	return staging, nil
}

// adds returns the files that a plain git add stages.
func (c *Call) adds() ([]string, bool) {
	repo, known := c.Repo()
	if !known || slices.ContainsFunc(c.Rest, func(word shell.Word) bool { return !word.Known() }) ||
		slices.ContainsFunc(c.Parsed.Options, func(o shell.Option) bool {
			return !listed(" all update v verbose ", shell.Word(o.Name))
		}) {
		return nil, false
	}
	if len(c.Parsed.Operands) == 0 && !c.Parsed.Has("all", "update") {
		return nil, true
	}
	changes, err := repo.Status(shell.Strings(c.Parsed.Operands)...)
	var files []string
	for _, change := range changes {
		if !change.Untracked() || !c.Parsed.Has("update") {
			files = append(files, change.Path)
		}
	}
	return files, err == nil
}

// MovesHead reports whether the call takes HEAD and the work tree to another commit together, as a pull does.
func (c *Call) MovesHead() bool {
	args := c.Parsed
	switch c.Subcommand {
	case "pull", "merge", "rebase", "cherry-pick", "revert", "am", "switch":
		return !args.Has("squash", "no-commit", "n") && !slices.Contains(c.Rest, "--no-commit")
	case "checkout":
		_, paths := c.CheckoutPaths(c.Dir)
		return len(paths) == 0 && !args.Has("patch", "pathspec-from-file")
	}
	return false
}
