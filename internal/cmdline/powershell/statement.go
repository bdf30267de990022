package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// block is a list of statements.
type block struct {
	statements []*syntax.Stmt
	// values are those of the statements that are only an expression, and holds is what the last statement gives.
	values     []word
	holds      content
	parameters []parameter
}

func (b *block) add(statements ...*syntax.Stmt) { b.statements = append(b.statements, statements...) }

// statements reads up to a closing bracket or, given 0, to the end.
func (p *parser) statements(closer byte) block {
	var b block
	for {
		p.skipLines()
		start, faults := p.at, p.faults
		switch {
		case p.atEnd() && closer != 0:
			p.refuse("a closing " + string(closer) + " is missing")
			return b
		case p.atEnd(), closer != 0 && p.take(string(closer)):
			return b
		case p.take(";"):
		case p.atAny(")}"):
			p.refuse("nothing opens " + p.nextWord())
			p.at++
		default:
			p.statement(&b)
			p.at = max(p.at, start+1)
		}

		if p.faults > faults && closer == 0 {
			p.Unread = append(p.Unread, p.text[start:p.at])
		}
	}
}

// keyword returns the word that comes next in lower case, if it could be a keyword.
func (p *parser) keyword() string {
	start := p.at
	name := p.name()
	isWhole := p.atEnd() || p.atAny(" \t\r\n;({})")
	p.at = start
	if !isWhole {
		return ""
	}
	return strings.ToLower(name)
}

// takeKeyword moves past a keyword, which may stand on a later line.
func (p *parser) takeKeyword(keyword string) bool {
	start := p.at
	if p.skipLines(); p.keyword() == keyword {
		p.name()
		return true
	}
	p.at = start
	return false
}

// statement reads one, and adds it to a block.
func (p *parser) statement(b *block) {
	if !p.enter() {
		return
	}
	defer p.leave()

	start, keyword := p.at, p.keyword()
	if keyword != "" {
		p.name()
	}
	switch keyword {
	case "if":
		p.conditional(b)
	case "foreach":
		b.add(p.forEach())
	case "while", "for":
		b.add(translated.If(translated.Unproven(p.bracketed(keyword).statements...), p.body(keyword).statements, nil))
	case "do":
		b.add(p.doLoop())
	case "switch":
		b.add(p.choice())
	case "try":
		b.add(p.attempt()...)
	case "function", "filter":
		b.add(p.function())
	case "exit", "return", "throw":
		p.ending(b, keyword)
	case "break", "continue":
		p.arguments()
	default:
		if !p.scriptPart(b, keyword) {
			p.at = start
			p.chain(b)
		}
	}
}

// scriptPart reads the parameters of a script or one of its named blocks. It reports false if the word before is a
// command's name.
func (p *parser) scriptPart(b *block, keyword string) bool {
	switch p.skipSpaces(); {
	case keyword == "param" && p.take("("):
		b.parameters = p.parameterList()
	case program.Lists("begin process end clean trap", keyword) && p.atAny("{"):
		b.add(translated.Unproven(p.body(keyword).statements...))
	default:
		return false
	}
	return true
}

// bracketed reads what stands in round brackets after a keyword.
func (p *parser) bracketed(keyword string) block {
	if p.skipLines(); !p.take("(") {
		p.refuse("no ( follows " + keyword)
		return block{}
	}
	return p.statements(')')
}

// body reads what stands in braces after a keyword.
func (p *parser) body(keyword string) block {
	if p.skipLines(); !p.take("{") {
		p.refuse("no { follows " + keyword)
		return block{}
	}
	return p.statements('}')
}

// conditional reads the rest of an if.
func (p *parser) conditional(b *block) {
	inner := p.bracketed("if")
	condition := p.valueOf(&inner)
	outcome := outcomeOf(condition)

	hadFailed := p.hasFailed
	p.hasFailed = outcome == failure
	then := p.body("if")
	p.hasFailed = outcome == success
	var otherwise block
	if p.takeKeyword("elseif") && p.enter() {
		p.conditional(&otherwise)
		p.leave()
	} else if p.takeKeyword("else") {
		otherwise = p.body("else")
	}
	p.hasFailed = hadFailed

	switch {
	case outcome == 0 || len(b.statements) == 0:
		b.add(translated.If(p.test(condition), then.statements, otherwise.statements))
	case outcome == success:
		b.add(byOutcome(p.takeTested(b, condition), then.statements, otherwise.statements)...)
	default:
		b.add(byOutcome(p.takeTested(b, condition), otherwise.statements, then.statements)...)
	}
}

// test returns a statement that stands for a condition. PowerShell goes by what a command prints, so only Test-Path
// says anything of what follows. The walker takes a variable that a test names to have a value.
func (p *parser) test(condition word) *syntax.Stmt {
	tested, isNegated := condition, false
	if condition.operator == "-not" {
		tested, isNegated = condition.operands[0], true
	}
	if group := tested.group; group != nil && len(group.statements) == 1 && isRunOf(group.statements[0], "test") {
		if call := group.statements[0].Cmd.(*syntax.CallExpr); isNegated {
			call.Args = slices.Insert(call.Args, 1, translated.Fixed("!")...)
		}
		return group.statements[0]
	}

	var variables []*syntax.Word
	for pending := []word{condition}; len(pending) > 0; pending = pending[1:] {
		if pending = append(pending, pending[0].operands...); pending[0].variable != "" {
			variables = append(variables, translated.Word(pending[0].parts...))
		}
	}
	return translated.Unproven(p.nothing(condition), p.Helper(translated.Run("test", variables...)))
}

func isRunOf(statement *syntax.Stmt, name string) bool {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) > 0 && call.Args[0].Lit() == name
}

// forEach reads the rest of a foreach.
func (p *parser) forEach() *syntax.Stmt {
	p.skipLines()
	isOpen := p.take("(")
	if p.skipLines(); !isOpen || !p.take("$") {
		p.refuse("no ($name in ...) follows foreach")
		return p.nothing()
	}
	name := p.variable().variable
	if !p.takeKeyword("in") {
		p.refuse("no ($name in ...) follows foreach")
	}

	inner := p.statements(')')
	items := p.valueOf(&inner)
	if !program.Lists(readOnlyVariables, name) {
		p.variables[name] = word{holds: itemOf(items.holds)}
	}
	return translated.ForEach(nameInTree(name), p.as(translated.Lines, items), p.body("foreach").statements...)
}

// itemOf returns what one item of a list holds.
func itemOf(list content) content {
	if list == files {
		return files
	}
	return oneValue
}

func (p *parser) doLoop() *syntax.Stmt {
	body := p.body("do")
	if p.takeKeyword("while") || p.takeKeyword("until") {
		body.add(p.bracketed("while").statements...)
	} else {
		p.refuse("no while or until follows do")
	}
	return translated.Unproven(body.statements...)
}

// choice reads the rest of a switch.
func (p *parser) choice() *syntax.Stmt {
	var statements []*syntax.Stmt
	for p.skipLines(); !p.atCommandEnd() && !p.atAny("{"); p.skipLines() {
		value := p.argument()
		statements = append(statements, p.nothing(value))
		if p.skipSpaces(); value.is("-file") && !p.atCommandEnd() {
			statements = append(statements, p.Helper(translated.Run("cat", p.as(translated.Path, p.argument())...)))
		}
	}
	if !p.take("{") {
		p.refuse("no { follows switch")
		return translated.Unproven(statements...)
	}

	for p.skipLines(); !p.atEnd() && !p.take("}"); p.skipLines() {
		if !p.take(";") {
			statements = append(statements, translated.If(p.nothing(p.argument()), p.body("a case").statements, nil))
		}
	}
	return translated.Unproven(statements...)
}

// attempt reads the rest of a try.
func (p *parser) attempt() []*syntax.Stmt {
	wasInTry := p.inTry
	p.inTry = true
	statements := []*syntax.Stmt{translated.Unproven(p.body("try").statements...)}
	p.inTry = wasInTry

	for p.takeKeyword("catch") {
		for p.skipLines(); p.take("[") || p.take(","); p.skipLines() {
			if p.text[p.at-1] == '[' {
				p.typeName()
			}
		}
		statements = append(statements, translated.If(p.nothing(), p.body("catch").statements, nil))
	}
	if p.takeKeyword("finally") {
		statements = append(statements, translated.Unproven(p.body("finally").statements...))
	}
	return statements
}

// function reads the rest of a function's definition.
func (p *parser) function() *syntax.Stmt {
	p.skipLines()
	name := strings.ToLower(p.argument().text)
	name = name[strings.IndexByte(name, ':')+1:]
	var parameters []parameter
	if p.skipLines(); p.take("(") {
		parameters = p.parameterList()
	}

	body := p.body("function")
	p.functions[name] = append(parameters, body.parameters...)
	definition := &syntax.FuncDecl{Name: &syntax.Lit{Value: name}, Body: translated.Unproven(body.statements...)}
	return &syntax.Stmt{Cmd: definition}
}

// ending reads the rest of an exit, a return or a throw.
func (p *parser) ending(b *block, keyword string) {
	var operand block
	if p.skipSpaces(); !p.atCommandEnd() || p.atAny("&") {
		p.chain(&operand)
	}
	value := p.valueOf(&operand)

	switch passesStatusOn := keyword == "exit" && value.variable == "lastexitcode"; {
	case keyword == "return":
		b.add(translated.Block(operand.statements...), p.Helper(translated.Run("return")))
	case keyword == "throw" && p.inTry:
		b.add(p.nothing(value), p.Helper(translated.Run("return")))
	case keyword == "throw", passesStatusOn && p.hasFailed:
		b.add(p.nothing(value), p.Helper(translated.Run("exit 1")))
	case passesStatusOn && len(b.statements) > 0:
		b.add(byOutcome(p.takeTested(b, value), nil, []*syntax.Stmt{p.Helper(translated.Run("exit 1"))})...)
		b.add(p.Helper(translated.Run("exit 0")))
	default:
		// Without a value, PowerShell's exit reports success.
		b.add(p.Helper(translated.Run("exit", value.node())))
	}
}
