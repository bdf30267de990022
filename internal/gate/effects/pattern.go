package effects

import (
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

// Patterns parses command patterns, which the manifest has checked.
func Patterns(texts ...manifest.CommandPattern) []shell.Pattern {
	var parsed []shell.Pattern
	for _, text := range texts {
		if pattern, err := shell.ParsePattern(string(text)); err == nil {
			parsed = append(parsed, pattern)
		}
	}
	return parsed
}

// Matches reports whether a command fits a pattern, itself or as the script of an interpreter.
func Matches(pattern shell.Pattern, command *shell.Command) bool {
	if pattern[0] == "git" {
		run, ok := gitcmd.Parse(command)
		return ok && run.Matches(pattern)
	}
	if pattern.Matches(command) {
		return true
	}
	script := command.Script()
	return script != nil && pattern.Matches(script)
}

// Excuses reports whether an allowed pattern lifts a denied one's match of a command. It excuses only the options that
// it names: where the denied pattern is about options, none of those may be left, and where only the allowed one is,
// no other may be given.
func (e *Effects) Excuses(allowed, denied shell.Pattern, command *shell.Command) bool {
	if !Matches(allowed, command) {
		return false
	}
	rest, hasOtherOptions := allowed.Without(command)
	stillDenied := Matches(denied, rest)
	if run, isGit := gitcmd.Parse(command); isGit {
		if loss := e.Loss(command); loss != nil && !loss.ExcusedBy(allowed) {
			return false
		}
		run, hasOtherOptions = run.Without(allowed)
		stillDenied = run.Matches(denied)
	}
	if denied.HasOptions() {
		return !stillDenied
	}
	return !allowed.HasOptions() || !hasOtherOptions
}
