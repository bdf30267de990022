// Package translated is what PowerShell's and cmd's text is read into: a shell's syntax tree, so that one walker
// follows variables, pipes and redirects for all three languages. A cmdlet or a built-in command stands there as the
// program that does the same to files. What the tree has no syntax for is noted beside it, in the [Script].
package translated

import (
	"maps"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
)

// Script is what some text runs.
type Script struct {
	Statements []*syntax.Stmt
	Notes
	// Unread are the parts of the text that the tree doesn't stand for in full.
	Unread []string
}

// Notes tell the walker how some nodes differ from a shell's.
type Notes struct {
	Calls map[*syntax.CallExpr]Call
	Forms map[*syntax.Word]Form
	// KeepsFailure has the pipes that fail if their left side does.
	KeepsFailure map[*syntax.BinaryCmd]bool
}

// NewNotes returns notes to fill.
func NewNotes() Notes {
	return Notes{map[*syntax.CallExpr]Call{}, map[*syntax.Word]Form{}, map[*syntax.BinaryCmd]bool{}}
}

// Add takes in the notes of another script.
func (n *Notes) Add(other Notes) {
	if n.Calls == nil {
		*n = NewNotes()
	}
	maps.Copy(n.Calls, other.Calls)
	maps.Copy(n.Forms, other.Forms)
	maps.Copy(n.KeepsFailure, other.KeepsFailure)
}

// Call says what a command of the tree stands for.
type Call struct {
	// Written is the text of a cmdlet or a built-in command.
	Written string
	// IsProgram marks a program that the text names. A backslash in its arguments may part folders.
	IsProgram bool
	// IsHelper marks a command that only computes or passes on a value, and has no counterpart in the text.
	IsHelper bool
}

// Form is how a word's value becomes arguments. A word without one is expanded as a shell does.
type Form uint8

// The forms. Each gives one argument for each item of a list.
const (
	// Values changes nothing else.
	Values Form = iota + 1
	// Pattern is a program's bare argument, in which a tilde counts. In an Argument, wildcards do too.
	Pattern
	Argument
	// Lines also takes each line for an item, as the later forms do. If there is none, it gives one that is unknown.
	Lines
	// LiteralPath takes either slash to part folders, a tilde for the home, and NUL for the null device.
	LiteralPath
	// Path also has wildcards. They ignore case, and match all but .git, which git hides. ForcedPath matches that too.
	Path
	ForcedPath
	// Files is a Path in which a folder stands for its entries.
	Files
)

// BareForm returns that of a program's arguments without quotes. Windows leaves wildcards to the program, and most
// expand them as a shell does.
func BareForm(row *program.Program) Form {
	switch {
	case row.Language == program.Cmd:
		return Values
	case row.Is(program.MatchesWildcards):
		return Pattern
	}
	return Argument
}

// Separator stands between the items of a list. It is a Unicode noncharacter, and so in no text.
const Separator = "\uFDD8"

// The variables that the walker sets. Home can't be changed, and ScriptDir is empty outside a script's file.
const (
	Home      = "translated_home"
	ScriptDir = "translated_script_dir"
)
