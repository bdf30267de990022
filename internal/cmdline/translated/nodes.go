package translated

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file builds the nodes of a syntax tree.

// Word returns a word of some parts.
func Word(parts ...syntax.WordPart) *syntax.Word {
	if len(parts) == 0 {
		parts = []syntax.WordPart{Text("")}
	}
	return &syntax.Word{Parts: parts}
}

// Text returns text that stands for itself.
func Text(text string) syntax.WordPart { return &syntax.SglQuoted{Value: text} }

// Variable returns the value of a variable.
func Variable(name string) syntax.WordPart { return expansion(name, nil) }

func expansion(name string, operator *syntax.Expansion) syntax.WordPart {
	param := &syntax.ParamExp{Param: &syntax.Lit{Value: name}, Exp: operator}
	return &syntax.DblQuoted{Parts: []syntax.WordPart{param}}
}

// Unknown returns a value that only running the line would tell, and that isn't taken to be empty.
func Unknown() syntax.WordPart {
	return expansion("translated_value", &syntax.Expansion{Op: syntax.ErrorUnsetOrNull})
}

// Environment returns the value of an environment variable, given its name in upper case. Those that name one of
// Windows' standard folders have a value on every system.
func Environment(name string) syntax.WordPart {
	orElse := func(parts ...syntax.WordPart) syntax.WordPart {
		return expansion(name, &syntax.Expansion{Op: syntax.DefaultUnsetOrNull, Word: Word(parts...)})
	}

	switch name {
	case "USERPROFILE":
		return orElse(Variable(Home))
	case "HOMEDRIVE":
		return Text("")
	case "HOMEPATH":
		return Variable(Home)
	case "APPDATA":
		return orElse(Variable(Home), Text("/AppData/Roaming"))
	case "LOCALAPPDATA":
		return orElse(Variable(Home), Text("/AppData/Local"))
	case "TEMP", "TMP":
		return orElse(Environment("TMPDIR"))
	case "TMPDIR":
		return orElse(Text("/tmp"))
	}
	return Variable(name)
}

// OutputOf returns what some statements print.
func OutputOf(statements ...*syntax.Stmt) syntax.WordPart {
	return &syntax.DblQuoted{Parts: []syntax.WordPart{&syntax.CmdSubst{Stmts: statements}}}
}

// Fixed returns words that are separated by spaces.
func Fixed(text string) []*syntax.Word {
	var words []*syntax.Word
	for field := range strings.FieldsSeq(text) {
		words = append(words, Word(&syntax.Lit{Value: field}))
	}
	return words
}

// Run returns a command that starts with some fixed words.
func Run(start string, args ...*syntax.Word) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.CallExpr{Args: append(Fixed(start), args...)}}
}

// Print returns a command that prints each word on a line. Unlike echo, it finds no escape in src\new.
func Print(words ...*syntax.Word) *syntax.Stmt {
	return Run("printf", append([]*syntax.Word{Word(Text(`%s\n`))}, words...)...)
}

// Block returns statements as one.
func Block(statements ...*syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.Block{Stmts: statements}}
}

// Subshell returns statements that leave the variables and the folder as they were.
func Subshell(statements ...*syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.Subshell{Stmts: statements}}
}

// Unproven returns statements as one whose success says nothing of theirs.
func Unproven(statements ...*syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.Block{Stmts: statements}, Negated: true}
}

// If returns a choice between two lists of statements.
func If(condition *syntax.Stmt, then, otherwise []*syntax.Stmt) *syntax.Stmt {
	clause := &syntax.IfClause{Cond: []*syntax.Stmt{condition}, Then: then, Else: &syntax.IfClause{Then: otherwise}}
	return &syntax.Stmt{Cmd: clause}
}

// ForEach returns a loop that gives a variable each value of some words.
func ForEach(name string, items []*syntax.Word, body ...*syntax.Stmt) *syntax.Stmt {
	// Without a position for "in", the loop would be over the script's arguments.
	loop := &syntax.WordIter{Name: &syntax.Lit{Value: name}, InPos: syntax.NewPos(1, 1, 1), Items: items}
	return &syntax.Stmt{Cmd: &syntax.ForClause{Loop: loop, Do: body}}
}

// Assign returns a statement that sets a variable.
func Assign(name string, value *syntax.Word) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.CallExpr{Assigns: []*syntax.Assign{{Name: &syntax.Lit{Value: name}, Value: value}}}}
}

// Export is [Assign] for an environment variable.
func Export(name string, value *syntax.Word) *syntax.Stmt {
	assigns := []*syntax.Assign{{Name: &syntax.Lit{Value: name}, Value: value}}
	return &syntax.Stmt{Cmd: &syntax.DeclClause{Variant: &syntax.Lit{Value: "export"}, Args: assigns}}
}

// Join returns two statements with an operator between them, or the second if the first is nil.
func Join(first *syntax.Stmt, operator syntax.BinCmdOperator, second *syntax.Stmt) *syntax.Stmt {
	if first == nil {
		return second
	}
	return &syntax.Stmt{Cmd: &syntax.BinaryCmd{Op: operator, X: first, Y: second}}
}

// As gives a word a form, and returns it.
func (n Notes) As(form Form, word *syntax.Word) *syntax.Word {
	n.Forms[word] = form
	return word
}

// Note says what the last command of a statement stands for, and returns the statement.
func (n Notes) Note(statement *syntax.Stmt, call Call) *syntax.Stmt {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		n.Note(command.Y, call)
	case *syntax.CallExpr:
		n.Calls[command] = call
	}
	return statement
}

// Helper marks a statement's command with [Call.IsHelper], and returns the statement.
func (n Notes) Helper(statement *syntax.Stmt) *syntax.Stmt {
	return n.Note(statement, Call{IsHelper: true})
}

// Rename returns a command that gives a file another name in its own folder.
func (n Notes) Rename(old *syntax.Word, name []syntax.WordPart) *syntax.Stmt {
	folder := OutputOf(n.Helper(Run("dirname", old)))
	return Run("mv", old, n.As(LiteralPath, Word(append([]syntax.WordPart{folder, Text("/")}, name...)...)))
}
