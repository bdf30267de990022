package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// salvage reads the parts of text that can be parsed, though the whole can't. A shell may know syntax that the parser
// doesn't, and then runs all of it. What is left goes into [Line.Unread].
func (r *reader) salvage(text string, in stream) {
	var unread []string
	read := func(source string) bool {
		stmts, err := Parse(source)
		if err != nil || !r.spend(len(source)) {
			return false
		}
		before := r.scope.after
		r.nest(func() result { return r.stmts(stmts, in) })
		r.scope.after = before
		return true
	}

	// A statement that computes a shell's text can't be placed in the source, so all of this text stands for it.
	defer func(outer string) { r.salvaging = outer }(r.salvaging)
	r.salvaging = text
	for _, words := range looseStatements(text) {
		words = withoutKeywords(words)
		if read(joinLoosely(words)) {
			continue
		}
		unread = append(unread, joinLoosely(words))
		read(joinLoosely(withUnknownWords(words)))
	}
	r.line.Unread = append(r.line.Unread, strings.Join(unread, "\n"))
}

// joinLoosely joins words, of which a here-document's body starts with its own line break.
func joinLoosely(words []string) string {
	return strings.ReplaceAll(strings.Join(words, " "), " \n", "\n")
}

// withoutKeywords strips what opens or closes a compound command around a statement.
func withoutKeywords(words []string) []string {
	const opening, closing = "! ( do elif else if then until while {", ") done end esac fi }"
	for len(words) > 0 && (listed(opening, Word(words[0])) || listed(closing, Word(words[0]))) {
		words = words[1:]
	}
	for len(words) > 0 && (words[len(words)-1] == ")" || words[len(words)-1] == "}") {
		words = words[:len(words)-1]
	}
	return words
}

// withUnknownWords makes a simple command of a statement, in which each word that can't be parsed is unknown.
func withUnknownWords(words []string) []string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = word
		if _, err := Parse(": " + word + " x"); err != nil && !strings.HasPrefix(word, "<<") && word[0] != '\n' {
			plain[i] = string(unknown)
		} else if i == 0 && syntax.IsKeyword(word) {
			plain[i] = `\` + word
		}
	}
	return plain
}

// looseStatements splits text into statements and those into words, by no more than its quotes, its substitutions and
// its here-documents. A pipeline stays one statement.
func looseStatements(text string) [][]string {
	statements := [][]string{nil}
	// documents are the statements, by index, whose here-documents start on the next line, and the words that end those.
	type document struct {
		statement int
		end       string
	}
	var documents []document

	for rest := text; rest != ""; {
		last := len(statements) - 1
		length := looseWordLength(rest)
		switch word := rest[:length]; {
		case word == " " || word == "\t" || word == "\\\n":
		case word[0] == '#':
			length = strings.IndexByte(rest+"\n", '\n')
		case word == "\n":
			for _, d := range documents {
				body := documentLength(rest[length-1:], d.end)
				statements[d.statement] = append(statements[d.statement], rest[length-1:length-1+body])
				length = min(length+body, len(rest))
			}
			documents = nil
			statements = append(statements, nil)
		case word == ";" || word == "&" || word == "&&" || word == "||":
			statements = append(statements, nil)
		default:
			statements[last] = append(statements[last], word)
			if end, ok := strings.CutPrefix(word, "<<"); ok && !strings.HasPrefix(end, "<") {
				after := strings.TrimLeft(strings.TrimPrefix(end, "-")+rest[length:], " \t")
				documents = append(documents, document{last, strings.Trim(after[:looseWordLength(after)], `\'"`)})
			}
		}
		rest = rest[length:]
	}
	return statements
}

// documentLength returns the length of a here-document, from the line break before it to the end of its last line.
func documentLength(text, end string) int {
	length := 0
	for line := range strings.Lines(text) {
		if length > 0 && strings.TrimSpace(line) == end {
			return length + len(strings.TrimSuffix(line, "\n"))
		}
		length += len(line)
	}
	return length
}

// looseWordLength returns the length of the word, the operator or the space that text starts with.
func looseWordLength(text string) int {
	for _, operator := range []string{"&&", "||", "|&", "\\\n"} {
		if strings.HasPrefix(text, operator) {
			return len(operator)
		}
	}

	// closers holds what ends each quote and substitution that is open.
	var closers []byte
	for i := 0; i < len(text); i++ {
		char, closer := text[i], byte(0)
		if len(closers) > 0 {
			closer = closers[len(closers)-1]
		}
		follows := func(chars string) bool { return i > 0 && strings.IndexByte(chars, text[i-1]) >= 0 }

		switch {
		case closer != 0 && char == closer:
			closers = closers[:len(closers)-1]
		case closer == '\'':
		case char == '\\':
			i++
		case closer == '`':
		case char == '(' && (follows("$") || (closer != '"' && i > 0)):
			closers = append(closers, ')')
		case char == '{' && follows("$"):
			closers = append(closers, '}')
		case char == '`' || char == '"' || (char == '\'' && closer != '"'):
			closers = append(closers, char)
		case closer != 0, (char == '&' || char == '|') && (follows("<>") || strings.HasPrefix(text[i:], "&>")):
		case strings.IndexByte(" \t\n;&|()", char) >= 0:
			return max(i, 1)
		}
	}
	return len(text)
}
