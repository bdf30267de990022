package powershell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// scanner splits PowerShell's text into statements and words.
type scanner struct {
	*parser
	text string
	at   int
}

func (s *scanner) take(prefix string) bool {
	found := strings.HasPrefix(s.text[s.at:], prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

// until returns the text up to an end, and moves past that.
func (s *scanner) until(end string) string {
	text, _, _ := strings.Cut(s.text[s.at:], end)
	s.at = min(s.at+len(text)+len(end), len(s.text))
	return text
}

// statement reads one command. It returns the operator that ends it too.
func (s *scanner) statement() (words []word, redirects []*syntax.Redirect, separator string) {
	for s.at < len(s.text) {
		switch start := s.at; {
		case s.take(" "), s.take("\t"), s.take("\r"), s.take("`\n"), s.take("`\r\n"):
		case s.take("<#"):
			s.until("#>")
		case s.take("#"):
			s.until("\n")
			return words, redirects, ";"
		case s.take("&&"), s.take("||"), s.take("|"):
			return words, redirects, s.text[start:s.at]
		case s.take(";"), s.take("\n"), len(words) > 0 && s.take("&"):
			return words, redirects, ";"
		case len(words) > 0 && s.take(","):
			words[len(words)-1].continues = true
		case s.take("&"), len(words) == 1 && words[0].variable != "" && s.take("="):
			words = append(words, operatorWord(s.text[start:s.at]))
		default:
			if redirect, isRedirect := s.redirect(); !isRedirect {
				words = append(words, s.word(len(words) == 0))
			} else if redirect != nil {
				redirects = append(redirects, redirect)
			}
		}
	}
	return words, redirects, ";"
}

// redirect reads one, if it comes next. One that only joins two streams is nil.
func (s *scanner) redirect() (*syntax.Redirect, bool) {
	start := s.at
	redirect := &syntax.Redirect{Op: syntax.RdrOut, Word: fixed("/dev/null")[0]}
	if !s.take("*") && strings.IndexByte("123456", s.text[s.at]) >= 0 {
		s.at++
		redirect.N = &syntax.Lit{Value: s.text[start:s.at]}
	}
	if !s.take(">") {
		s.at = start
		return nil, false
	}

	if s.take(">") {
		redirect.Op = syntax.AppOut
	}
	if s.take("&1") || s.take("&2") {
		return nil, true
	}
	s.at = len(s.text) - len(strings.TrimLeft(s.text[s.at:], " \t"))
	if target := s.word(false); target.variable != "null" && len(target.parts) > 0 {
		redirect.Word = target.asPath()
	}
	return redirect, true
}

// word reads one word. At the start of a statement, a variable ends before an equals sign.
func (s *scanner) word(isFirst bool) word {
	b := wordBuilder{word: word{plain: true}}
	start := s.at
	for s.at < len(s.text) {
		char := s.text[s.at]
		endsWord := strings.IndexByte(" \t\r\n;|,>&", char) >= 0 || (char == '=' && isFirst && b.variable != "")
		// A block, or the condition of a keyword, is a word of its own.
		if s.at > start && (endsWord || char == '{' || (char == '(' && isKeyword(b.text))) {
			break
		}

		b.bare = b.bare || (s.at == start && strings.IndexByte(`'"$@({`, char) < 0)
		switch {
		case s.take("@'"):
			b.literal(strings.TrimLeft(s.until("\n'@"), "\r\n"))
		case s.take(`@"`):
			inner := scanner{s.parser, strings.TrimLeft(s.until("\n\"@"), "\r\n"), 0}
			inner.expandable(&b, 0)
		case s.take("'"):
			b.literal(s.until("'"))
			for s.take("'") {
				b.literal("'" + s.until("'"))
			}
		case s.take(`"`):
			b.literal("")
			s.expandable(&b, '"')
		case s.take("("), s.take("@("):
			// A method can do anything, as in (Get-Item a).Delete().
			if strings.HasSuffix(strings.TrimRight(s.text[start:s.at-1], nameCharacters), ".") {
				s.Unread = append(s.Unread, s.text[start:s.at])
			}
			b.computed(outputOf(s.script(s.enclosed('(', ')'))...))
		case s.take("{"):
			b.computed(outputOf(s.script(s.enclosed('{', '}'))...))
			return b.finish(s.text[start:s.at])
		case s.take("@{"):
			s.enclosed('{', '}')
			b.computed(unknownValue())
		default:
			s.character(&b)
		}
	}
	return b.finish(s.text[start:s.at])
}

// expandable reads text in which variables count, up to a closing quote or, with none, to its end.
func (s *scanner) expandable(b *wordBuilder, closer byte) {
	for s.at < len(s.text) {
		switch {
		case closer != 0 && s.take(`""`):
			b.literal(`"`)
		case closer != 0 && s.take(`"`):
			return
		default:
			s.character(b)
		}
	}
}

// character reads an escape, a variable, a subexpression or one plain byte.
func (s *scanner) character(b *wordBuilder) {
	switch {
	case s.take("`n"):
		b.literal("\n")
		return
	case s.take("`"):
	case s.take("$("):
		b.computed(outputOf(s.script(s.enclosed('(', ')'))...))
		return
	case s.take("${"):
		b.addVariable(s.until("}"))
		return
	case s.take("$"):
		rest := s.text[s.at:]
		name := rest[:len(rest)-len(strings.TrimLeft(rest, nameCharacters+":"))]
		s.at += len(name)
		b.addVariable(name)
		return
	}

	end := min(s.at+1, len(s.text))
	b.literal(s.text[s.at:end])
	s.at = end
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// enclosed returns the text up to the bracket that closes an open one, and moves past that.
func (s *scanner) enclosed(opener, closer byte) string {
	start := s.at
	for depth := 1; s.at < len(s.text); {
		char := s.text[s.at]
		s.at++
		switch {
		case char == '`':
			s.at = min(s.at+1, len(s.text))
		case char == '\'' || char == '"':
			s.until(string(char))
		case char == opener:
			depth++
		case char == closer && depth == 1:
			return s.text[start : s.at-1]
		case char == closer:
			depth--
		}
	}
	return s.text[start:]
}
