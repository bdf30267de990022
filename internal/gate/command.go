package gate

import (
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

type commandGate struct {
	beforeTool
	*manifest.CommandGate
}

func (g commandGate) judge(c *call) (*objection, error) {
	line, err := c.shellLine()
	for _, pattern := range patterns(g.Commands) {
		for _, command := range line.Commands {
			if !matches(pattern, command) || slices.ContainsFunc(patterns(g.Allow), func(allowed shell.Pattern) bool { return c.excuses(allowed, pattern, command) }) {
				continue
			}
			found := &objection{
				about:   command,
				what:    fmt.Sprintf("%s matches %s, which agents may not run on their own.", quoted(command.String()), quoted(pattern.String())),
				instead: "Go on without it, or ask the user to run it.",
			}
			if g.Mode != manifest.Block {
				found.instead = ""
			}
			if len(g.Branches) == 0 {
				return found, nil
			}
			if branch, ok := onBranch(g.Branches, gitcmd.Branches(line, command)); ok {
				found.what = fmt.Sprintf("%s is for branch %s, where agents may not run it on their own.", quoted(command.String()), quoted(branch.String()))
				if found.instead = "Use another branch, or ask the user to run it."; !branch.Known() {
					found.what = fmt.Sprintf("%s may be for a guarded branch, which can't be told beforehand.", quoted(command.String()))
					found.instead = "Write the branch and the folder out in plain words."
				}
				return found, nil
			}
		}
		if err == nil && line.UnreadMentions(string(pattern[0])) {
			err = fmt.Errorf("the line runs %s in a way that can't be read beforehand", pattern[0])
		}
	}
	return nil, err
}

// patterns parses what the manifest has checked.
func patterns(texts []manifest.CommandPattern) []shell.Pattern {
	var parsed []shell.Pattern
	for _, text := range texts {
		if pattern, err := shell.ParsePattern(string(text)); err == nil {
			parsed = append(parsed, pattern)
		}
	}
	return parsed
}

// matches reports whether a command fits a pattern, itself or as the script of an interpreter.
func matches(pattern shell.Pattern, command *shell.Command) bool {
	if pattern[0] == "git" {
		run, ok := gitcmd.Parse(command)
		return ok && run.Matches(pattern)
	}
	script := command.Script()
	return pattern.Matches(command) || script != nil && pattern.Matches(script)
}

// excuses reports whether an exception lifts a pattern's match. It excuses only
// the options that it names: where the pattern is about options, none of those may
// be left, and where only the exception is, no other may be given.
func (c *call) excuses(allowed, denied shell.Pattern, command *shell.Command) bool {
	if !matches(allowed, command) {
		return false
	}
	rest, others := allowed.Without(command)
	stillDenied := matches(denied, rest)
	if run, ok := gitcmd.Parse(command); ok {
		if loss := c.loss(run); loss != nil && !loss.ExcusedBy(allowed) {
			return false
		}
		run, others = run.Without(allowed)
		stillDenied = run.Matches(denied)
	}
	if denied.HasOptions() {
		return !stillDenied
	}
	return !allowed.HasOptions() || !others
}

// onBranch returns a branch that one of the patterns matches, or may match.
func onBranch(patterns []manifest.Branch, branches []shell.Word) (shell.Word, bool) {
	for _, branch := range branches {
		if branch != "" && slices.ContainsFunc(patterns, func(pattern manifest.Branch) bool { return branch.MayMatch(shell.Word(pattern)) }) {
			return branch, true
		}
	}
	return "", false
}
