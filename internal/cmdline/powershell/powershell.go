// Package powershell reads PowerShell into the commands that it runs, as a [translated.Script].
//
// Start with [Parse]. It follows statements, expressions, variables, lists, functions, the cmdlets and .NET methods
// that work on files, and the tests of $? and $LASTEXITCODE by which Windows PowerShell chains commands. A method that
// it doesn't know is returned as unread, and so is a statement that PowerShell would refuse.
//
// scan.go reads words, and expression.go values. statement.go and pipeline.go put those together. cmdlets.go,
// listing.go and methods.go say what each name does.
package powershell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/translated"
)

// maxDepth bounds blocks, brackets, strings and Invoke-Expression within each other.
const maxDepth = 64

// Script is what some PowerShell runs.
type Script struct {
	translated.Script
	// Fault is the first reason for which every PowerShell refuses the text. It may miss a rare one.
	Fault string
	// NeedsVersion7 is the first operator that Windows PowerShell 5.1 lacks.
	NeedsVersion7 string
}

// Parse reads a script, given the arguments for its parameters.
func Parse(source string, args ...string) Script {
	source = strings.TrimPrefix(strings.ToValidUTF8(source, "\uFFFD"), "\uFEFF")
	p := parse(source, args, map[string][]parameter{})
	// One function may call another that is defined after it.
	if len(p.functions) > 1 {
		p = parse(source, args, p.functions)
	}
	return p.Script
}

func parse(source string, args []string, functions map[string][]parameter) *parser {
	p := &parser{text: source, functions: functions, variables: map[string]word{}}
	p.Notes = translated.NewNotes()

	given := make([]word, len(args))
	for i, arg := range args {
		given[i] = bareWord(arg)
	}
	script := p.statements(0)
	p.Statements = append(p.bindParameters(script.parameters, given), script.statements...)
	return p
}

type parser struct {
	Script
	text  string
	at    int
	depth int

	// functions has the parameters of each function, and variables the last value of each variable, by lower-case name.
	functions map[string][]parameter
	variables map[string]word
	// inTry says that an error may be caught, and hasFailed that the last program is known to have failed.
	inTry, hasFailed bool
	// faults counts what [parser.refuse] was told.
	faults int
}

// refuse notes that PowerShell can't parse the text. Reading goes on, in case that is wrong.
func (p *parser) refuse(fault string) {
	p.Fault = cmp.Or(p.Fault, fault)
	p.faults++
}

// enter goes one level deeper. If that is too deep, it leaves the rest of the text unread and reports false.
func (p *parser) enter() bool {
	if p.depth >= maxDepth {
		p.Unread = append(p.Unread, p.rest())
		p.at = len(p.text)
		return false
	}
	p.depth++
	return true
}

func (p *parser) leave() { p.depth-- }

// within has read go through another text.
func (p *parser) within(text string, read func()) {
	outerText, outerAt := p.text, p.at
	p.text, p.at = text, 0
	read()
	p.text, p.at = outerText, outerAt
}

// nothing returns a statement that only evaluates some words.
func (p *parser) nothing(words ...word) *syntax.Stmt {
	return translated.Block(p.opaque(words...).effects...)
}
