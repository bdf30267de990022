package powershell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/translated"
)

// This file reads tests of $? and $LASTEXITCODE as the && and || that Windows PowerShell lacks.

// outcome is how the last command has ended if a condition holds. It is 0 for a condition about anything else.
type outcome int8

const (
	success outcome = 1
	failure outcome = -1
)

func outcomeOf(condition word) outcome {
	switch {
	case condition.property != "":
		return 0
	case condition.variable == "?":
		return success
	case condition.variable == "lastexitcode":
		return failure
	case condition.operator == "-not":
		return -outcomeOf(condition.operands[0])
	case condition.operator != "-eq" && condition.operator != "-ne":
		return 0
	}

	status, other := condition.operands[0], condition.operands[1]
	if status.plain {
		status, other = other, status
	}
	result := outcomeOf(status)
	switch {
	case other.variable == "false", other.plain && other.text == "0":
		result = -result
	case other.variable != "true" || status.variable != "?":
		return 0
	}

	if condition.operator == "-ne" {
		return -result
	}
	return result
}

// takeTested removes the statement whose outcome a condition is about from a block, and returns it. $LASTEXITCODE
// outlasts the messages that are printed after a program.
func (p *parser) takeTested(b *block, condition word) *syntax.Stmt {
	isAboutProgram := condition.variable != "?" && !slices.ContainsFunc(condition.operands, func(w word) bool {
		return w.variable == "?"
	})
	at := len(b.statements) - 1
	for isAboutProgram && at > 0 && isMessage(b.statements[at]) {
		at--
	}

	tested := b.statements[at]
	b.statements = slices.Delete(b.statements, at, at+1)
	b.values = nil
	return tested
}

// isMessage reports whether a statement only prints, and runs nothing for that.
func isMessage(statement *syntax.Stmt) bool {
	isPlain := isRunOf(statement, "printf") && len(statement.Redirs) == 0
	if isPlain {
		syntax.Walk(statement, func(node syntax.Node) bool {
			_, runs := node.(*syntax.CmdSubst)
			isPlain = isPlain && !runs
			return isPlain
		})
	}
	return isPlain
}

// byOutcome returns a statement, followed by what runs after its success and what runs after its failure.
func byOutcome(tested *syntax.Stmt, afterSuccess, afterFailure []*syntax.Stmt) []*syntax.Stmt {
	if len(afterFailure) == 0 {
		return []*syntax.Stmt{translated.Join(tested, syntax.AndStmt, translated.Block(afterSuccess...))}
	}

	if len(afterSuccess) == 0 || isRunOf(afterFailure[len(afterFailure)-1], "exit") {
		guarded := translated.Join(tested, syntax.OrStmt, translated.Block(afterFailure...))
		return append([]*syntax.Stmt{guarded}, afterSuccess...)
	}
	return []*syntax.Stmt{translated.If(tested, afterSuccess, afterFailure)}
}
