// Package ui prints for people, or prints the same results as JSON.
//
// A result goes to standard output, and the reason why a verb failed goes to
// standard error. A message is lower case, names the cause, and has a fix on a
// line of its own. All text passes through [Printer.line], so nothing from a
// file or an agent can drive the terminal.
package ui

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/harness/harness/internal/cli/options"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/phrase"
)

// Printer writes to one stream.
type Printer struct {
	out             io.Writer
	color, terminal bool
	format          options.Format
}

// New returns a printer for a stream.
func New(out *os.File, o options.Options) Printer {
	terminal := term.IsTerminal(int(out.Fd())) && readsEscapes(out)
	auto := os.Getenv("NO_COLOR") == "" && terminal
	return Printer{
		out:      out,
		color:    o.Color == options.Always || (o.Color == options.Auto && auto),
		terminal: terminal,
		format:   o.Format,
	}
}

// Format returns the form in which it prints a result.
func (p Printer) Format() options.Format { return p.format }

// Show prints a result as JSON, or for people with text.
func Show[T any](p Printer, result T, text func(Printer, T)) {
	if p.format == options.JSON {
		p.json(jsonedit.Marshal(result))
	} else {
		text(p, result)
	}
}

func (p Printer) json(value json.RawMessage) {
	var out bytes.Buffer
	_ = json.Indent(&out, value, "", "  ") // the input is JSON
	// JSON escapes the ASCII controls, but not the others that terminals obey.
	p.Raw([]byte(escape(out.String(), func(char rune) string {
		if char == '\n' {
			return "\n"
		}
		return fmt.Sprintf(`\u%04x`, char)
	}) + "\n"))
}

// Raw prints text that harness itself made.
func (p Printer) Raw(text []byte) { _, _ = p.out.Write(text) }

// Progress returns a function that shows a count of some things on a terminal, in a line that it clears at the end.
func (p Printer) Progress(things string) func(done, all int) {
	return func(done, all int) {
		if p.terminal && done < all {
			p.Raw(fmt.Appendf(nil, "\r%d of %d %s", done, all, things))
		} else if p.terminal {
			p.Raw([]byte("\r\x1b[K"))
		}
	}
}

// style is the parameter of an ANSI colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// span is a piece of a line in one style.
type span struct {
	style style
	text  string
}

func (s style) of(format string, args ...any) span { return span{s, fmt.Sprintf(format, args...)} }

func (p Printer) line(spans ...span) {
	var out strings.Builder
	for _, s := range spans {
		text := escape(s.text, func(char rune) string {
			if char == '\t' {
				return "\t"
			}
			return strings.Trim(strconv.QuoteRuneToASCII(char), "'")
		})
		if p.color && s.style != plain {
			text = "\x1b[" + string(s.style) + "m" + text + "\x1b[0m"
		}
		out.WriteString(text)
	}
	p.Raw([]byte(out.String() + "\n"))
}

// table prints rows with their cells in columns.
func (p Printer) table(rows [][]span) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell.text))
		}
	}

	for _, row := range rows {
		for row[len(row)-1].text == "" && len(row) > 1 {
			row = row[:len(row)-1]
		}
		var spans []span
		for i, cell := range row {
			spans = append(spans, cell, span{plain, strings.Repeat(" ", widths[i]+2-utf8.RuneCountInString(cell.text))})
		}
		p.line(spans[:len(spans)-1]...)
	}
}

// tableUnder prints rows under a title, if there are any.
func (p Printer) tableUnder(title span, rows [][]span) {
	if len(rows) > 0 {
		p.line(title)
		p.table(rows)
	}
}

// say prints a plain line.
func (p Printer) say(format string, args ...any) { p.line(plain.of(format, args...)) }

// escape spells out the characters that move the cursor or reorder text.
func escape(text string, spell func(rune) string) string {
	var out strings.Builder
	for _, char := range text {
		if unicode.IsControl(char) || unicode.Is(unicode.Bidi_Control, char) {
			out.WriteString(spell(char))
		} else {
			out.WriteRune(char)
		}
	}
	return out.String()
}

// count is [phrase.Count] without commas, as the tables beside it have their numbers.
func count(n int, noun string) string { return fmt.Sprint(n, " ", phrase.Noun(n, noun)) }
