package yamltree

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
)

// Draft is a document's text while it is edited. Each edit reports whether it could be made without changing anything
// else, and leaves the draft as it was if not.
type Draft struct {
	// Root is what the text says now.
	Root *Node

	original      []byte
	text, newline string
}

// NewDraft starts an edit of a document. The findings in its error cite file.
func NewDraft(file string, content []byte) (*Draft, error) {
	if strings.Contains(disk.PlainText(content), "\r") {
		return nil, finding.InvalidValue.In(file,
			"a line ends in a bare carriage return, so the file can't be edited safely", "save it with LF or CRLF line ends")
	}
	root, faults := Read(file, content)
	if root == nil {
		return nil, faults
	}

	d := &Draft{Root: root, original: content, text: disk.Decode(content), newline: "\n"}
	if d.text != disk.PlainText(content) {
		d.newline = "\r\n"
	}
	return d, nil
}

// Bytes returns the edited document, in the encoding that it had.
func (d *Draft) Bytes() ([]byte, error) { return disk.EncodeLike(d.original, d.text) }

// accept takes text for the draft's own, if it reads as wanted.
func (d *Draft) accept(text string, wanted *Node) bool {
	got, faults := Read("", []byte(text))
	if got == nil || len(faults) > 0 || !bytes.Equal(got.JSON(), wanted.JSON()) {
		return false
	}
	d.text = text
	d.Root = got
	return true
}

// Set gives the key at path a value, which is spelled on one line. A path leads through keys, and through the names of
// a list's items.
func (d *Draft) Set(path []string, spelling string, value *Node) bool {
	wanted := d.Root.with(path, value)

	// The maps on the way that aren't there yet are written together with the value.
	owner := d.Root
	for len(path) > 1 && owner.Child(path[0]) != nil && owner.Child(path[0]).Shape != Null {
		owner = owner.Child(path[0])
		path = path[1:]
	}
	for _, key := range slices.Backward(path[1:]) {
		spelling = "{" + key + ": " + spelling + "}"
	}

	for _, p := range owner.Pairs {
		if p.Key.Text == path[0] && d.replaceValue(p.Key, spelling, wanted) {
			return true
		}
	}
	return d.addEntry(owner, path[0]+": "+spelling, wanted)
}

func (d *Draft) replaceValue(key *Node, spelling string, wanted *Node) bool {
	text, keyStart := d.text, offsetOf(d.text, key.Place)
	start := keyStart + strings.IndexByte(text[keyStart:], ':') + 1
	for end := range valueEnds(text, start) {
		// Comments between the lines of a replaced list stay, below the new value.
		var comments string
		for _, comment := range commentsIn(text[start:end]) {
			comments += d.newline + strings.Repeat(" ", key.Place.Column-1) + comment
		}

		if d.accept(text[:start]+" "+spelling+comments+text[end:], wanted) {
			return true
		}
	}
	return false
}

// addEntry adds to a map before its closing brace, or on a line of its own after its last key.
func (d *Draft) addEntry(owner *Node, entry string, wanted *Node) bool {
	indent := strings.Repeat(" ", owner.Place.Column-1)
	for end := range valueEnds(d.text, offsetOf(d.text, owner.Place)) {
		head, rest := d.text[:end], d.text[end:]
		if strings.HasPrefix(strings.TrimLeft(rest, " \r\n"), "}") && d.accept(head+", "+entry+rest, wanted) {
			return true
		}

		isAfterLastKey := len(owner.Pairs) > 0 && end > lastKey(d.text, owner)
		if isAfterLastKey && startsWithLineEnd(rest) && d.accept(head+d.newline+indent+entry+rest, wanted) {
			return true
		}
	}
	return false
}

func startsWithLineEnd(rest string) bool { return rest == "" || rest[0] == '\r' || rest[0] == '\n' }

// valueEnds yields the offsets after start at which a value could end, nearest first.
func valueEnds(text string, start int) iter.Seq[int] {
	const most = 2000
	return func(yield func(int) bool) {
		for end, count := start, 0; end <= len(text) && count < most; end++ {
			if !mayEndValue(text[start:end], text[end:]) {
				continue
			}

			count++
			if !yield(end) {
				return
			}
		}
	}
}

func mayEndValue(value, rest string) bool {
	if startsWithLineEnd(rest) {
		// The middle of a CRLF is no end.
		return !strings.HasSuffix(value, "\r")
	}
	if value != strings.TrimRight(value, " \t\r\n") {
		return false
	}

	next := strings.TrimLeft(rest, " \t")
	isBeforeComment := strings.HasPrefix(next, "#") && next != rest
	return startsWithLineEnd(next) || next[0] == ',' || next[0] == '}' || isBeforeComment
}

func commentsIn(text string) (comments []string) {
	for _, tk := range lexer.Tokenize(text) {
		if tk.Type == token.CommentType {
			comments = append(comments, "#"+strings.TrimRight(tk.Value, "\r\n"))
		}
	}
	return comments
}

func lastKey(text string, owner *Node) int {
	last := slices.MaxFunc(owner.Pairs, func(a, b Pair) int { return a.Key.Place.Line - b.Key.Place.Line })
	return offsetOf(text, last.Key.Place)
}

func offsetOf(text string, place finding.Place) int {
	offset, number := 0, 1
	for line := range strings.Lines(text) {
		number++
		if number > place.Line {
			chars := []rune(line)
			return offset + len(string(chars[:min(len(chars), max(place.Column-1, 0))]))
		}
		offset += len(line)
	}
	return offset
}
