package shell

import (
	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/cmdline/program"
)

// Dialect is what is known of the shell that a line is for.
type Dialect uint8

// The dialects. For the two that are only likely, the line's own signs come first. A line for Bash is taken for another
// shell's only if it has one of that shell's own commands.
const (
	Sh Dialect = iota
	Bash
	LikelySh
	LikelyPowerShell
	PowerShell
)

// DialectOn returns that of a tool which runs the shell of a system, given as Go names it.
func DialectOn(system string) Dialect {
	if system == "windows" {
		return LikelyPowerShell
	}
	return LikelySh
}

// LanguageOf returns the language in which a line is read: [program.Shell], [program.PowerShell] or [program.Cmd].
func (d Dialect) LanguageOf(text string) program.Language {
	switch d {
	case Sh:
		return program.Shell
	case PowerShell:
		return program.PowerShell
	default:
	}

	found := signsIn(text)
	if d == Bash {
		found.powerShell = found.cmdlet
	}
	switch {
	case found.cmd && !found.notCmd && !found.sh && !found.shHabit && !found.powerShell:
		return program.Cmd
	case found.powerShell, found.windowsPath && d != Bash:
	case found.sh || found.shHabit || d != LikelyPowerShell:
		return program.Shell
	}

	// What only one of the two can parse is that one's.
	suitsPowerShell := powershell.Parse(text).Fault == ""
	prefersSh := found.sh && d != LikelyPowerShell
	if !prefersSh && (suitsPowerShell || (found.cmdlet && !found.sh)) {
		return program.PowerShell
	}
	if _, err := Parse(text); err == nil || (found.sh && !suitsPowerShell) {
		return program.Shell
	}
	return program.PowerShell
}
