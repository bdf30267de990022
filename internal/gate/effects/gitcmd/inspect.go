package gitcmd

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
)

// Effect is what a call may do to a repository.
type Effect int

// The effects. Unresolved is for a subcommand that git doesn't ship, and for a call whose mode depends on words that
// can't be known.
const (
	Inspects Effect = iota
	Writes
	Unresolved
)

// Effect returns what the call may do.
func (c *Call) Effect() Effect {
	onlyLooks := c.is(inspects) || program.Lists(c.row.looks, string(c.verb())) || (c.row.looks == "" && c.DryRun())
	if c.row.inspectsIf != nil {
		onlyLooks = c.row.inspectsIf(c)
	}

	switch {
	case c.Parsed.Has("extcmd"):
		return Unresolved
	case onlyLooks:
		return Inspects
	case c.is(external), !c.verb().Known():
		return Unresolved
	}
	return Writes
}

// DryRun reports whether the call only says what it would do.
func (c *Call) DryRun() bool {
	return c.Parsed.Has("dry-run") && strings.Contains(string(c.row.options), "dry-run")
}

// harmlessSettings are those that a line can give git without making it run a program or write a file.
var harmlessSettings = []shell.Word{
	"advice.*", "color.*", "core.abbrev", "core.quotepath", "diff.algorithm", "diff.noprefix", "diff.renames", "log.date",
	"log.decorate", "safe.directory", "status.*", "user.*",
}

// IsOpaque reports whether the call may change other files than those of [Call.Outputs].
func (c *Call) IsOpaque() bool {
	if c.Effect() != Inspects || c.is(makesFiles) || c.global.Has("exec-path") || c.Parsed.HasAny(c.row.opaque) {
		return true
	}

	for key, value := range c.inlineConfig() {
		isPlainPager := key == "core.pager" && (value == "cat" || value == "")
		isListed := func(setting shell.Word) bool { return setting.Matches(shell.Word(key)) }
		if !isPlainPager && !slices.ContainsFunc(harmlessSettings, isListed) {
			return true
		}
	}
	return false
}

// Outputs returns the files that a call which inspects is told to write its output to.
func (c *Call) Outputs() []shell.Word {
	if c.Effect() != Inspects {
		return nil
	}
	if c.is(makesFiles) && c.hasVerb("create") {
		return []shell.Word{operand(c.Parsed.Operands, 1)}
	}
	return (c.Options() + " output=").Parse(c.Rest).Values("output")
}

// The rest of this file says when a subcommand that can write is used to look.

func (c *Call) checksPatch() bool {
	return c.Parsed.Has("check", "stat", "numstat", "summary") && !c.Parsed.Has("apply")
}

func (c *Call) filtersRefs() bool {
	return c.Parsed.Has("list", "contains", "no-contains", "merged", "no-merged", "points-at")
}

func (c *Call) listsBranches() bool {
	edits := c.Parsed.Has("delete", "D", "move", "M", "copy", "C", "set-upstream-to", "unset-upstream", "edit-description")
	return !edits && (c.verb() == "" || c.filtersRefs())
}

func (c *Call) listsTags() bool {
	return !c.Parsed.Has("delete") && (c.verb() == "" || c.filtersRefs() || c.Parsed.Has("n", "verify"))
}

func (c *Call) listsReplacements() bool {
	return (c.verb() == "" && !c.Parsed.Has("convert-graft-file")) || c.Parsed.Has("l", "list")
}

func (c *Call) readsReflog() bool {
	return c.verb().Known() && (!c.hasVerb("expire", "delete", "drop", "write") || c.DryRun())
}

func (c *Call) readsNotes() bool {
	return c.hasVerb("", "list", "show", "get-ref") || (c.hasVerb("prune") && c.Parsed.Has("n"))
}

func (c *Call) readsConfig() bool {
	switch args := c.Parsed; {
	case args.Has("add", "replace-all", "unset", "unset-all", "rename-section", "remove-section", "edit"):
		return false
	case args.Has("get", "get-all", "get-regexp", "get-urlmatch", "get-color", "get-colorbool", "list"):
		return true
	}
	return c.hasVerb("get", "list") || (len(c.Parsed.Operands) == 1 && strings.Contains(string(c.verb()), "."))
}

func (c *Call) prunesDryly() bool    { return c.hasVerb("prune") && c.DryRun() }
func (c *Call) listsWorktrees() bool { return c.hasVerb("list") || c.prunesDryly() }
func (c *Call) readsRemotes() bool   { return c.hasVerb("", "show", "get-url") || c.prunesDryly() }

func (c *Call) listsStashes() bool { return c.hasVerb("list", "show") && c.Rest[0] == c.verb() }

func (c *Call) readsSymbolicRef() bool  { return len(c.Parsed.Operands) == 1 && !c.Parsed.Has("delete") }
func (c *Call) printsTrailers() bool    { return !c.Parsed.Has("in-place") }
func (c *Call) savesNoObject() bool     { return !c.Parsed.Has("w", "lost-found") }
func (c *Call) showsCurrentPatch() bool { return c.Parsed.Has("show-current-patch") }

// readsSubmodules takes in foreach, since what that runs is in the line as commands of their own.
func (c *Call) readsSubmodules() bool { return c.hasVerb("", "status", "summary", "foreach") }
