package stake

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/harness/harness/internal/lib/disk"
)

// This file tells an edit from an overwrite. Lines are compared by their words, so that a formatter changes none.

func isBinary(content []byte) bool { return strings.IndexByte(disk.Decode(content), 0) >= 0 }

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// linesOf returns the words of each line that has any, with a space between two.
func linesOf(content []byte) []string {
	var lines []string
	for line := range strings.Lines(disk.Decode(content)) {
		if words := strings.FieldsFunc(line, isNoLetter); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// linesBeyond returns the lines of some content that its base lacks.
func linesBeyond(content []byte, base map[string]bool) []string {
	return slices.DeleteFunc(linesOf(content), func(line string) bool { return base[line] })
}

// survivors returns how many lines a saved text adds to its committed version, and how many of those a later text still
// has, if perhaps wrapped or joined. With allowsEdits, a line also survives where a word or so of it has changed.
func survivors(saved, committed, later []byte, allowsEdits bool) (added, surviving int) {
	// Only so many are searched for within other lines, and a shorter one would be found by chance.
	const mostSearched, fewestWords = 200, 3
	base := setOf(linesOf(committed))
	before, after := linesBeyond(saved, base), linesBeyond(later, base)

	text := " " + strings.Join(after, " ") + " "
	if strings.Contains(text, " "+strings.Join(before, " ")+" ") {
		return len(before), len(before)
	}

	isKept, hasWord := setOf(after), sync.OnceValue(func() map[string]bool { return setOf(strings.Fields(text)) })
	for i, line := range before {
		words := strings.Fields(line)
		isSearched := i < mostSearched && len(words) >= fewestWords
		switch {
		case isKept[line], isSearched && strings.Contains(text, " "+line+" "):
			surviving++
		case isSearched && allowsEdits && hasMostOf(words, hasWord()):
			surviving++
		}
	}
	return len(before), surviving
}

// hasMostOf reports whether a set has three quarters of some words.
func hasMostOf(words []string, set map[string]bool) bool {
	found := 0
	for _, word := range words {
		if set[word] {
			found++
		}
	}
	return 4*found >= 3*len(words)
}

// sharesBytes reports whether later content has one of a few stretches of a binary file, beyond its header.
func sharesBytes(saved, later []byte) bool {
	const stretches, length = 8, 32
	for i := 1; i < stretches; i++ {
		start := len(saved) * i / stretches
		if bytes.Contains(later, saved[min(start, max(len(saved)-length, 0)):min(start+length, len(saved))]) {
			return true
		}
	}
	return false
}

// differInLayout reports whether two texts differ in nothing but what a formatter chooses: white space, the kind of
// quotes, and commas and semicolons.
func differInLayout(a, b []byte) bool {
	withoutLayout := func(content []byte) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || strings.ContainsRune(`"',;`, r) {
				return -1
			}
			return r
		}, disk.Decode(content))
	}
	return !isBinary(a) && withoutLayout(a) == withoutLayout(b)
}

// hasEdit reports whether a text has the lines that an edit added to its base, and lacks those that it removed.
func hasEdit(text, base, edited []byte) bool {
	now, before, after := setOf(linesOf(text)), setOf(linesOf(base)), setOf(linesOf(edited))
	differences := 0
	for _, lines := range []map[string]bool{before, after} {
		for line := range lines {
			if before[line] == after[line] {
				continue
			}
			if now[line] != after[line] {
				return false
			}
			differences++
		}
	}
	return differences > 0 || differInLayout(text, edited)
}
