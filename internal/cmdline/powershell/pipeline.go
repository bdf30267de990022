package powershell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// stage is one command of a pipeline.
type stage struct {
	statement *syntax.Stmt
	holds     content
	// listing is the search whose files it passes on, which a later filter may narrow.
	listing *listing
	// value is set for an expression.
	value *word
	// hidesFailure says that the pipeline may succeed although the command before it fails.
	hidesFailure bool
}

// chain reads pipelines with && and || between them, and adds them to a block.
func (p *parser) chain(b *block) {
	last := p.pipeline()
	chain := last.statement
	for p.take("&&") || p.take("||") {
		written, operator := p.text[p.at-2:p.at], syntax.AndStmt
		if written == "||" {
			operator = syntax.OrStmt
		}
		p.NeedsVersion7 = cmp.Or(p.NeedsVersion7, written)

		p.skipLines()
		chain = translated.Join(chain, operator, p.pipeline().statement)
		last = stage{}
	}

	if p.take("&") {
		chain = translated.Block(chain)
		chain.Background = true
	} else if last.value != nil {
		b.values = append(b.values, *last.value)
	}
	b.add(chain)
	b.holds = last.holds
}

func (p *parser) pipeline() stage {
	all := p.firstStage()
	for p.takePipe() {
		p.skipLines()
		before := all
		all = p.command(&before)
		all.statement = translated.Join(before.statement, syntax.Pipe, all.statement)
		p.KeepsFailure[all.statement.Cmd.(*syntax.BinaryCmd)] = !all.hidesFailure
	}
	return all
}

// takePipe moves past a pipe, which may start the next line.
func (p *parser) takePipe() bool {
	p.skipSpaces()
	start := p.at
	if p.skipLines(); !strings.HasPrefix(p.rest(), "||") && p.take("|") {
		return true
	}
	p.at = start
	return false
}

// firstStage reads a command, an expression or an assignment.
func (p *parser) firstStage() stage {
	if !p.atExpression() {
		return p.command(nil)
	}

	start := p.at
	value := p.expression()
	isAttribute := p.text[start] == '[' && p.text[p.at-1] == ']'
	p.skipSpaces()
	for _, operator := range [...]string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
		if p.take(operator) {
			return stage{statement: p.assignment(value, operator)}
		}
	}
	if isAttribute && p.keyword() == "param" {
		return stage{statement: p.nothing()}
	}

	unexpected := p.nextWord()
	words, redirects := p.arguments()
	first := stage{statement: p.print(value), holds: value.holds}
	switch {
	case len(words) > 0:
		p.refuse(unexpected + " follows a value, and only & starts a program that is given as one")
		first = p.program(value, words)
	case value.group != nil && !value.isBlock:
		first.statement = translated.Unproven(value.group.statements...)
		fallthrough
	case len(redirects) == 0:
		first.value = &value
	}
	first.statement.Redirs = redirects
	return first
}

// command reads a cmdlet, a function or a program, given the stage that is piped into it.
func (p *parser) command(input *stage) stage {
	isSourced := p.take(". ")
	if isSourced || (!strings.HasPrefix(p.rest(), "&&") && p.take("&")) {
		p.skipSpaces()
	} else if input != nil && p.atExpression() {
		p.refuse("a value follows |, and only & starts a program that is given as one")
	}
	if p.atCommandEnd() {
		p.refuse("a command is missing before " + p.nextWord())
		return stage{statement: p.nothing()}
	}

	name := p.argument()
	if input != nil {
		defer func(outer word) { p.variables[currentItem] = outer }(p.variables[currentItem])
		p.variables[currentItem] = word{holds: itemOf(input.holds)}
	}
	words, redirects := p.arguments()

	result := p.call(invocation{p, name, words, input})
	result.statement.Redirs = append(result.statement.Redirs, redirects...)
	return result
}

func (p *parser) call(call invocation) stage {
	name := strings.ToLower(call.name.text)
	switch parameters, isFunction := p.functions[name]; {
	case call.name.isBlock:
		body := call.name.group
		return stage{
			statement:    translated.Unproven(append(p.bindParameters(body.parameters, call.words), body.statements...)...),
			hidesFailure: true,
		}
	case !call.name.plain:
		return p.program(call.name, call.words)
	case isFunction:
		run := translated.Run("", translated.Word(translated.Text(name)))
		statement := translated.Subshell(append(p.bindParameters(parameters, call.words), run)...)
		return stage{statement: statement, hidesFailure: true}
	}

	// A cmdlet may be named with its module.
	if module, own, hasModule := strings.Cut(name, `\`); hasModule && strings.HasPrefix(module, "microsoft.powershell.") {
		name = own
	}
	// PowerShell has functions of these names.
	if program.Lists(`cd.. cd\ cd~`, name) {
		name, call.words = "cd", []word{bareWord(name[len("cd"):])}
	}
	if known := cmdletNamed(name); known != nil {
		return call.cmdlet(known)
	}
	return p.program(call.name, call.words)
}

// program returns a run of one.
func (p *parser) program(name word, words []word) stage {
	row := program.At(name.text)
	args := p.as(translated.LiteralPath, name)
	for i := 0; i < len(words); i++ {
		w, form := words[i], translated.Values
		switch {
		case w.isBlock && row.Language == program.PowerShell:
			w = literal(strings.TrimSuffix(w.source[1:], "}"))
		case w.bare && strings.HasPrefix(w.text, "-") && strings.HasSuffix(w.source, ":") && i+1 < len(words):
			i++
			w = concatenated("", w, words[i])
		case w.bare && w.items != nil && !strings.Contains(w.source, ", "):
			w = concatenated(",", w.items...)
		case w.bare:
			form = translated.BareForm(row)
		case w.group != nil && !w.isBlock:
			form = translated.Lines
		}
		args = append(args, p.as(form, w)...)
	}

	// Hosts that go by $LASTEXITCODE see only the last program of a pipeline.
	return stage{statement: p.Note(translated.Run("", args...), translated.Call{IsProgram: true}), hidesFailure: true}
}
