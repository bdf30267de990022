package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// Set returns the content of a sound manifest with one key, as for [Manifest.Get],
// given a value. Comments, layout and encoding stay. A list or a map is written
// in YAML's flow style, and an item from a base is amended. The key of a list may
// end in +. Whether the value suits the key is for [Load] to say.
func (m *Manifest) Set(key, value string) ([]byte, error) {
	path, target, err := m.setting(key)
	if list, adds := strings.CutSuffix(key, additionMark); adds && err != nil {
		path, target, err = m.setting(list)
		if err == nil {
			path[len(path)-1] += additionMark
		}
	}
	if err != nil {
		return nil, err
	}
	own, _ := readYAML(m.file, m.content) // Load has read it
	if _, isAddedTo := own.along(key + additionMark); isAddedTo {
		return nil, finding.InvalidValue.In(m.file, fmt.Sprintf("the manifest adds to this list, with %s+", key),
			fmt.Sprintf("set %s+, or edit the file by hand", key))
	}
	ways := spellings(value, target.Type())
	// Free-form values have no type but the one that is written: text stays text, and quotes make it so.
	if raw, freeForm := target.Interface().(json.RawMessage); freeForm {
		var unquoted *string
		quoted := json.Unmarshal([]byte(value), &unquoted) == nil && unquoted != nil
		if quoted {
			value = *unquoted
		}
		if quoted || bytes.HasPrefix(raw, []byte(`"`)) {
			ways = []string{string(jsonedit.Marshal(value))}
		}
	}
	return m.edit(key+" can't be set to that", func(d *draft) bool {
		path, isThere := d.makeRoomFor(path, m.tree)
		return isThere && slices.ContainsFunc(ways, func(spelling string) bool {
			parsed := readValue(spelling)
			return parsed != nil && (!parsed.isScalar() || parsed.text == value) && d.set(path, spelling, parsed)
		})
	})
}

// draft is a manifest's text while it is edited. YAML has many ways to end a
// value, so an edit tries the places where it could go, and takes the first that
// reads back as exactly the change that was meant.
type draft struct {
	text, newline string
	root          *node
}

func (m *Manifest) edit(failure string, change func(*draft) bool) ([]byte, error) {
	d := &draft{text: disk.Decode(m.content)}
	if strings.Contains(disk.PlainText(m.content), "\r") {
		return nil, finding.InvalidValue.In(m.file,
			"a line ends in a bare carriage return, so the file can't be edited safely", "save it with LF or CRLF line ends")
	}
	d.root, _ = readYAML(m.file, m.content)
	d.newline = "\n"
	if d.text != disk.PlainText(d.text) {
		d.newline = "\r\n"
	}
	if !change(d) {
		return nil, finding.InvalidValue.In(m.file, failure+" without changing something else",
			"write a list as [a, b]; if the key is shared through a YAML anchor, edit the file by hand")
	}
	return disk.EncodeLike(m.content, d.text)
}

// accept takes text for the draft's own, if it reads as wanted.
func (d *draft) accept(text string, wanted *node) bool {
	got, faults := readYAML(FileName, []byte(text))
	if got == nil || len(faults) > 0 || !bytes.Equal(got.json(), wanted.json()) {
		return false
	}
	d.text = text
	d.root = got
	return true
}

// set gives the key at path a value, which is spelled on one line.
func (d *draft) set(path []string, spelling string, value *node) bool {
	wanted := d.root.with(path, value)
	for edited := range d.edits(path, spelling) {
		if d.accept(edited, wanted) {
			return true
		}
	}
	return false
}

// readValue returns what a value on one line reads as, or nil.
func readValue(spelling string) *node {
	if parsed, _ := readYAML(FileName, []byte("- "+spelling)); parsed != nil && len(parsed.items) == 1 {
		return parsed.items[0]
	}
	return nil
}

// spellings returns ways to write a value for a field's type, the plainest first.
func spellings(value string, t reflect.Type) []string {
	quoted := string(jsonedit.Marshal(value))
	switch kind := t.Kind(); {
	case strings.ContainsAny(value, "\r\n"):
		return []string{quoted}
	case kind == reflect.Slice && t != reflect.TypeFor[json.RawMessage]() && !strings.HasPrefix(value, "["):
		return []string{"[" + value + "]", "[" + quoted + "]"}
	case kind == reflect.String &&
		(strings.ContainsAny(value, "[]{},#") || slices.Contains([]string{"", "~", "null"}, strings.ToLower(value))):
		return []string{quoted}
	}
	return []string{value, quoted}
}

// child returns a map's value by key, or a list's item by name.
func (n *node) child(name string) *node {
	if n == nil {
		return nil
	}
	for _, item := range n.items {
		if item.name() == name {
			return item
		}
	}
	return n.get(name)
}

// with returns a copy of n that has value at path.
func (n *node) with(path []string, value *node) *node {
	if len(path) == 0 {
		return value
	}
	if n == nil || n.shape == shapeNull {
		n = &node{shape: shapeMap}
	}
	old, next := n.child(path[0]), *n
	if at := slices.Index(n.items, old); at >= 0 {
		next.items = slices.Clone(n.items)
		next.items[at] = old.with(path[1:], value)
		return &next
	}
	others := slices.DeleteFunc(slices.Clone(n.pairs), func(p pair) bool { return p.key.text == path[0] })
	next.pairs = slices.Concat(others, []pair{{&node{text: path[0]}, old.with(path[1:], value)}})
	return &next
}

// edits yields the texts that may hold value at path.
func (d *draft) edits(path []string, value string) iter.Seq[string] {
	text, newline, owner := d.text, d.newline, d.root
	for len(path) > 1 && owner.child(path[0]) != nil && owner.child(path[0]).shape != shapeNull {
		owner = owner.child(path[0])
		path = path[1:]
	}
	for _, key := range slices.Backward(path[1:]) {
		value = "{" + key + ": " + value + "}"
	}
	return func(yield func(string) bool) {
		for _, p := range owner.pairs {
			if p.key.text != path[0] {
				continue
			}
			key := offsetOf(text, p.key.place)
			start := key + strings.IndexByte(text[key:], ':') + 1
			for end := range ends(text, start) {
				// Comments between the lines of a replaced list stay, below the new value.
				var comments string
				for _, comment := range commentsIn(text[start:end]) {
					comments += newline + strings.Repeat(" ", p.key.place.Column-1) + comment
				}
				if !yield(text[:start] + " " + value + comments + text[end:]) {
					return
				}
			}
		}
		indent, entry := strings.Repeat(" ", owner.place.Column-1), path[0]+": "+value
		for end := range ends(text, offsetOf(text, owner.place)) {
			rest := text[end:]
			if strings.HasPrefix(strings.TrimLeft(rest, " \r\n"), "}") && !yield(text[:end]+", "+entry+rest) {
				return
			}
			lineEnds := rest == "" || rest[0] == '\r' || rest[0] == '\n'
			if len(owner.pairs) > 0 && lineEnds && end > lastKey(text, owner) && !yield(text[:end]+newline+indent+entry+rest) {
				return
			}
		}
	}
}

func commentsIn(text string) (comments []string) {
	for _, tk := range lexer.Tokenize(text) {
		if tk.Type == token.CommentType {
			comments = append(comments, "#"+strings.TrimRight(tk.Value, "\r\n"))
		}
	}
	return comments
}

func lastKey(text string, owner *node) int {
	last := slices.MaxFunc(owner.pairs, func(a, b pair) int { return a.key.place.Line - b.key.place.Line })
	return offsetOf(text, last.key.place)
}

// ends yields the offsets after start at which a value could end, nearest first.
func ends(text string, start int) iter.Seq[int] {
	const most = 2000
	return func(yield func(int) bool) {
		for end, count := start, 0; end <= len(text) && count < most; end++ {
			rest := strings.TrimLeft(text[end:], " \t")
			afterText := end == start || !strings.ContainsRune(" \t\r\n", rune(text[end-1]))
			atLineEnd := end == len(text) || text[end] == '\r' || (text[end] == '\n' && text[end-1] != '\r')
			if atLineEnd ||
				(afterText &&
					(rest == "" || strings.ContainsRune(",}\r\n", rune(rest[0])) || (rest[0] == '#' && text[end] != '#'))) {
				count++
				if !yield(end) {
					return
				}
			}
		}
	}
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
