// Package secret finds credentials of well-known shapes, and private keys, in text.
package secret

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/harness/harness/internal/lib/textsearch"
)

// Found is a credential in a text.
type Found struct {
	// Kind names it, with its article.
	Kind string
	// Start and End are the offsets of the secret.
	Start, End int
}

// longest is how many bytes of a credential are looked at.
const longest = 4 << 10

// candidate is one start of a shape.
type candidate struct {
	shape
	start string
	// compiled is rest, which is compiled when its start first turns up.
	compiled func() *regexp.Regexp
}

var finder = sync.OnceValues(func() (*textsearch.Words, []candidate) {
	var candidates []candidate
	var starts []string
	for _, s := range append(slices.Clip(shapes), privateKey, passwordInAddress) {
		compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^" + s.rest) })
		for start := range strings.FieldsSeq(s.starts) {
			candidates = append(candidates, candidate{s, start, compiled})
			starts = append(starts, start)
		}
	}
	return textsearch.NewWords(starts), candidates
})

// In yields the credentials in a text, in order. It spares placeholders.
func In(text string) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		starts, candidates := finder()
		end := 0
		for offset, i := range starts.In(text) {
			if offset < end {
				continue
			}
			found, matchEnd := candidates[i].at(text, offset)
			end = max(end, matchEnd)
			if found.Kind != "" && !yield(found) {
				return
			}
		}
	}
}

// at returns the credential that starts at an offset, or the zero value, and where the text that has its shape ends.
func (c candidate) at(text string, offset int) (found Found, end int) {
	rest, hasStart := strings.CutPrefix(text[offset:], c.start)
	startsInText := c.shape == privateKey || c.shape == passwordInAddress
	if !hasStart || (!startsInText && continuesWord(text, offset)) {
		return Found{}, 0
	}

	// Most addresses have no password, and there may be thousands.
	if c.shape == passwordInAddress && !hasUser(rest) {
		return Found{}, 0
	}

	bounds := c.compiled().FindStringSubmatchIndex(rest[:min(len(rest), longest)])
	if bounds == nil {
		return Found{}, 0
	}

	restAt := offset + len(c.start)
	whole := rest[:bounds[1]]
	found = Found{c.kind, offset, restAt + len(whole)}
	value := whole
	if startsInText {
		found = Found{c.kind, restAt + bounds[2], restAt + bounds[3]}
		value = text[found.Start:found.End]
	}
	if hasPlaceholderWord(whole) || !c.looksRandom(value) {
		return Found{}, restAt + len(whole)
	}
	return found, restAt + len(whole)
}

// hasUser reports whether an address, after its scheme, has an @ before its path.
func hasUser(address string) bool {
	end := strings.IndexAny(address[:min(len(address), longest)], "@/ \n")
	return end >= 0 && address[end] == '@'
}

// continuesWord reports whether an offset is in the middle of a name or of encoded data. An escaped line break ends a
// word.
func continuesWord(text string, offset int) bool {
	if offset == 0 || strings.HasSuffix(text[:offset], `\n`) {
		return false
	}
	before := rune(text[offset-1])
	return before <= unicode.MaxASCII && (unicode.IsLetter(before) || unicode.IsDigit(before) || before == '+')
}

func hasPlaceholderWord(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(placeholderWords, func(word string) bool { return strings.Contains(lower, word) })
}

// looksRandom reports whether a value could have been generated. One that a person made up repeats or counts, or is in
// words.
func (c candidate) looksRandom(value string) bool {
	const fewestCharacters = 4
	// The start of a key's body is the same for all keys of its type, and has long runs.
	if c.shape == privateKey {
		return strings.Trim(value, value[:1]) != ""
	}

	patterned := 0
	characters := map[byte]bool{}
	for i := range len(value) {
		characters[value[i]] = true
		if i > 0 && (value[i] == value[i-1] || value[i] == value[i-1]+1) {
			patterned++
		}
	}

	hasDigit := strings.ContainsFunc(value, unicode.IsDigit)
	hasCapital := strings.ContainsFunc(value, unicode.IsUpper)
	if c.shape == passwordInAddress && (!hasDigit || strings.Contains(strings.ToLower(value), "pass")) {
		return false
	}
	return (hasDigit || hasCapital) && len(characters) >= fewestCharacters && patterned < len(value)*3/4
}

// Redacted stands for a credential in a message or in the journal.
const Redacted = "[redacted]"

// Masked returns a text with each credential replaced by a mark.
func Masked(text, mark string) string {
	var masked strings.Builder
	end := 0
	for found := range In(text) {
		masked.WriteString(text[end:found.Start] + mark)
		end = found.End
	}
	return masked.String() + text[end:]
}
