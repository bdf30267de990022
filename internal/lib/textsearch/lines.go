package textsearch

import (
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// Line is one line of a text, without its line end.
type Line struct {
	// Number counts from 1.
	Number int
	Text   string
}

// Cursor tells the lines of a text's offsets, which must not go backwards.
type Cursor struct {
	text string
	// The present line starts at start, and ends before end. That many lines end before it.
	start, end, passed int
}

// NewCursor returns a cursor at the start of a text.
func NewCursor(text string) *Cursor { return &Cursor{text: text} }

// LineAt returns the line that holds an offset.
func (c *Cursor) LineAt(offset int) Line {
	if offset >= c.end {
		start := c.start + strings.LastIndexByte(c.text[c.start:offset], '\n') + 1
		c.passed += strings.Count(c.text[c.start:start], "\n")
		c.start = start
		c.end = len(c.text)
		if length := strings.IndexByte(c.text[offset:], '\n'); length >= 0 {
			c.end = offset + length
		}
	}
	return Line{c.passed + 1, strings.TrimSuffix(c.text[c.start:c.end], "\r")}
}

// Expression is a regular expression that is tried on each line of a text.
type Expression struct {
	// required finds words of which every match has one. It is nil if none are known.
	required *Words
	// compiled is only needed for a line that has such a word.
	compiled func() *regexp.Regexp
}

// Compile reads an expression in Go's syntax.
func Compile(source string) (*Expression, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	e := &Expression{compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
	if words := requiredWords(tree); shortestOf(words) >= shortestWord {
		e.required = NewWords(words)
	}
	return e, nil
}

// Lines yields the lines that match.
func (e *Expression) Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for line := range e.candidates(text) {
			if e.compiled().MatchString(line.Text) && !yield(line) {
				return
			}
		}
	}
}

func (e *Expression) candidates(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		number := 0
		if e.required == nil {
			for line := range strings.Lines(text) {
				number++
				if !yield(Line{number, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")}) {
					return
				}
			}
			return
		}

		cursor := NewCursor(text)
		for offset := range e.required.In(text) {
			line := cursor.LineAt(offset)
			if line.Number > number && !yield(line) {
				return
			}
			number = line.Number
		}
	}
}
