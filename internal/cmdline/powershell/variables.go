package powershell

import (
	"encoding/hex"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// readOnlyVariables keep their values. An assignment to one fails, and the script goes on.
const readOnlyVariables = "? enabledexperimentalfeatures error executioncontext false home host iscoreclr islinux " +
	"ismacos iswindows null pid psculture psedition pshome psstyle psuiculture psversiontable shellid true"

// currentItem is the variable that holds what a pipe has just brought.
const currentItem = "_"

// nameInTree keeps PowerShell's own variables apart from those of the environment.
func nameInTree(name string) string {
	if !syntax.ValidName("ps_" + name) {
		return "ps" + hex.EncodeToString([]byte(name))
	}
	return "ps_" + name
}

// variableNamed returns the value of a variable, given what follows its dollar sign.
func (p *parser) variableNamed(written string) word {
	name := strings.ToLower(written)
	if scope, rest, hasScope := strings.Cut(name, ":"); hasScope {
		if program.Lists("global local private script using variable", scope) {
			name = rest
		}
	}
	if name == "psitem" {
		name = currentItem
	}

	last, isAssigned := p.variables[name]
	w := word{variable: name, holds: last.holds}
	inEnvironment, isEnvironment := environmentName(name)
	switch {
	case isEnvironment:
		w.parts = []syntax.WordPart{translated.Environment(inEnvironment)}
	case isAssigned:
		w.parts = []syntax.WordPart{translated.Variable(nameInTree(name))}
	default:
		w.parts = automatic(name)
	}
	return w
}

// automatic returns the value of a variable that the script hasn't set.
func automatic(name string) []syntax.WordPart {
	value := translated.Variable(nameInTree(name))
	switch {
	case name == "home":
		value = translated.Variable(translated.Home)
	case name == "pwd":
		value = translated.Variable("PWD")
	case name == "psscriptroot":
		value = translated.Variable(translated.ScriptDir)
	case name == "null":
		value = translated.Text("")
	case program.Lists(readOnlyVariables, name), name == "profile":
		value = translated.Unknown()
	}
	return []syntax.WordPart{value}
}

// environmentName returns NAME for env:name.
func environmentName(variable string) (string, bool) {
	name, isEnvironment := strings.CutPrefix(variable, "env:")
	return strings.ToUpper(name), isEnvironment && syntax.ValidName(name)
}

// assign returns a statement that gives a variable a value.
func (p *parser) assign(name string, value word) *syntax.Stmt {
	inEnvironment, isEnvironment := environmentName(name)
	switch {
	case isEnvironment && (value.variable == "null" || (value.plain && value.text == "")):
		return p.Helper(translated.Run("unset " + inEnvironment))
	case isEnvironment && inEnvironment != "PWD":
		return translated.Export(inEnvironment, value.node())
	case name == "" || program.Lists(readOnlyVariables, name):
		return p.nothing(value)
	}

	p.variables[name] = value
	return translated.Assign(nameInTree(name), value.node())
}

// assignment reads what follows the operator of one, such as = or +=.
func (p *parser) assignment(target word, operator string) *syntax.Stmt {
	p.skipLines()
	if p.atCommandEnd() && !p.atAny("&") {
		p.refuse("a value is missing after " + operator)
	}
	var right block
	p.statement(&right)
	value := p.valueOf(&right)

	switch {
	case target.variable == "null":
		return silenced(right.statements...)
	case target.items != nil:
		statements := []*syntax.Stmt{p.nothing(value)}
		for i, item := range target.items {
			part := p.opaque()
			if len(value.items) == len(target.items) && !value.runs {
				part = value.items[i]
			}
			statements = append(statements, p.assign(item.variable, part))
		}
		return translated.Block(statements...)
	case target.variable == "" || target.property != "":
		return p.nothing(target, value)
	case operator == "+=":
		value = sum(target, value)
	case operator != "=":
		value = p.opaque(value)
	}
	return p.assign(target.variable, value)
}

// silenced returns statements whose output is thrown away.
func silenced(statements ...*syntax.Stmt) *syntax.Stmt {
	all := translated.Block(statements...)
	all.Redirs = []*syntax.Redirect{{Op: syntax.RdrOut, Word: translated.Fixed("/dev/null")[0]}}
	return all
}

// parameter is one of a function or a script.
type parameter struct {
	name     string
	isSwitch bool
	fallback word
}

// parameterList reads the parameters in brackets, of which the opening one has been read.
func (p *parser) parameterList() []parameter {
	var list []parameter
	for p.skipLines(); !p.atEnd() && !p.take(")"); p.skipLines() {
		declared := parameter{fallback: literal("")}
		for ; p.take("["); p.skipLines() {
			declared.isSwitch = p.typeName() == "switch" || declared.isSwitch
		}
		if !p.take("$") {
			p.refuse("a parameter has no name")
			return list
		}

		declared.name = p.variable().variable
		if p.skipLines(); p.take("=") {
			p.skipLines()
			declared.fallback = p.binary(logical, false)
		}
		if !program.Lists(readOnlyVariables, declared.name) {
			p.variables[declared.name] = word{}
		}
		list = append(list, declared)
		p.skipLines()
		p.take(",")
	}
	return list
}

// bindParameters returns the assignments that give a call's words to a function or a script.
func (p *parser) bindParameters(declared []parameter, words []word) []*syntax.Stmt {
	var names, positions []string
	for _, parameter := range declared {
		if parameter.isSwitch {
			names = append(names, parameter.name)
		} else {
			names = append(names, parameter.name+"=")
			positions = append(positions, parameter.name)
		}
	}
	args := bind(words, strings.Join(names, " "), strings.Join(slices.Concat(positions, []string{"args*"}), " "))

	var statements []*syntax.Stmt
	for _, parameter := range declared {
		value := parameter.fallback
		if args.has(parameter.name) {
			value = listOf(args.values[parameter.name])
		}
		statements = append(statements, translated.Assign(nameInTree(parameter.name), value.node()))
	}
	if args.has("args") {
		statements = append(statements, translated.Assign(nameInTree("args"), listOf(args.values["args"]).node()))
	}
	return statements
}
