// Package textsearch finds words and regular expressions in long texts, in one pass. Go's regexp alone takes a tenth of
// a second for a megabyte, which a tool call can't spare.
package textsearch

import (
	"iter"
	"strings"
)

// shortestWord is in bytes.
const shortestWord = 2

// Words finds any of some words, in either case of their ASCII letters.
type Words struct {
	words []string
	// starts has a bit for each pair of bytes that starts a word, and byFirst the words' indexes by their first byte.
	starts  [1 << 16 / 64]uint64
	byFirst [256][]int
}

// NewWords returns a finder for words of at least two bytes.
func NewWords(words []string) *Words {
	w := &Words{words: words}
	for i, word := range words {
		pair := pairOf(fold(word[0]), fold(word[1]))
		w.starts[pair/64] |= 1 << (pair % 64)
		w.byFirst[fold(word[0])] = append(w.byFirst[fold(word[0])], i)
	}
	return w
}

// fold makes the two cases of an ASCII letter one byte. It also joins some other pairs, which a comparison then tells
// apart.
func fold(char byte) byte { return char | 0x20 }

func pairOf(first, second byte) uint16 { return uint16(first)<<8 | uint16(second) }

// In yields the offset of each occurrence in a text, in order, with the index of its word.
func (w *Words) In(text string) iter.Seq2[int, int] {
	return func(yield func(offset, word int) bool) {
		for at := range len(text) - 1 {
			first := fold(text[at])
			if pair := pairOf(first, fold(text[at+1])); w.starts[pair/64]&(1<<(pair%64)) == 0 {
				continue
			}
			for _, i := range w.byFirst[first] {
				if startsWith(text[at:], w.words[i]) && !yield(at, i) {
					return
				}
			}
		}
	}
}

func startsWith(text, word string) bool {
	last := len(word) - 1
	return len(text) > last && fold(text[last]) == fold(word[last]) && strings.EqualFold(text[:len(word)], word)
}
