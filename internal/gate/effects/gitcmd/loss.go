package gitcmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
)

// Loss is work that a call would destroy.
type Loss struct {
	// What completes the sentence "the command ...".
	What string
	// Instead is a safer way, as a sentence.
	Instead string
	// Discard is set if all that the call does is to discard the changes in paths that it names.
	Discard *Discard

	// options, verb and targets are the words that do the harm. An exception has
	// to name them.
	options []string
	verb    shell.Word
	targets []shell.Word
}

// Judge finds the losses of one line's calls. It is given them in order, since
// an earlier call changes what a later one would destroy.
type Judge struct {
	Line *shell.Line

	earlier []*Call
	// gone holds the refs that earlier calls delete or move.
	gone []string
}

// Loss returns what the call would destroy, or nil.
//
// A command whose purpose is to discard, such as reset --hard, is a loss
// whatever the repository holds. One that discards only in passing, such as
// branch -D or rm -f, is a loss unless the repository shows that it isn't.
func (j *Judge) Loss(c *Call) *Loss {
	defer func() { j.earlier = append(j.earlier, c) }()
	if c.Effect() == Inspects {
		return j.throughOutput(c)
	}
	switch c.Subcommand {
	case "reset":
		return j.reset(c)
	case "checkout":
		return j.checkout(c)
	case "switch":
		return j.switchBranch(c)
	case "restore":
		return j.restore(c)
	case "rm", "mv":
		return j.forcedFiles(c)
	case "clean":
		return j.clean(c)
	case "branch":
		return j.branch(c)
	case "tag":
		return j.tag(c)
	case "update-ref":
		return j.updateRef(c, c.Parsed.Operands, c.Parsed.Has("d"))
	case "refs":
		if verb := c.verb(); verb == "delete" || verb == "update" {
			return withVerb(verb, j.updateRef(c, c.Parsed.Operands[1:], verb == "delete"))
		}
	case "history":
		return j.history(c)
	case "push", "send-pack":
		return j.push(c)
	case "fetch", "pull":
		return j.fetch(c)
	case "rebase":
		return j.rebase(c)
	case "stash":
		return j.stash(c)
	case "worktree":
		return j.worktree(c)
	}
	return c.plainLoss()
}

// withVerb notes the second subcommand in a loss, which may be nil.
func withVerb(verb shell.Word, loss *Loss) *Loss {
	if loss != nil {
		loss.verb = verb
	}
	return loss
}

// The advice names paths, since a stash of everything may take along harness's own files, which self-protect refuses.
const (
	stashFirst = "Run `git stash push -- PATH` to set changes aside where they can be recovered."
	askTheUser = "If that is really meant, ask the user to run it."
)

// plainLoss covers the subcommands whose words alone decide.
func (c *Call) plainLoss() *Loss {
	args, verb := c.Parsed, c.verb()
	switch sub := c.Subcommand; {
	case sub == "sparse-checkout" && verb == "clean" && args.Has("force"):
		return &Loss{
			What:    "deletes the untracked files in folders outside the sparse checkout, which git can't bring back",
			Instead: "List them with `git sparse-checkout clean --dry-run`, and remove the ones you made by name.",
			options: []string{"force"},
			verb:    verb,
		}
	case sub == "read-tree" && args.Has("reset") && args.Has("u"),
		sub == "checkout-index" && args.Has("force") && !args.Has("prefix", "temp"):
		return &Loss{What: "overwrites uncommitted changes", Instead: stashFirst, options: c.present("reset", "force")}
	case sub == "submodule" && (verb == "deinit" || verb == "update") && args.Has("force"):
		return &Loss{
			What:    "discards uncommitted changes in submodules",
			Instead: "Run it without --force.",
			options: []string{"force"},
		}
	case sub == "reflog" && verb.Known():
		return &Loss{
			What:    "erases the record that stashes and lost commits are recovered from",
			Instead: "Leave it to `git gc`, which keeps recent entries.",
			verb:    verb,
		}
	case sub == "prune", sub == "gc" && c.prunesRecent():
		return &Loss{
			What:    "deletes unreachable commits for good",
			Instead: "Run plain `git gc`, which keeps recent ones.",
			options: c.present("prune"),
		}
	case sub == "filter-branch", sub == "filter-repo" && !args.Has("analyze"):
		return &Loss{What: "rewrites the whole history", Instead: "Make the change in a new commit. " + askTheUser}
	}
	return nil
}

// prunesRecent reports whether gc is told to keep less than a day.
func (c *Call) prunesRecent() bool {
	given, _ := c.Parsed.Value("prune")
	expiry := string(cmp.Or(given, c.inlineConfig()["gc.pruneexpire"]))
	return expiry == "all" || strings.HasPrefix(expiry, "0") ||
		slices.ContainsFunc([]string{"now", "sec", "min", "hour"}, func(unit string) bool {
			return strings.Contains(expiry, unit)
		})
}

// present returns those of the options that the call has.
func (c *Call) present(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !c.Parsed.Has(name) })
}

func (j *Judge) stash(c *Call) *Loss {
	verb := c.verb()
	if verb != "drop" && verb != "clear" {
		return nil
	}
	// Dropping what was just applied is what pop does.
	if last := len(j.earlier) - 1; verb == "drop" && last >= 0 {
		applied := j.earlier[last]
		if applied.Subcommand == "stash" && applied.verb() == "apply" &&
			slices.Equal(applied.Parsed.Operands[1:], c.Parsed.Operands[1:]) && c.Follows(applied.Command) {
			return nil
		}
	}
	return &Loss{
		What:    "deletes stashed work",
		Instead: "Leave the stash, or use `git stash pop`, which drops an entry only after applying it.",
		verb:    verb,
		targets: c.Parsed.Operands[1:],
	}
}
