// Package cmdexe reads the language of Windows' cmd.exe into the commands that it runs, as a [translated.Script].
//
// Start with [Parse], or with [Source] for the arguments of cmd itself. It follows &, &&, ||, pipes, redirects,
// brackets, variables, if, a plain for, and the built-in commands that work on files. Anything else is returned as
// unread.
package cmdexe

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/translated"
)

// maxDepth bounds brackets, conditions and loops within each other.
const maxDepth = 32

// Source returns the line that the arguments of cmd have it run. It reports false if they have none.
func Source(args []string) (string, bool) {
	// Other letters may change their length with their case, and so move the line's start.
	lower := strings.NewReplacer("/C", "/c", "/K", "/k", "/R", "/r")
	for i, arg := range args {
		// Git Bash turns an argument with one slash into a path, and one with two into a switch.
		switches := lower.Replace(arg[:min(len(arg), len("//d/s/q/v:off/c"))])
		if !strings.HasPrefix(switches, "/") {
			return "", false
		}
		for _, start := range []string{"/c", "/k", "/r"} {
			if at := strings.Index(switches, start); at >= 0 {
				return commandLine(append([]string{arg[at+len(start):]}, args[i+1:]...)), true
			}
		}
	}
	return "", false
}

// commandLine joins arguments as Windows does, and takes off the outer quotes as cmd then does.
func commandLine(args []string) string {
	if strings.TrimSpace(args[0]) == "" {
		args = args[1:]
	}
	if len(args) == 1 {
		line := strings.TrimSpace(args[0])
		end := strings.LastIndexByte(line, '"')
		first, _, _ := strings.Cut(strings.TrimPrefix(line, `"`), `"`)
		quotesProgram := strings.HasSuffix(strings.ToLower(first), ".exe") && strings.Contains(first, `:\`)
		if strings.HasPrefix(line, `"`) && end > 0 && !quotesProgram && (end == len(line)-1 || first == "") {
			return line[1:end] + line[end+1:]
		}
		return line
	}

	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = arg
		startsLine := i == 0 && !strings.ContainsAny(strings.Fields(arg + " x")[0], `/\`)
		if arg == "" || (strings.Contains(arg, " ") && !strings.Contains(arg, `"`) && !startsLine) {
			quoted[i] = `"` + arg + `"`
		}
	}
	return strings.Join(quoted, " ")
}

// Parse reads a line, or a batch file with its arguments.
func Parse(source string, args ...string) translated.Script {
	p := &parser{text: strings.ReplaceAll(strings.ToValidUTF8(source, "\uFFFD"), "\r", ""), args: args}
	p.Notes = translated.NewNotes()
	p.Statements = p.lines()
	return p.Script
}

type parser struct {
	translated.Script
	text string
	at   int
	args []string
	// loopVariables are the letters of the loops around the present command.
	loopVariables string
	// depth counts what is being read within each other, and brackets those among that.
	depth, brackets int
}

// lines reads up to the end, or to the bracket that closes an open one.
func (p *parser) lines() []*syntax.Stmt {
	var statements []*syntax.Stmt
	for p.skipSpaces(); p.at < len(p.text) && (p.brackets == 0 || p.peek() != ')'); p.skipSpaces() {
		start := p.at
		if !p.take("\n") {
			statements = append(statements, p.line()...)
		}
		p.at = max(p.at, start+1)
	}
	return statements
}

// line reads commands with & between them.
func (p *parser) line() []*syntax.Stmt {
	statements := []*syntax.Stmt{p.chain()}
	for p.take("&") {
		statements = append(statements, p.chain())
	}
	return statements
}

// chain reads commands with && and || between them, of which && binds tighter.
func (p *parser) chain() *syntax.Stmt {
	var alternatives *syntax.Stmt
	for {
		all := p.pipeline()
		for p.take("&&") {
			all = translated.Join(all, syntax.AndStmt, p.pipeline())
		}
		if alternatives = translated.Join(alternatives, syntax.OrStmt, all); !p.take("||") {
			return alternatives
		}
	}
}

func (p *parser) pipeline() *syntax.Stmt {
	all := p.command()
	for !strings.HasPrefix(p.rest(), "||") && p.take("|") {
		all = translated.Join(all, syntax.Pipe, p.command())
	}
	return all
}

func (p *parser) command() *syntax.Stmt {
	if p.depth >= maxDepth {
		p.Unread = append(p.Unread, p.rest())
		p.at = len(p.text)
		return translated.Block()
	}
	p.depth++
	defer func() { p.depth-- }()

	for p.skipSpaces(); p.take("@"); {
		p.skipSpaces()
	}
	start := p.at
	switch {
	case p.take("("):
		return p.group()
	case p.takeKeyword("rem"), p.take(":"):
		p.restOfLine()
		return translated.Block()
	case p.takeKeyword("if"):
		return p.conditional()
	case p.takeKeyword("for"):
		return p.loop(start)
	}

	words, redirects := p.words()
	statement := p.simple(words, strings.TrimSpace(p.text[start:p.at]))
	statement.Redirs = redirects
	return statement
}

// group reads the rest of some commands in brackets.
func (p *parser) group() *syntax.Stmt {
	p.brackets++
	group := translated.Block(p.lines()...)
	p.brackets--
	p.take(")")

	for p.skipSpaces(); p.atRedirect(); p.skipSpaces() {
		group.Redirs = append(group.Redirs, p.redirect()...)
	}
	return group
}

// conditional reads the rest of an if. The rest of the line depends on its condition.
func (p *parser) conditional() *syntax.Stmt {
	p.takeKeyword("/i")
	test := "test"
	if p.takeKeyword("not") {
		test += " !"
	}

	var condition *syntax.Stmt
	switch {
	case p.takeKeyword("exist"):
		condition = translated.Run(test+" -e", p.As(translated.Path, p.nextWord().node()))
	case p.takeKeyword("defined"):
		condition = translated.Run(test, translated.Word(variable(p.nextWord().text)))
	case p.takeKeyword("errorlevel"), p.takeKeyword("cmdextversion"):
		condition = translated.Run(test, p.nextWord().node())
	default:
		condition = translated.Run(test, p.comparison()...)
	}

	then := p.line()
	var otherwise []*syntax.Stmt
	if p.takeKeyword("else") {
		otherwise = p.line()
	}
	return translated.If(p.Helper(condition), then, otherwise)
}

// comparison reads a==b, or the like of a equ b.
func (p *parser) comparison() []*syntax.Word {
	left := p.nextWord()
	switch {
	case strings.HasSuffix(left.source, "=="):
	case strings.Contains(left.source, "=="):
		return []*syntax.Word{left.node()}
	default:
		if operator := p.nextWord(); strings.HasPrefix(operator.source, "==") && operator.source != "==" {
			return []*syntax.Word{left.node(), operator.node()}
		}
	}
	return []*syntax.Word{left.node(), p.nextWord().node()}
}

// loop reads the rest of a for. Only the values of a plain one, and of one over folders, are followed.
func (p *parser) loop(start int) *syntax.Stmt {
	isPlain := true
	var name string
	for p.skipSpaces(); name == "" && !p.atCommandEnd() && !p.atRedirect(); p.skipSpaces() {
		option := p.nextWord().source
		if letter := strings.TrimLeft(option, "%"); len(letter) == 1 && letter != option {
			name = letter
		} else {
			isPlain = isPlain && strings.EqualFold(option, "/d")
		}
	}

	var items []word
	if p.takeKeyword("in") && p.take("(") {
		p.brackets++
		items, _ = p.words()
		p.brackets--
	}
	if !p.take(")") || !p.takeKeyword("do") {
		p.restOfLine()
		p.Unread = append(p.Unread, p.text[start:p.at])
		return translated.Block()
	}

	values := p.paths(translated.Path, splitAt(listSeparators, items))
	if !isPlain {
		p.Unread = append(p.Unread, p.text[start:p.at])
		values = []*syntax.Word{translated.Word(translated.Unknown())}
	}
	defer func(outer string) { p.loopVariables = outer }(p.loopVariables)
	p.loopVariables += name
	return translated.ForEach(loopVariable(name), values, p.line()...)
}
