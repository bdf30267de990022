package mask

import (
	"encoding/base64"
	"sort"
	"strconv"
	"strings"
	"sync"
)

// view is a text that was made from another, and knows where each of its parts came from.
type view struct {
	text   string
	pieces []piece
}

// piece says that a view's text from an offset on stands for the source from start to end. Unless it is an escape, the
// two are the same byte for byte.
type piece struct {
	offset, start, end int
	isEscape           bool
}

func (v view) isDecoded() bool { return len(v.pieces) > 0 }

// locate gives matches in the view the offsets that they have in its source.
func (v view) locate(matches []Match) []Match {
	pieceAt := func(offset int) int {
		return max(sort.Search(len(v.pieces), func(i int) bool { return v.pieces[i].offset > offset })-1, 0)
	}

	for i, m := range matches {
		first, last := v.pieces[pieceAt(m.Start)], v.pieces[pieceAt(m.End-1)]
		matches[i].Start, matches[i].End = first.start, last.end
		if !first.isEscape {
			matches[i].Start = min(first.start+max(m.Start-first.offset, 0), first.end-1)
		}
		if !last.isEscape {
			matches[i].End = min(last.start+m.End-last.offset, last.end)
		}
	}
	return matches
}

// unescaped returns a text with the escapes of URLs, JSON and shells read, and without a terminal's colours.
func unescaped(text string) string {
	var v viewBuilder
	if !v.addUnescaped(text, 0, len(text)) {
		return text
	}
	return v.text.String()
}

// escapedLines returns the lines of a text that have escapes, as [unescaped] reads them.
func escapedLines(text string) view {
	var v viewBuilder
	// Growing step by step would touch twice as much memory, and that is most of a short run's time.
	v.text.Grow(len(text))
	v.pieces = make([]piece, 0, min(3*(strings.Count(text, "%")+strings.Count(text, `\`)), len(text)/8))
	start := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, "%") || strings.Contains(line, `\`) || strings.Contains(line, "\x1b") {
			v.addUnescaped(text, start, start+len(line))
		}
		start += len(line)
	}
	return view{v.text.String(), v.pieces}
}

type viewBuilder struct {
	text   strings.Builder
	pieces []piece
}

func (v *viewBuilder) add(text string, start, end int, isEscape bool) {
	if text != "" {
		v.pieces = append(v.pieces, piece{v.text.Len(), start, end, isEscape})
		v.text.WriteString(text)
	}
}

// addUnescaped adds a part of a text if it has an escape, and reports that.
func (v *viewBuilder) addUnescaped(text string, start, end int) bool {
	copied := start
	for at := start; at < end; at++ {
		if char := text[at]; char != '%' && char != '\\' && char != '\x1b' {
			continue
		}
		plain, length := escapeAt(text[at:end])
		if length == 0 {
			continue
		}

		// A shell closes its quotes for a quote, and opens them again.
		if at > copied && strings.HasPrefix(text[at-1:end], `'\''`) {
			at, length = at-1, length+2
		}
		v.add(text[copied:at], copied, at, false)
		v.add(plain, at, at+length, true)
		copied = at + length
		at = copied - 1
	}

	if copied > start {
		v.add(text[copied:end], copied, end, false)
	}
	return copied > start
}

// escapeAt returns what the escape at the start of a text stands for, and its length, which is 0 if there is none.
func escapeAt(text string) (plain string, length int) {
	const longestColour = 24
	hex := func(start, end int) (uint64, bool) {
		number, err := strconv.ParseUint(text[start:min(end, len(text))], 16, 16)
		return number, err == nil && end <= len(text)
	}

	switch {
	case len(text) < 2:
	case text[0] == '%':
		if char, isHex := hex(1, 3); isHex {
			return string([]byte{byte(char)}), 3
		}
	case text[0] == '\x1b':
		rest := strings.TrimLeft(text[2:min(len(text), longestColour)], "0123456789;")
		if text[1] == '[' && rest != "" && (rest[0] == 'm' || rest[0] == 'K') {
			return "", min(len(text), longestColour) - len(rest) + 1
		}
	case text[1] == 'u':
		if char, isHex := hex(2, 6); isHex {
			return string(rune(char)), 6
		}
	case text[1] == 'n' || text[1] == 'r' || text[1] == 't':
		return string("\n\r\t"[strings.IndexByte("nrt", text[1])]), 2
	case !isAlphanumeric(text[1]):
		return text[1:2], 2
	}
	return "", 0
}

// runs is a view of all that may be base64 in a text, in the standard alphabet.
type runs struct{ view }

const (
	// shortestRun holds the shortest value that is hidden everywhere.
	shortestRun = 11
	// shortestWrapped is the least that a line has which an encoder has broken.
	shortestWrapped = 60
	// betweenRuns decodes to null bytes.
	betweenRuns = "AAAA"
)

const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// digitValues has, for each digit of either alphabet of base64, one more than its value, and else 0.
var digitValues = sync.OnceValue(func() *[256]byte {
	var values [256]byte
	for value := range len(digits) {
		values[digits[value]] = byte(value + 1)
	}
	values['-'], values['_'] = values['+'], values['/']
	return &values
})

// mayHoldText reports whether eight digits in a row of a run decode to ASCII text, as those of a secret do. That spares
// the decoding of nearly all names, paths and hashes.
func mayHoldText(run string, values *[256]byte) bool {
	isText := func(quad string) bool {
		a, b, c, d := values[quad[0]]-1, values[quad[1]]-1, values[quad[2]]-1, values[quad[3]]-1
		return isPrintable(a<<2|b>>4) && isPrintable(b<<4|c>>2) && isPrintable(c<<6|d)
	}

	// The first digit of such a group is in the lower half.
	const half = 32
	for at := range len(run) - 7 {
		if values[run[at]] <= half && values[run[at+4]] <= half && isText(run[at:]) && isText(run[at+4:]) {
			return true
		}
	}
	return false
}

func isPrintable(char byte) bool { return ' ' <= char && char <= '~' }

// nextRun returns where the next run of shortestRun digits starts, or the text's length. It tests a place from its end,
// and so skips most of a text in words.
func nextRun(text string, start int, values *[256]byte) int {
	for at := start + shortestRun - 1; at < len(text); at-- {
		if values[text[at]] == 0 {
			start, at = at+1, at+1+shortestRun
		} else if at == start {
			return start
		}
	}
	return len(text)
}

// base64Runs returns the runs in a text. Unless all are wanted, it leaves out those that hold no ASCII text.
func base64Runs(text string, wantsAll bool) runs {
	values := digitValues()
	var joined []byte
	var pieces []piece
	// wrapsAt is where the line before goes on, if an encoder has broken it.
	wrapsAt := -1
	for start := 0; start < len(text); start++ {
		if start > wrapsAt {
			start = nextRun(text, start, values)
		}
		end := start
		for end < len(text) && values[text[end]] != 0 {
			end++
		}
		run, goesOn := text[start:end], start == wrapsAt
		if run == "" || (len(run) < shortestRun && !goesOn) {
			start = end
			continue
		}

		rest, isBroken := strings.CutPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
		next := strings.TrimLeft(rest, " ")
		// A secret that starts near the end of a line shows only on the next.
		isWrapped := isBroken && len(run) >= shortestWrapped && next != "" && values[next[0]] != 0
		if isWrapped {
			wrapsAt = len(text) - len(next)
		}

		if wantsAll || goesOn || isWrapped || mayHoldText(run, values) {
			if !goesOn {
				joined = append(joined, betweenRuns...)
			}
			pieces = append(pieces, piece{len(joined), start, end, false})
			for i := range len(run) {
				joined = append(joined, digits[values[run[i]]-1])
			}
		}
		start = end
	}

	if len(pieces) == 0 {
		return runs{}
	}
	return runs{view{string(append(joined, betweenRuns...)), pieces}}
}

// decodings yields what the runs decode to from each of four starts. Encoded data may begin anywhere in a run.
func (r runs) decodings(yield func(shift int, decoded string) bool) {
	for shift := 0; shift < 4 && r.isDecoded(); shift++ {
		groups := r.text[shift:]
		decoded, _ := base64.RawStdEncoding.DecodeString(groups[:len(groups)/4*4]) // they are all digits
		if !yield(shift, string(decoded)) {
			return
		}
	}
}

// encodedBounds returns the offsets of the digits that hold any bit of some decoded bytes.
func encodedBounds(shift, start, end int) (int, int) { return shift + start*4/3, shift + (end*4+2)/3 }
