package inline

import "strings"

// token is a name with its dots, a string's value, or one mark.
type token struct {
	text string
	kind tokenKind
}

type tokenKind int

const (
	mark tokenKind = iota
	name
	literal
	// computed is a string with a part that only running the code would tell.
	computed
)

func (t token) is(text string) bool { return t.kind == mark && t.text == text }

// tokensOf splits code far enough to tell its calls from its strings and comments. A line break is the mark ";".
func tokensOf(code string, comment string) []token {
	var tokens []token
	for code != "" {
		length := 1
		switch first := code[0]; {
		case strings.HasPrefix(code, comment):
			length = len(code) - len(strings.TrimLeftFunc(code, func(r rune) bool { return r != '\n' }))
		case first == '\n':
			tokens = append(tokens, token{";", mark})
		case first == ' ' || first == '\t' || first == '\r':
		case first == '"' || first == '\'' || first == '`':
			var text token
			text, length = stringAt(code)
			tokens = withString(tokens, text)
		case isInName(rune(first)):
			length = len(code) - len(strings.TrimLeftFunc(code, isInName))
			tokens = append(tokens, token{code[:length], name})
		default:
			tokens = append(tokens, token{code[:1], mark})
		}
		code = code[length:]
	}
	return tokens
}

func isInName(char rune) bool {
	isLetter := (char|0x20) >= 'a' && (char|0x20) <= 'z'
	return isLetter || (char >= '0' && char <= '9') || strings.ContainsRune("_$.", char)
}

// stringAt returns the string that code starts with, and its length there.
func stringAt(code string) (token, int) {
	quote := code[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code, triple) {
		quote = triple
	}

	spansLines := len(quote) > 1 || quote == "`"
	for at := len(quote); at < len(code); at++ {
		switch {
		case code[at] == '\\':
			at++
		case strings.HasPrefix(code[at:], quote):
			text := token{code[len(quote):at], literal}
			if strings.ContainsAny(text.text, "\\\n") || strings.Contains(text.text, "${") || strings.Contains(text.text, "#{") {
				text.kind = computed
			}
			return text, at + len(quote)
		case code[at] == '\n' && !spansLines:
			// It was no string, but a quote in a pattern.
			return token{kind: computed}, at
		}
	}
	return token{kind: computed}, len(code)
}

// withString adds a string, in the place of the prefix that Python may give it.
func withString(tokens []token, text token) []token {
	last := len(tokens) - 1
	if last < 0 || tokens[last].kind != name || len(tokens[last].text) > 2 ||
		strings.Trim(tokens[last].text, "rbfRBF") != "" {
		return append(tokens, text)
	}
	if strings.ContainsAny(tokens[last].text, "fF") && strings.Contains(text.text, "{") {
		text.kind = computed
	}
	return append(tokens[:last], text)
}
