package powershell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is one argument.
type word struct {
	parts []syntax.WordPart
	// source is how it is written, and text what it says, up to the first part that is computed.
	source, text string
	// bare says that it doesn't start with a quote, a variable or a bracket. plain says that no part is computed.
	bare, plain bool
	// variable is set if it is only that variable, and inEnvironment if that is written as $env:NAME.
	variable      string
	inEnvironment bool
	// continues says that a comma follows, so that the next word is in the same list.
	continues bool
}

func operatorWord(text string) word {
	return word{parts: []syntax.WordPart{quoted(text)}, source: text, text: text, bare: true, plain: true}
}

func (w word) is(text string) bool { return w.bare && w.text == text }

// after returns the rest of a word whose text starts with a prefix.
func (w word) after(prefix string) word {
	rest := word{parts: w.parts[1:], text: strings.TrimPrefix(w.text, prefix), plain: w.plain, continues: w.continues}
	if rest.text != "" {
		rest.parts = append([]syntax.WordPart{quoted(rest.text)}, rest.parts...)
	}
	if name, isVariable := strings.CutPrefix(w.source, prefix+"$"); isVariable {
		rest.variable = strings.ToLower(name)
	}
	return rest
}

func (w word) asIs() *syntax.Word {
	return wordOf(append([]syntax.WordPart{quoted("")}, w.parts...)...)
}

// asPath returns the word as a path, in which either slash parts folders, and a wildcard counts even in quotes.
func (w word) asPath() *syntax.Word {
	path := wordOf()
	for i, part := range w.parts {
		literal, isLiteral := part.(*syntax.SglQuoted)
		if !isLiteral {
			path.Parts = append(path.Parts, part)
			continue
		}

		text := strings.ReplaceAll(literal.Value, `\`, "/")
		if rest, inHome := strings.CutPrefix(text, "~/"); inHome && i == 0 {
			path.Parts, text = append(path.Parts, unquoted("~/")), rest
		}
		for at := strings.IndexAny(text, "*?"); w.plain && at >= 0; at = strings.IndexAny(text, "*?") {
			path.Parts, text = append(path.Parts, quoted(text[:at]), unquoted(text[at:at+1])), text[at+1:]
		}
		path.Parts = append(path.Parts, quoted(text))
	}
	return path
}

// asArguments returns words as a program gets them. PowerShell expands wildcards for it, as a shell does.
func asArguments(words []word) []*syntax.Word {
	arguments := make([]*syntax.Word, len(words))
	for i, w := range words {
		startsLikePath := strings.HasPrefix(w.text, "~/") || strings.HasPrefix(w.text, `.\`)
		if w.bare && (strings.ContainsAny(w.text, "*?") || startsLikePath) {
			arguments[i] = w.asPath()
		} else {
			arguments[i] = w.asIs()
		}
	}
	return arguments
}

// wordBuilder joins the parts of a word.
type wordBuilder struct {
	word
	// pending is literal text that isn't a part yet.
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
		b.parts = append(b.parts, quoted(string(b.pending)))
	}
	if b.plain {
		b.text = string(b.pending)
	}
	b.pending = nil
	b.hasPending = false
}

func (b *wordBuilder) computed(part syntax.WordPart) {
	b.flush()
	b.parts = append(b.parts, part)
	b.plain = false
	b.variable = ""
}

func (b *wordBuilder) addVariable(written string) {
	name, inEnvironment := strings.CutPrefix(strings.ToLower(written), "env:")
	if !syntax.ValidName(name) {
		b.computed(unknownValue())
		return
	}
	if inEnvironment || name == "home" || name == "pwd" {
		name = strings.ToUpper(name)
	}
	if name == "USERPROFILE" {
		name = "HOME"
	}

	isWhole := len(b.parts) == 0 && !b.hasPending
	b.computed(variable(name))
	if isWhole {
		b.variable = name
		b.inEnvironment = inEnvironment
	}
}

func (b *wordBuilder) finish(source string) word {
	b.flush()
	b.source = source
	return b.word
}
