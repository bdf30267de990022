package manifest

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
)

// WithHooks returns the content of a sound manifest in which each hook given
// replaces its namesake or is added, and those named in drop are gone. Comments,
// layout and encoding stay.
func (m *Manifest) WithHooks(put []Hook, drop []Name) ([]byte, error) {
	return m.edit("the hooks can't be written", func(d *draft) bool {
		var added []*node
		for _, hook := range put {
			item := nodeOf(gjson.ParseBytes(jsonedit.Marshal(hook)))
			if timeout := item.get("timeout"); timeout != nil {
				timeout.text = hook.Timeout.String()
			}
			if old := d.root.child("hooks").child(string(hook.Name)); old == nil {
				added = append(added, item)
			} else if !d.revise("hooks", old, item) {
				return false
			}
		}
		for _, name := range drop {
			if old := d.root.child("hooks").child(string(name)); old != nil && !d.splice("hooks", old) {
				return false
			}
		}
		return len(added) == 0 || d.put("hooks", added...)
	})
}

func nodeOf(value gjson.Result) *node {
	n := &node{
		text: value.Raw,
		shape: map[gjson.Type]shape{
			gjson.Null: shapeNull, gjson.Number: shapeNumber,
			gjson.True: shapeBool, gjson.False: shapeBool,
		}[value.Type],
	}
	switch {
	case value.Type == gjson.String:
		n.shape = shapeText
		n.text = value.Str
	case value.IsArray():
		n.shape = shapeList
		for _, item := range value.Array() {
			n.items = append(n.items, nodeOf(item))
		}
	case value.IsObject():
		n.shape = shapeMap
		for key, member := range value.ForEach {
			n.pairs = append(n.pairs, pair{nodeOf(key), nodeOf(member)})
		}
	}
	return n
}

// put adds items to the end of a top-level list.
func (d *draft) put(list string, items ...*node) bool { return d.splice(list, nil, items...) }

// revise makes an item another, key by key unless it loses one.
func (d *draft) revise(list string, old, item *node) bool {
	if slices.ContainsFunc(old.pairs, func(p pair) bool { return item.get(p.key.text) == nil }) {
		return d.splice(list, old, item)
	}
	for _, p := range item.pairs {
		was := old.get(p.key.text)
		if was != nil &&
			(bytes.Equal(was.json(), p.value.json()) || (p.key.text == "timeout" && sameDuration(was.text, p.value.text))) {
			continue
		}
		if !d.set([]string{list, item.name(), p.key.text}, p.value.flow(), p.value) {
			return d.splice(list, d.root.child(list).child(item.name()), item)
		}
	}
	return true
}

func sameDuration(a, b string) bool {
	var first, second Duration
	return first.parse(a) == nil && second.parse(b) == nil && first == second
}

// splice puts items in the place of one of a top-level list or, if old is nil, at its end.
func (d *draft) splice(list string, old *node, items ...*node) bool {
	was, next := d.root.get(list), &node{shape: shapeList}
	if was != nil {
		next.items = slices.Clone(was.items)
	}
	if at := slices.Index(next.items, old); at >= 0 {
		next.items = slices.Replace(next.items, at, at+1, items...)
	} else {
		next.items = append(next.items, items...)
	}
	wanted := next
	if len(next.items) == 0 {
		wanted = &node{shape: shapeNull}
	}
	return d.accept(d.inBlocks(list, old, items), d.root.with([]string{list}, wanted)) ||
		d.set([]string{list}, next.flow(), next)
}

// inBlocks returns the text of a splice, if the list is written with dashes or not at all.
func (d *draft) inBlocks(list string, old *node, items []*node) string {
	// Each line keeps its own end, since a file may have both kinds.
	lacksLastEnd := !strings.HasSuffix(d.text, "\n")
	lines, was := slices.Collect(strings.Lines(d.text)), d.root.get(list)
	if lacksLastEnd {
		lines[len(lines)-1] += d.newline
	}
	indent, start, end := strings.Repeat(" ", d.root.place.Column+1), len(lines), len(lines)
	var written []string
	switch {
	case was == nil:
		written = []string{"", indent[2:] + list + ":"}
	case len(was.items) == 0:
		start = was.place.Line
		end = was.place.Line
		lines[start-1] = strings.Replace(lines[start-1], " []", "", 1)
	case old == nil:
		indent, _, end = itemLines(lines, was.items[len(was.items)-1])
		start = end
	default:
		indent, start, end = itemLines(lines, old)
		for _, comment := range commentsIn(strings.Join(lines[start:end], "")) {
			written = append(written, indent+comment)
		}
	}
	for _, item := range items {
		if item.lines != nil {
			written = append(written, indented(item.lines, indent)...)
			continue
		}
		lead := "- "
		for _, p := range item.pairs {
			written = append(written, indent+lead+p.key.flow()+": "+p.value.block())
			lead = "  "
		}
	}
	for i := range written {
		written[i] += d.newline
	}
	text := strings.Join(slices.Replace(lines, start, end, written...), "")
	if lacksLastEnd {
		return strings.TrimSuffix(text, d.newline)
	}
	return text
}

// itemLines returns the indentation of an item's dash, and the lines that the item takes.
func itemLines(lines []string, item *node) (indent string, start, end int) {
	start = min(item.place.Line, len(lines)) - 1
	for start > 0 && !strings.HasPrefix(strings.TrimSpace(lines[start]), "-") {
		start--
	}
	indent = lines[start][:len(lines[start])-len(strings.TrimLeft(lines[start], " "))]
	end = start + 1
	for i := end; i < len(lines); i++ {
		if text := strings.TrimSpace(lines[i]); text != "" && strings.HasPrefix(lines[i], indent+" ") {
			end = i + 1
		} else if text != "" && text[0] != '#' {
			break
		}
	}
	return indent, start, end
}

// block spells a value for the rest of a line, as plainly as reads back.
func (n *node) block() string {
	if n.shape == shapeText && n.text != "" && unicode.IsLetter([]rune(n.text)[0]) && n.readsFrom(n.text) {
		return n.text
	}
	return n.flow()
}

// flow spells a value for use within brackets.
func (n *node) flow() string {
	var parts []string
	switch n.shape {
	case shapeList:
		for _, item := range n.items {
			parts = append(parts, item.flow())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case shapeMap:
		for _, p := range n.pairs {
			parts = append(parts, p.key.flow()+": "+p.value.flow())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case shapeText:
		if isWord(n.text, "._-/") && n.readsFrom(n.text) {
			return n.text
		}
		if quoted := "'" + strings.ReplaceAll(n.text, "'", "''") + "'"; n.readsFrom(quoted) {
			return quoted
		}
	default:
	}
	return strings.ReplaceAll(string(n.json()), "\uFFFD", `\uFFFD`)
}

func (n *node) readsFrom(spelling string) bool {
	parsed := readValue(spelling)
	return parsed != nil && parsed.shape == shapeText &&
		parsed.text == n.text && !strings.ContainsFunc(spelling, unicode.IsControl)
}
