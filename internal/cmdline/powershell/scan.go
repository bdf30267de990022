package powershell

import "strings"

// unknownValue is shell text for a value that only running the line would tell.
const unknownValue = `"$powershell_value"`

// word is one argument.
type word struct {
	// shell is its spelling for the shell, and text what it says, up to the first part that is computed.
	shell, text string
	// bare says that it doesn't start with a quote, a variable or a bracket. plain says that no part is computed.
	bare, plain bool
	// variable is set if it is only that variable, and inEnvironment if that is written as $env:NAME.
	variable      string
	inEnvironment bool
	// continues says that a comma follows, so that the next word is in the same list.
	continues bool
}

func (w word) is(text string) bool { return w.bare && w.text == text }

// after returns the rest of a word whose text starts with a prefix that has no quote.
func (w word) after(prefix string) word {
	return word{
		shell:     "'" + strings.TrimPrefix(w.shell, "'"+prefix),
		text:      strings.TrimPrefix(w.text, prefix),
		plain:     w.plain,
		continues: w.continues,
	}
}

// asPath spells the word as a path, in which either slash parts folders, and a wildcard counts even in quotes.
func (w word) asPath() string {
	path := strings.NewReplacer(`'\''`, `'\''`, `\`, "/").Replace(w.shell)
	if rest, ok := strings.CutPrefix(path, "'~/"); ok {
		path = "~/'" + rest
	}
	if w.plain {
		path = strings.NewReplacer("*", "'*'", "?", "'?'").Replace(path)
	}
	return path
}

func spell(words []word) string {
	spelled := make([]string, len(words))
	for i, w := range words {
		spelled[i] = w.shell
		// PowerShell expands these for a program, as a shell does.
		startsLikePath := strings.HasPrefix(w.text, "~/") || strings.HasPrefix(w.text, `.\`)
		if w.bare && (strings.ContainsAny(w.text, "*?") || startsLikePath) {
			spelled[i] = w.asPath()
		}
	}
	return strings.Join(spelled, " ")
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// scanner splits PowerShell's text into statements and words.
type scanner struct {
	*translator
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

// statement reads one command. It returns its redirects as shell text, and the shell's operator for what ends it.
func (s *scanner) statement() (words []word, redirects []string, separator string) {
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
			words = append(words, word{text: s.text[start:s.at], shell: quote(s.text[start:s.at]), bare: true, plain: true})
		default:
			if redirect, ok := s.redirect(); ok {
				redirects = append(redirects, redirect)
			} else {
				words = append(words, s.word(len(words) == 0))
			}
		}
	}
	return words, redirects, ";"
}

func (s *scanner) redirect() (string, bool) {
	start := s.at
	if strings.IndexByte("123456*", s.text[s.at]) >= 0 {
		s.at++
	}
	stream := strings.Trim(s.text[start:s.at], "*")
	if !s.take(">") {
		s.at = start
		return "", false
	}
	operator := ">"
	if s.take(">") {
		operator = ">>"
	}
	if s.take("&1") || s.take("&2") {
		return "", true
	}
	s.at = len(s.text) - len(strings.TrimLeft(s.text[s.at:], " \t"))
	if target := s.word(false); target.variable != "null" && target.shell != "" {
		return stream + operator + target.asPath(), true
	}
	return stream + ">/dev/null", true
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
			inner := scanner{s.translator, strings.TrimLeft(s.until("\n\"@"), "\r\n"), 0}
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
			b.computed(`"$( ` + s.script(s.enclosed('(', ')')) + `)"`)
		case s.take("{"):
			b.computed(`"$( ` + s.script(s.enclosed('{', '}')) + `)"`)
			return b.finish()
		case s.take("@{"):
			s.enclosed('{', '}')
			b.computed(unknownValue)
		default:
			s.character(&b)
		}
	}
	return b.finish()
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
		b.computed(`"$( ` + s.script(s.enclosed('(', ')')) + `)"`)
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

// wordBuilder joins the parts of a word.
type wordBuilder struct {
	word
	// pending is literal text that isn't spelled yet.
	pending    []byte
	hasPending bool
}

func (b *wordBuilder) literal(text string) {
	b.pending = append(b.pending, text...)
	b.hasPending = true
	b.variable = ""
	// Only a short word is compared with a keyword before it is finished.
	if b.plain && len(b.pending) < len("function ") {
		b.text = string(b.pending)
	}
}

func (b *wordBuilder) flush() {
	if b.hasPending {
		b.shell += quote(string(b.pending))
	}
	if b.plain {
		b.text = string(b.pending)
	}
	b.pending = nil
	b.hasPending = false
}

func (b *wordBuilder) computed(shell string) {
	b.flush()
	b.shell += shell
	b.plain = false
	b.variable = ""
}

func (b *wordBuilder) addVariable(written string) {
	name, inEnvironment := strings.CutPrefix(strings.ToLower(written), "env:")
	if name == "" || strings.Trim(name, nameCharacters) != "" || (name[0] >= '0' && name[0] <= '9') {
		b.computed(unknownValue)
		return
	}
	if inEnvironment || name == "home" || name == "pwd" {
		name = strings.ToUpper(name)
	}
	if name == "USERPROFILE" {
		name = "HOME"
	}
	isWhole := b.shell == "" && !b.hasPending
	b.computed(`"${` + name + `}"`)
	if isWhole {
		b.variable = name
		b.inEnvironment = inEnvironment
	}
}

func (b *wordBuilder) finish() word {
	b.flush()
	return b.word
}
