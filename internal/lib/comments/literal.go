package comments

import (
	"regexp"
	"strings"
	"sync"
)

// The forms of literal that a pair of quotes doesn't describe.
var forms = sync.OnceValue(func() map[trait]*regexp.Regexp {
	return map[trait]*regexp.Regexp{
		characters: regexp.MustCompile(`^'(?:[^\\\n]|\\.[\w{}]{0,9})'`),
		patterns:   regexp.MustCompile(`^/(?:[^\\/\[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+/`),
		documents:  regexp.MustCompile(`^<<[<~-]?(?: ?["'\\]| (?:[A-Z]))?\w*`),
		fenced:     regexp.MustCompile(`^(?:r(#*)"|(#+)"|R"([^\s()\\]{0,16})\(|\[(=*)\[)`),
		indented:   regexp.MustCompile(`^[|>][-+\d]*[ \t]*(?:#.*)?(?:\n|$)`),
	}
})

// window is the text in which a form is looked for, which keeps a long line from being read again and again.
func (r *scanner) window() string { return r.rest()[:min(len(r.rest()), 256)] }

// literal skips a string or its like, and reports whether one starts here.
func (r *scanner) literal() bool {
	switch char := r.text[r.at]; {
	case char == '\\' && !r.has(plainBackslash) && !strings.HasPrefix(r.rest(), "\\\n"):
		r.at = min(r.at+2, len(r.text))
		return true
	case char == '\'' && r.has(characters):
		return r.skipForm(characters)
	case char == '/' && r.has(patterns):
		head := strings.TrimRight(r.text[:r.at], " ")
		return (strings.IndexByte("(,=:[!&|?{;~\n", r.previous()) >= 0 ||
			strings.HasSuffix(head, "return") || strings.HasSuffix(head, "=>")) && r.skipForm(patterns)
	case char == '<' && r.has(documents):
		return r.document()
	case (char == '|' || char == '>') && r.has(indented):
		return r.blockScalar()
	}

	for _, q := range r.quotes {
		// In markup and in configuration, an apostrophe within a word opens nothing.
		if strings.HasPrefix(r.rest(), q.open) && (!r.has(prose) || !isWord(r.before())) && r.quoted(q) {
			return true
		}
	}
	return false
}

func (r *scanner) skipForm(form trait) bool {
	length := len(forms()[form].FindString(r.window()))
	r.at += length
	return length > 0
}

// quoted skips a string. A quote that doesn't close in time is taken for plain text.
func (r *scanner) quoted(q quote) bool {
	const deepest = 32
	if q.isFenced {
		return r.fencedString()
	}
	if r.at < r.unclosed[q.open] {
		return false
	}

	start := r.at
	for r.at += len(q.open); r.at < len(r.text) && (q.long || r.text[r.at] != '\n'); r.at++ {
		switch {
		case r.text[r.at] == '\\' && !q.raw:
			r.at++
		case strings.HasPrefix(r.rest(), q.shut):
			r.at += len(q.shut)
			return true
		case q.code != "" && strings.HasPrefix(r.rest(), q.code[:2]) && r.depth < deepest:
			r.at += 2
			r.depth++
			r.code(q.code[1:])
			r.depth--
		}
	}

	r.at = min(r.at, len(r.text))
	if q.code != "" {
		return true
	}

	if r.unclosed == nil {
		r.unclosed = map[string]int{}
	}
	r.unclosed[q.open] = r.at
	r.at = start
	return false
}

// fencedString skips a raw string whose end repeats part of its start, as r#"..."# does.
func (r *scanner) fencedString() bool {
	if r.at+1 == len(r.text) || isWord(r.text[r.at+1]) {
		return false
	}
	m := forms()[fenced].FindStringSubmatch(r.window())
	if m == nil {
		return false
	}
	shut := map[byte]string{'r': `"` + m[1], '#': `"` + m[2], 'R': ")" + m[3] + `"`, '[': "]" + m[4] + "]"}[m[0][0]]
	_, after, _ := strings.Cut(r.rest()[len(m[0]):], shut)
	r.at = len(r.text) - len(after)
	return true
}

// document notes a here-document, whose text starts on the next line.
func (r *scanner) document() bool {
	start := forms()[documents].FindString(r.window())
	word := strings.TrimLeft(start, `<~- "'\`)
	// A shift or an append looks the same, but its word is a number or in lower case.
	if word == "" || word[0] <= '9' || (word != strings.ToUpper(word) && !strings.ContainsAny(start, `~-"'\`)) ||
		(strings.HasPrefix(start, "<<<") && !r.has(attributes)) {
		r.at += len(r.window()) - len(strings.TrimLeft(r.window(), "<"))
		return true
	}
	r.at += len(start)
	if strings.ContainsAny(start, `"'`) {
		r.at = min(r.at+1, len(r.text))
	}
	r.documents = append(r.documents, word)
	return true
}

func (r *scanner) skipDocuments() {
	for _, word := range r.documents {
		start, ended := r.at, false
		if r.at < r.unclosed["<<"] {
			break
		}
		for !ended && r.at < len(r.text) {
			after, starts := strings.CutPrefix(strings.TrimSpace(r.text[r.at:r.lineEnd()]), word)
			ended = starts && strings.Trim(after, ";,)") == ""
			r.at = min(r.lineEnd()+1, len(r.text))
		}
		if !ended {
			r.unclosed = map[string]int{"<<": r.at}
			r.at = start
		}
	}
	r.documents = nil
}

// blockScalar skips YAML's text after | or >, which is all that is indented as far as its first line.
func (r *scanner) blockScalar() bool {
	if strings.IndexByte(":-", r.previous()) < 0 || !forms()[indented].MatchString(r.window()) {
		return false
	}
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	least := indent(r.text[strings.LastIndexByte(r.text[:r.at], '\n')+1:]) + 1
	for r.at = r.lineEnd(); r.at < len(r.text); {
		line, _, _ := strings.Cut(r.text[r.at+1:], "\n")
		if strings.TrimSpace(line) != "" && indent(line) < least {
			break
		}
		r.at += 1 + len(line)
	}
	return true
}
