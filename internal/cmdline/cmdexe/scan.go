package cmdexe

import (
	"encoding/hex"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/translated"
)

// word is one argument.
type word struct {
	parts []syntax.WordPart
	// source is how it is written, and text what it says without its variables.
	source, text string
}

func literal(text string) word { return word{[]syntax.WordPart{translated.Text(text)}, text, text} }

func (w word) node() *syntax.Word { return translated.Word(w.parts...) }

func (w word) isPlain() bool { return !strings.ContainsAny(w.source, "%!") }

func (p *parser) rest() string { return p.text[p.at:] }

// peek returns the next byte. The text ends as a line does.
func (p *parser) peek() byte {
	if p.at >= len(p.text) {
		return '\n'
	}
	return p.text[p.at]
}

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.rest(), prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) skipSpaces() {
	for p.take(" ") || p.take("\t") || p.take("^\n") {
		continue
	}
}

func (p *parser) restOfLine() {
	line, _, _ := strings.Cut(p.rest(), "\n")
	p.at += len(line)
}

// takeKeyword moves past a word in any case, and the spaces around it.
func (p *parser) takeKeyword(keyword string) bool {
	p.skipSpaces()
	rest := p.rest()
	if len(rest) < len(keyword) || !strings.EqualFold(rest[:len(keyword)], keyword) {
		return false
	}
	if len(rest) > len(keyword) && strings.IndexByte(" \t\n(", rest[len(keyword)]) < 0 {
		return false
	}

	p.at += len(keyword)
	p.skipSpaces()
	return true
}

func (p *parser) atCommandEnd() bool {
	char := p.peek()
	return char == '\n' || char == '&' || char == '|' || (char == ')' && p.brackets > 0)
}

// words reads the words and the redirects of one command.
func (p *parser) words() (words []word, redirects []*syntax.Redirect) {
	for p.skipSpaces(); !p.atCommandEnd(); p.skipSpaces() {
		if p.atRedirect() {
			redirects = append(redirects, p.redirect()...)
		} else {
			words = append(words, p.nextWord())
		}
	}
	return words, redirects
}

func (p *parser) atRedirect() bool {
	rest := p.rest()
	if len(rest) > 1 && rest[0] >= '0' && rest[0] <= '9' {
		rest = rest[1:]
	}
	return strings.HasPrefix(rest, ">") || strings.HasPrefix(rest, "<")
}

// redirect reads one. It returns none for one that only joins two streams.
func (p *parser) redirect() []*syntax.Redirect {
	redirect := &syntax.Redirect{Op: syntax.RdrOut}
	if char := p.peek(); char != '>' && char != '<' {
		redirect.N = &syntax.Lit{Value: string(char)}
		p.at++
	}
	switch {
	case p.take(">>"):
		redirect.Op = syntax.AppOut
	case p.take("<"):
		redirect.Op = syntax.RdrIn
	default:
		p.at++
	}

	joinsStreams := p.take("&")
	target := p.nextWord()
	if joinsStreams || target.source == "" {
		return nil
	}
	redirect.Word = p.As(translated.LiteralPath, target.node())
	return []*syntax.Redirect{redirect}
}

// nextWord reads a word. Quotes may open and close anywhere in it, and a caret escapes only outside them.
func (p *parser) nextWord() word {
	p.skipSpaces()
	var w word
	var pending, text []byte
	flush := func() {
		if len(pending) > 0 {
			w.parts = append(w.parts, translated.Text(string(pending)))
		}
		text, pending = append(text, pending...), nil
	}

	start, inQuotes := p.at, false
	for p.peek() != '\n' && (inQuotes || (!p.atCommandEnd() && strings.IndexByte(" \t<>", p.peek()) < 0)) {
		if parts, isVariable := p.expansion(); isVariable {
			flush()
			w.parts = append(w.parts, parts...)
			continue
		}
		if p.take(`"`) {
			inQuotes = !inQuotes
			continue
		}
		if !inQuotes && (p.take("^\n") || (p.take("^") && p.at == len(p.text))) {
			continue
		}
		pending = append(pending, p.peek())
		p.at++
	}

	flush()
	w.source, w.text = p.text[start:p.at], string(text)
	return w
}

// expansion reads a variable, an argument or the value of a loop, if one comes next.
func (p *parser) expansion() ([]syntax.WordPart, bool) {
	const longestName = 64
	mark := p.peek()
	if mark != '%' && mark != '!' {
		return nil, false
	}
	rest := p.text[p.at+1 : min(p.at+longestName, len(p.text))]
	name, _, isClosed := strings.Cut(rest, string(mark))
	plain, _, isEdited := strings.Cut(name, ":")

	switch {
	case isClosed && syntax.ValidName(plain) && (len(plain) > 1 || !strings.Contains(p.loopVariables, plain)):
		p.at += len(name) + 2
		if isEdited {
			return []syntax.WordPart{translated.Unknown()}, true
		}
		return []syntax.WordPart{variable(name)}, true
	case mark == '!':
		return nil, false
	case p.take("%~dp0"):
		return []syntax.WordPart{translated.Variable(translated.ScriptDir), translated.Text("/")}, true
	}

	// A batch file doubles the mark of a loop's variable.
	short := strings.TrimPrefix(strings.TrimPrefix(rest, "%"), "~")
	var value syntax.WordPart
	switch {
	case short == "":
		return nil, false
	case strings.Contains(p.loopVariables, short[:1]):
		value = translated.Variable(loopVariable(short[:1]))
	case short[0] == '*':
		value = translated.Text(strings.Join(p.args, translated.Separator))
	case short[0] >= '1' && int(short[0]-'1') < min(len(p.args), 9):
		value = translated.Text(p.args[short[0]-'1'])
	case strings.HasPrefix(strings.TrimPrefix(rest, "%"), "~"):
		value = translated.Unknown()
	default:
		return nil, false
	}
	p.at += 1 + len(rest) - len(short) + 1
	return []syntax.WordPart{value}, true
}

func variable(name string) syntax.WordPart {
	switch name = strings.ToUpper(name); {
	case name == "CD":
		return translated.Variable("PWD")
	case !syntax.ValidName(name):
		return translated.Unknown()
	}
	return translated.Environment(name)
}

func loopVariable(letter string) string { return "cmd_loop_" + hex.EncodeToString([]byte(letter)) }

// listSeparators are spaces to a built-in command.
const listSeparators = ",;"

// splitAt parts the words that have no quotes or variables at any of some characters.
func splitAt(separators string, words []word) []word {
	isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }

	var all []word
	for _, w := range words {
		if w.source != w.text || !strings.ContainsAny(w.text, separators) {
			all = append(all, w)
			continue
		}
		for field := range strings.FieldsFuncSeq(w.text, isSeparator) {
			all = append(all, literal(field))
		}
	}
	return all
}
