package gitcmd

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/repo/git"
)

// throughOutput judges a call that only prints, by what the line does with that:
// each case is a checkout or a clean that another program carries out.
func (j *Judge) throughOutput(c *Call) *Loss {
	overwrites := &Loss{What: "overwrites uncommitted changes through its output", Instead: stashFirst}
	switch c.Subcommand {
	case "show", "cat-file":
		fromHistory := slices.ContainsFunc(c.Parsed.Operands, func(object shell.Word) bool {
			return strings.Contains(string(object), ":")
		})
		if fromHistory && c.Replaces != "" && c.anyChange([]shell.Word{c.Replaces}, git.Change.Unstaged) {
			return overwrites
		}
	case "diff":
		if c.showsUncommitted() && j.anyOther(func(other *shell.Command) bool { return j.reverses(other, c) }) {
			return &Loss{What: "is used to take back uncommitted changes, and no copy is kept", Instead: stashFirst}
		}
	case "archive":
		paths := c.Parsed.Operands[min(1, len(c.Parsed.Operands)):]
		if j.anyOther(func(other *shell.Command) bool { return other.Reads(c.Command) && c.unpackedInPlace(other) }) &&
			c.anyChange(paths, git.Change.Unstaged) {
			return overwrites
		}
	case "ls-files":
		if c.Parsed.Has("others", "modified") && j.anyOther(func(other *shell.Command) bool {
			return other.Program() == "rm" && slices.ContainsFunc(other.Args, shell.Word.ListsFiles)
		}) {
			return &Loss{
				What:    "lists uncommitted files for deletion, and git can't bring them back",
				Instead: "Remove the ones you made by name, or set them aside with `git stash push -u -- PATH`.",
			}
		}
	}
	return nil
}

func (j *Judge) anyOther(matches func(*shell.Command) bool) bool {
	return slices.ContainsFunc(j.Line.Commands, matches)
}

// showsUncommitted reports whether a diff names no range of commits.
func (c *Call) showsUncommitted() bool {
	return !slices.ContainsFunc(c.Parsed.Operands, func(word shell.Word) bool {
		return (strings.Contains(string(word), "..") && !strings.Contains(string(word), "../")) ||
			strings.ContainsAny(string(word), "^~")
	})
}

// reverses reports whether a command applies a diff's output backwards to the work tree.
func (j *Judge) reverses(command *shell.Command, diff *Call) bool {
	if !command.Reads(diff.Command) {
		return false
	}
	if command.Program() == "patch" {
		args := shell.Grammar("R|reverse dry-run C|check p|strip= d|directory= o|output= i|input=").Parse(command.Args[1:])
		return args.Has("reverse") != diff.Parsed.Has("R") && !args.Has("dry-run", "check", "directory", "output")
	}
	apply, ok := Parse(command)
	return ok && apply.Subcommand == "apply" && apply.Effect() != Inspects && !apply.Parsed.Has("cached") &&
		apply.Parsed.Has("reverse") != diff.Parsed.Has("R")
}

// unpackedInPlace reports whether a command unpacks the call's archive where the call works.
func (c *Call) unpackedInPlace(command *shell.Command) bool {
	if command.Program() != "tar" || c.Parsed.Has("prefix", "remote") {
		return false
	}
	args := shell.TarArgs(command.Args[1:])
	into, _ := args.Value("directory")
	return args.Has("extract") && !args.Has("to-stdout", "keep-old-files") &&
		(into == "" || into == ".") && command.Dir == c.WorkDir()
}
