package powershell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/translated"
)

// This file reads spaces, strings, variables and the words of a command.

func (p *parser) rest() string { return p.text[p.at:] }

// peek returns the next byte, which is 0 at the end.
func (p *parser) peek() byte {
	if p.at >= len(p.text) {
		return 0
	}
	return p.text[p.at]
}

func (p *parser) atEnd() bool { return p.at >= len(p.text) }

func (p *parser) atAny(chars string) bool { return strings.IndexByte(chars, p.peek()) >= 0 }

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.rest(), prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

// until returns the text up to an end, and moves past that.
func (p *parser) until(end string) string {
	text, _, found := strings.Cut(p.rest(), end)
	if !found {
		p.refuse("a closing " + strings.TrimSpace(end) + " is missing")
	}
	p.at = min(p.at+len(text)+len(end), len(p.text))
	return text
}

func isNameByte(char byte) bool {
	return char == '_' || isDigit(char) || isLetter(char) || char >= 0x80
}

func isDigit(char byte) bool { return char >= '0' && char <= '9' }

func isLetter(char byte) bool { return char|0x20 >= 'a' && char|0x20 <= 'z' }

// name reads letters, digits and underscores.
func (p *parser) name() string {
	start := p.at
	for isNameByte(p.peek()) {
		p.at++
	}
	return p.text[start:p.at]
}

// skipSpaces moves past spaces, comments and escaped line breaks.
func (p *parser) skipSpaces() {
	for {
		switch {
		case p.take(" "), p.take("\t"), p.take("\r"), p.take("` "), p.take("`\n"), p.take("`\r\n"):
		case p.take("<#"):
			p.until("#>")
		case p.take("#"):
			line, _, _ := strings.Cut(p.rest(), "\n")
			p.at += len(line)
		default:
			return
		}
	}
}

// skipLines is skipSpaces that also moves past line breaks.
func (p *parser) skipLines() {
	for p.skipSpaces(); p.take("\n"); {
		p.skipSpaces()
	}
}

// atCommandEnd reports whether nothing more belongs to a command.
func (p *parser) atCommandEnd() bool { return p.atEnd() || p.atAny("\n;|&)}") }

// redirect reads one, if it comes next. One that only joins two streams is nil.
func (p *parser) redirect() (*syntax.Redirect, bool) {
	start := p.at
	redirect := &syntax.Redirect{Op: syntax.RdrOut, Word: translated.Fixed("/dev/null")[0]}
	if !p.take("*") && p.atAny("123456") {
		p.at++
		redirect.N = &syntax.Lit{Value: p.text[start:p.at]}
	}
	if !p.take(">") {
		p.at = start
		return nil, false
	}

	if p.take(">") {
		redirect.Op = syntax.AppOut
	}
	if p.take("&1") {
		return nil, true
	}
	if p.take("&2") {
		p.refuse("it has no >&2")
		return nil, true
	}

	if p.skipSpaces(); p.atCommandEnd() {
		p.refuse("a file is missing after >")
	} else if target := p.argument(); target.variable != "null" {
		redirect.Word = p.As(translated.LiteralPath, target.node())
	}
	return redirect, true
}

// arguments reads a command's words and redirects. Words with commas between them are one list.
func (p *parser) arguments() (words []word, redirects []*syntax.Redirect) {
	for p.skipSpaces(); !p.atCommandEnd(); p.skipSpaces() {
		if redirect, isRedirect := p.redirect(); isRedirect {
			if redirect != nil {
				redirects = append(redirects, redirect)
			}
			continue
		}

		switch {
		case p.take("<"):
			p.refuse("it has no < for input")
		case p.take("--% "):
			start := p.at
			for !p.atEnd() && !p.atAny("\n|") {
				p.at++
			}
			words = append(words, splitArguments(p.text[start:p.at])...)
		case p.atSplat():
			words = append(words, p.splatted()...)
		default:
			words = append(words, p.argumentList())
		}
	}
	return words, redirects
}

// atSplat reports whether @name comes next, and not the like of @scope/package.
func (p *parser) atSplat() bool {
	start := p.at
	isSplat := p.take("@") && p.name() != "" && (p.atCommandEnd() || p.atAny(" \t\r"))
	p.at = start
	return isSplat
}

// splatted reads @name, which stands for the parameters in a hash table or the items of a list.
func (p *parser) splatted() []word {
	p.take("@")
	value := p.variableNamed(p.name())
	if entries := p.variables[value.variable].entries; entries != nil {
		return entries
	}
	return []word{value}
}

// splitArguments splits a program's command line at the spaces outside double quotes.
func splitArguments(line string) []word {
	inQuotes := false
	endsField := func(r rune) bool {
		inQuotes = inQuotes != (r == '"')
		return !inQuotes && (r == ' ' || r == '\t' || r == '\r')
	}

	var words []word
	for field := range strings.FieldsFuncSeq(line, endsField) {
		words = append(words, literal(strings.ReplaceAll(field, `"`, "")))
	}
	return words
}

func (p *parser) argumentList() word {
	start := p.at
	items := []word{p.argument()}
	for {
		end := p.at
		if p.skipSpaces(); !p.take(",") {
			p.at = end
			break
		}
		if p.skipLines(); p.atCommandEnd() {
			break
		}
		items = append(items, p.argument())
	}
	if len(items) == 1 {
		return items[0]
	}

	list := listOf(items)
	list.source = p.text[start:p.at]
	list.bare = items[0].bare
	return list
}

// argument reads one word of a command. One that starts with a string ends with it, so "$PWD"\dist is two.
func (p *parser) argument() word {
	start := p.at
	var w word
	switch {
	case p.atAny(`({'"`), p.atAny("@") && p.at+1 < len(p.text) && strings.IndexByte(`({'"`, p.text[p.at+1]) >= 0:
		w = p.members(p.primary())
	default:
		w = p.textArgument()
	}
	w.source = p.text[start:p.at]
	return w
}

// textArgument reads a word that is made of text, strings and variables, and doesn't start with a string.
func (p *parser) textArgument() word {
	var b wordBuilder
	start := p.at
	isBare := !p.atAny("$")
	if !isBare {
		b.add(p.members(p.primary()))
	} else if p.take("\u2013") || p.take("\u2014") {
		// A dash that was pasted from a document starts a parameter too.
		b.literal("-")
	}

	for !p.atEnd() && (p.at == start || p.atRevisionBraces() || !p.atAny(" \t\r\n;|,&(){}")) {
		switch {
		case p.at > start && p.atRevisionBraces():
			b.literal(p.until("}") + "}")
		case p.atAny(">") && !isBare:
			return b.finish()
		case p.atAny(`'"`):
			b.add(p.primary())
		case p.atAny("$") && p.text[start] == '-' && p.text[p.at-1] == ':':
			// The value of -Name:$value is a word of its own.
			return bareWord(p.text[start:p.at])
		default:
			p.character(&b)
		}
	}

	w := b.finish()
	w.bare = isBare
	return w
}

// atRevisionBraces reports whether the braces of stash@{0} or HEAD^{tree} come next. PowerShell takes them for a block,
// and git then fails, so the word is read as it was meant.
func (p *parser) atRevisionBraces() bool {
	inside, _, isClosed := strings.Cut(p.rest()[:min(len(p.rest()), len("{upstream}"))], "}")
	followsMark := strings.IndexByte("@^", p.text[p.at-1]) >= 0
	return followsMark && p.peek() == '{' && isClosed && !strings.ContainsAny(inside, " $")
}

// singleQuoted reads the rest of a string in single quotes.
func (p *parser) singleQuoted() word {
	var b wordBuilder
	b.literal(p.until("'"))
	for p.take("'") {
		b.literal("'")
		b.literal(p.until("'"))
	}
	return b.finish()
}

// hereString returns the text of one, of which the opening has been read.
func (p *parser) hereString(quote string) string {
	p.at = len(p.text) - len(strings.TrimLeft(p.rest(), " \t\r"))
	if p.peek() != '\n' {
		p.refuse("text follows @" + quote + " on its line")
	}
	return strings.TrimSuffix(strings.TrimPrefix(p.until("\n"+quote+"@"), "\n"), "\r")
}

// expandable reads text in which variables count, up to a closing quote or, if it isn't quoted, to its end.
func (p *parser) expandable(isQuoted bool) word {
	var b wordBuilder
	for !isQuoted || p.peek() != '"' || strings.HasPrefix(p.rest(), `""`) {
		switch {
		case p.atEnd() && isQuoted:
			p.refuse(`a closing " is missing`)
			return b.finish()
		case p.atEnd():
			return b.finish()
		case isQuoted && p.take(`""`):
			b.literal(`"`)
		default:
			p.character(&b)
		}
	}
	p.at++
	return b.finish()
}

// character reads an escape, a variable, a subexpression or one plain byte.
func (p *parser) character(b *wordBuilder) {
	const escapes, escaped = "nrt", "\n\r\t"
	if p.atVariable() {
		b.add(p.primary())
		return
	}
	if p.take("`") && p.atAny(escapes) {
		at := strings.IndexByte(escapes, p.peek())
		b.literal(escaped[at : at+1])
		p.at++
		return
	}

	end := min(p.at+1, len(p.text))
	b.literal(p.text[p.at:end])
	p.at = end
}

// atVariable reports whether a variable or a subexpression comes next.
func (p *parser) atVariable() bool {
	if p.peek() != '$' || p.at+1 >= len(p.text) {
		return false
	}
	next := p.text[p.at+1]
	return isNameByte(next) || strings.IndexByte("({?$^", next) >= 0
}

// variable reads one, of which the dollar sign has been read.
func (p *parser) variable() word {
	start := p.at
	switch {
	case p.take("{"):
		return p.variableNamed(p.until("}"))
	case p.take("?"), p.take("$"), p.take("^"):
		return p.variableNamed(p.text[start:p.at])
	}

	if p.name(); !strings.HasPrefix(p.rest(), "::") && p.take(":") && p.name() == "" && !p.atAny("?:") {
		p.refuse("$" + p.text[start:p.at] + " is taken for a drive, and no name follows")
	}
	return p.variableNamed(p.text[start:p.at])
}
