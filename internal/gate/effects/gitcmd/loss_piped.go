package gitcmd

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/repo/git"
)

// This file judges calls that only print, by what the line does with their output. Each case is a checkout or a clean
// that another program carries out.

func (j *judge) shownOverFile(c *Call) *Loss {
	isFromHistory := slices.ContainsFunc(c.Parsed.Operands, shell.Word("*:*").Matches)
	if !isFromHistory || c.Replaces == "" {
		return nil
	}
	return j.overwrittenByOutput(c, []shell.Word{c.Replaces})
}

func (j *judge) overwrittenByOutput(c *Call, paths []shell.Word) *Loss {
	if !j.anyChange(c, paths, git.Change.Unstaged) {
		return nil
	}
	return &Loss{Kind: OverwritesThroughOutput, Reach: j.discard(c, paths, git.Change.Unstaged)}
}

func (j *judge) reversedDiff(c *Call) *Loss {
	isReversed := j.anyOther(func(other *shell.Command) bool { return j.reverses(other, c) })
	if !c.showsUncommitted() || !isReversed {
		return nil
	}

	loss := &Loss{Kind: ReversesDiff}
	isRevision := func(word shell.Word) bool { return !isOnDisk(word, c.WorkDir()) }
	if !slices.ContainsFunc(c.Parsed.Operands, isRevision) {
		loss.Reach = j.discard(c, c.Parsed.Operands, j.isTrackedByThen())
	}
	return loss
}

func (j *judge) unpackedArchive(c *Call) *Loss {
	if !j.anyOther(func(other *shell.Command) bool { return other.Reads(c.Command) && c.unpackedInPlace(other) }) {
		return nil
	}

	paths := c.Parsed.Operands[min(1, len(c.Parsed.Operands)):]
	return j.overwrittenByOutput(c, paths)
}

func (j *judge) listedForDeletion(c *Call) *Loss {
	deletesListed := func(other *shell.Command) bool {
		deletes := other.Row().Deletes() || other.Usage().Given(other.Row().Removes)
		return deletes && slices.ContainsFunc(other.Args, shell.Word.ListsFiles)
	}
	if !c.Parsed.Has("others", "modified") || !j.anyOther(deletesListed) {
		return nil
	}

	loss := &Loss{Kind: ListsForDeletion}
	// Otherwise it lists ignored files too.
	if !c.Parsed.Has("others") || (c.Parsed.Has("exclude-standard") && !c.Parsed.Has("ignored", "i")) {
		isListed := func(change git.Change) bool {
			return change.Untracked() == c.Parsed.Has("others") || c.Parsed.Has("modified")
		}
		loss.Reach = j.discard(c, c.Parsed.Operands, isListed)
	}
	return loss
}

func (j *judge) anyOther(matches func(*shell.Command) bool) bool {
	return slices.ContainsFunc(j.line.Commands, matches)
}

// showsUncommitted reports whether a diff names no range of commits.
func (c *Call) showsUncommitted() bool {
	return !slices.ContainsFunc(c.Parsed.Operands, func(word shell.Word) bool {
		return (strings.Contains(string(word), "..") && !strings.Contains(string(word), "../")) ||
			strings.ContainsAny(string(word), "^~")
	})
}

// reverses reports whether a command applies a diff's output backwards to the work tree.
func (j *judge) reverses(command *shell.Command, diff *Call) bool {
	if !command.Reads(diff.Command) {
		return false
	}
	if usage := command.Usage(); usage.Row.Reader == program.Patch {
		goesElsewhere := usage.DoesNothing() || usage.Given(usage.Row.Chdir+" "+usage.Row.Writes)
		return usage.Has("reverse") != diff.Parsed.Has("R") && !goesElsewhere
	}

	apply := j.line.Call(command)
	return apply != nil && apply.row.files == AppliesPatch && !apply.KeepsWorktree() &&
		apply.Parsed.Has("reverse") != diff.Parsed.Has("R")
}

// unpackedInPlace reports whether a command unpacks the call's archive where the call works.
func (c *Call) unpackedInPlace(command *shell.Command) bool {
	if command.Row().Reader != program.Tar || c.Parsed.Has("prefix", "remote") {
		return false
	}
	args := command.Usage()
	into, _ := args.Value("directory")
	return args.Has("extract") && !args.Has("to-stdout", "keep-old-files") &&
		(into == "" || into == ".") && command.Dir == c.WorkDir()
}
