// Package phrase puts an agent's or a user's text into a message, so that it stays short and can't drive a terminal.
package phrase

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Quoted returns text on one line, short, and in backquotes. Its own become single quotes, so that it can't end early.
func Quoted(text string) string {
	return "`" + strings.ReplaceAll(Printable(text, 160), "`", "'") + "`"
}

// Printable returns text on one line, cut after that many characters.
func Printable(text string, longest int) string {
	line := []rune(strings.Join(strings.Fields(text[:min(len(text), 8*longest)]), " "))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	for i, char := range line {
		if drivesTerminal(char) {
			line[i] = unicode.ReplacementChar
		}
	}
	return string(line)
}

func drivesTerminal(char rune) bool {
	return unicode.IsControl(char) || unicode.Is(unicode.Bidi_Control, char)
}

// Harmless returns a text of many lines with a replacement for each character that could drive a terminal.
func Harmless(text string) string {
	return strings.Map(func(char rune) rune {
		if char != '\n' && drivesTerminal(char) {
			return unicode.ReplacementChar
		}
		return char
	}, text)
}

// List joins names with commas.
func List[S ~string](names []S) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}

// LastLines returns the end of a program's output as plain text.
func LastLines(output []byte) string {
	const mostLines, mostRunes = 40, 4000
	escapes := regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)?|[ -/]*[0-~])`)
	lines := strings.Split(strings.TrimSpace(escapes.ReplaceAllString(string(output), "")), "\n")
	lines = lines[max(0, len(lines)-mostLines):]
	for i, line := range lines {
		// A progress bar writes over its line.
		line = strings.TrimRight(line, "\r")
		line = line[strings.LastIndexByte(line, '\r')+1:]
		lines[i] = strings.Map(func(char rune) rune {
			if char != '\t' && drivesTerminal(char) {
				return -1
			}
			return char
		}, line)
	}
	text := []rune(strings.Join(lines, "\n"))
	return string(text[max(0, len(text)-mostRunes):])
}

// FirstFew is [List] for the first five names, and a count of the rest.
func FirstFew[S ~string](names []S) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", List(names[:most]), len(names)-most)
	}
	return List(names)
}

// Brief is [FirstFew] for a message's first line. It has one name, and as many more as stay short.
func Brief[S ~string](names []S) string {
	const most, longest = 5, 60
	shown := min(len(names), most)
	for shown > 1 && len(List(names[:shown])) > longest {
		shown--
	}

	if shown < len(names) {
		return fmt.Sprintf("%s and %s more", List(names[:shown]), Number(len(names)-shown))
	}
	return List(names)
}

// Number spells a count with commas, as in 4,210.
func Number(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Count returns a [Number] with its noun.
func Count(n int, noun string) string { return Number(n) + " " + Noun(n, noun) }

// Noun returns the form that goes with a number, of a noun whose plural ends in s.
func Noun(n int, singular string) string {
	if n == 1 {
		return singular
	}
	return singular + "s"
}
