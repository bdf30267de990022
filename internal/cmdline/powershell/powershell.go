// Package powershell reads PowerShell into the commands that it runs. They come as a shell's syntax tree, so that one
// walker follows variables, pipes and redirects for both languages. A cmdlet stands there as the program that does the
// same to files, and [Script.Cmdlets] keeps how it was written.
//
// Start with [Parse]. It knows plain commands, pipes, redirects, variables and the common cmdlets. Of any other
// statement it takes the commands in its blocks and brackets, and returns the statement as unread.
package powershell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxDepth bounds blocks, brackets and Invoke-Expression within each other.
const maxDepth = 32

// Script is what some PowerShell runs.
type Script struct {
	Statements []*syntax.Stmt
	// Cmdlets has the text of each cmdlet, by the command that stands for it.
	Cmdlets map[*syntax.CallExpr]string
	// Unread are the statements that the tree doesn't stand for in full.
	Unread []string
}

// Parse reads a script.
func Parse(source string) Script {
	p := &parser{Script: Script{Cmdlets: map[*syntax.CallExpr]string{}}}
	p.Statements = p.script(strings.ToValidUTF8(source, "\uFFFD"))
	return p.Script
}

type parser struct {
	Script
	depth int
}

func (p *parser) script(source string) []*syntax.Stmt {
	if p.depth >= maxDepth {
		p.Unread = append(p.Unread, source)
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()

	var list statementList
	s := scanner{parser: p, text: source}
	for joiner := ";"; s.at < len(s.text); {
		start := s.at
		words, redirects, separator := s.statement()
		if len(words)+len(redirects) == 0 {
			continue
		}

		statement, isUnderstood := p.command(words, joiner == "|")
		if !isUnderstood {
			p.Unread = append(p.Unread, s.text[start:s.at])
		}
		statement.Redirs = redirects
		list.add(joiner, statement)
		joiner = separator
	}
	return list.finish()
}

// command returns one command, and whether that is all that it does.
func (p *parser) command(words []word, isPiped bool) (*syntax.Stmt, bool) {
	if len(words) == 0 {
		return run(":"), true
	}

	switch first := words[0]; {
	case len(words) > 2 && words[1].is("=") && first.variable != "":
		return p.assignment(first, words[2:])
	case (first.is("&") || first.is(".")) && len(words) > 1:
		return p.call(words[1:], isPiped)
	case !first.bare:
		// A value on its own is printed. Anything more is an expression.
		return run("echo", asArguments(words)...), len(words) == 1
	case isKeyword(first.text):
		return run(":", asArguments(words[1:])...), true
	case strings.ContainsAny(first.text, "[(") || !first.plain:
		return run(":", asArguments(words)...), false
	}
	return p.call(words, isPiped)
}

func isKeyword(text string) bool {
	const keywords = " catch do else elseif finally for foreach function if switch try while "
	return strings.Contains(keywords, " "+strings.ToLower(text)+" ")
}

func (p *parser) assignment(target word, words []word) (*syntax.Stmt, bool) {
	value, isUnderstood := words[0].asIs(), true
	if len(words) > 1 || words[0].bare {
		var command *syntax.Stmt
		command, isUnderstood = p.command(words, false)
		value = wordOf(outputOf(command))
	}

	assigns := []*syntax.Assign{{Name: &syntax.Lit{Value: target.variable}, Value: value}}
	if target.inEnvironment {
		return &syntax.Stmt{Cmd: &syntax.DeclClause{Variant: &syntax.Lit{Value: "export"}, Args: assigns}}, isUnderstood
	}
	return &syntax.Stmt{Cmd: &syntax.CallExpr{Assigns: assigns}}, isUnderstood
}

// call returns a cmdlet or a program.
func (p *parser) call(words []word, isPiped bool) (*syntax.Stmt, bool) {
	name := strings.ToLower(words[0].text)
	if read := cmdletNamed(name); read != nil {
		statement, isUnderstood := read(invocation{p, words[1:], isPiped})
		p.noteCmdlet(statement, words)
		return statement, isUnderstood
	}

	// Windows finds a program by its name in any case.
	program := words[0].asPath()
	if words[0].plain && (name == "git" || strings.HasSuffix(name, ".exe")) {
		program = wordOf(quoted(strings.ReplaceAll(name, `\`, "/")))
	}
	return run("", append([]*syntax.Word{program}, asArguments(words[1:])...)...), true
}

// noteCmdlet keeps a cmdlet's text with the last command of the statement that stands for it.
func (p *parser) noteCmdlet(statement *syntax.Stmt, words []word) {
	if pipeline, ok := statement.Cmd.(*syntax.BinaryCmd); ok {
		statement = pipeline.Y
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return
	}

	written := make([]string, len(words))
	for i, w := range words {
		written[i] = w.source
	}
	p.Cmdlets[call] = strings.Join(written, " ")
}
