package gitcmd

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
)

// Effect is what a call may do to a repository.
type Effect int

// The effects. Unresolved is for a subcommand that git doesn't ship, and for a
// call whose mode depends on words that can't be known.
const (
	Inspects Effect = iota
	Writes
	Unresolved
)

// Effect returns what the call may do.
func (c *Call) Effect() Effect {
	switch {
	case c.Subcommand == "difftool" && c.Parsed.Has("extcmd"):
		return Unresolved
	case listed(inspecting, c.Subcommand), c.inspectingMode():
		return Inspects
	case !isBuiltin(c.Subcommand), !c.verb().Known():
		return Unresolved
	}
	return Writes
}

// DryRun reports whether the call only says what it would do.
func (c *Call) DryRun() bool {
	return c.Parsed.Has("dry-run") && strings.Contains(string(grammar(c.Subcommand)), "dry-run")
}

// inspectingMode reports whether a subcommand that can write is used to look.
func (c *Call) inspectingMode() bool {
	args, verb := c.Parsed, c.verb()
	verbs := func(verbs ...shell.Word) bool { return slices.Contains(verbs, verb) }
	filters := args.Has("list", "contains", "no-contains", "merged", "no-merged", "points-at")
	switch c.Subcommand {
	case "apply":
		return args.Has("check", "stat", "numstat", "summary") && !args.Has("apply")
	case "bisect":
		return verbs("log", "terms", "visualize", "view", "help")
	case "branch":
		return !args.Has("delete", "D", "move", "M", "copy", "C", "set-upstream-to", "unset-upstream", "edit-description") &&
			(verb == "" || filters)
	case "bundle":
		return verbs("verify", "list-heads", "create")
	case "commit-graph", "refs":
		return verbs("verify", "list", "exists")
	case "config":
		return c.readsConfig()
	case "fsck":
		return !args.Has("lost-found")
	case "hash-object":
		return !args.Has("w")
	case "interpret-trailers":
		return !args.Has("in-place")
	case "lfs":
		return verbs("ls-files", "status", "env", "version", "locks")
	case "notes":
		return verbs("", "list", "show", "get-ref") || (verb == "prune" && args.Has("n"))
	case "rebase", "am":
		return args.Has("show-current-patch")
	case "reflog":
		return verb.Known() && (!verbs("expire", "delete", "drop", "write") || c.DryRun())
	case "remote":
		return verbs("", "show", "get-url") || (verb == "prune" && c.DryRun())
	case "replace":
		return (verb == "" && !args.Has("convert-graft-file")) || args.Has("l", "list")
	case "rerere":
		return verbs("status", "diff", "remaining")
	case "sparse-checkout":
		return verbs("list", "check-rules")
	case "stash":
		return verbs("list", "show") && c.Rest[0] == verb
	case "submodule":
		// What foreach runs is in the line as commands of their own.
		return verbs("", "status", "summary", "foreach")
	case "symbolic-ref":
		return len(args.Operands) == 1 && !args.Has("delete")
	case "tag":
		return !args.Has("delete") && (verb == "" || filters || args.Has("n", "verify"))
	case "worktree":
		return verb == "list" || (verb == "prune" && c.DryRun())
	}
	return c.DryRun()
}

func (c *Call) readsConfig() bool {
	args, verb := c.Parsed, c.verb()
	switch {
	case args.Has("add", "replace-all", "unset", "unset-all", "rename-section", "remove-section", "edit"):
		return false
	case args.Has("get", "get-all", "get-regexp", "get-urlmatch", "get-color", "get-colorbool", "list"),
		verb == "get", verb == "list":
		return true
	}
	return len(args.Operands) == 1 && strings.Contains(string(verb), ".")
}
