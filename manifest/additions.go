package manifest

import (
	"math"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"github.com/harness/harness/internal/lib/disk"
)

// An Item is a gate, a hook or a test.
type Item struct {
	// List is the key that it stands under, such as gates.
	List string
	Name string
}

// WithItemsOf returns the content of a sound manifest with some of the items of some pieces added, each with its
// comments. It then also requires a release that knows them. Comments, layout and encoding stay.
func (m *Manifest) WithItemsOf(pieces [][]byte, wanted []Item) ([]byte, error) {
	return m.edit("the recipe can't be added", func(d *draft) bool {
		added, isRead := itemsIn(pieces, wanted)
		if !isRead {
			return false
		}
		for _, list := range []string{"gates", "hooks", "tests"} {
			items := added[list]
			if len(items) == 0 {
				continue
			}
			d.unfold(list)
			if present := d.root.get(list); present == nil || len(present.items) == 0 {
				items[0].lines = items[0].lines[1:]
			}
			if !d.put(list, items...) {
				return false
			}
		}
		// Any other requirement is the user's to raise.
		required := strings.ReplaceAll(string(m.Requires["harness"]), " ", "")
		isTooLow := slices.Contains([]string{"", ">=0", ">=0.1", ">=0.1.0"}, required)
		if !isTooLow || len(wanted) == 0 {
			return true
		}
		const release = ">= 0.2"
		return d.set([]string{"requires", "harness"}, `"`+release+`"`, &node{shape: shapeText, text: release})
	})
}

// itemsIn returns the wanted items of some pieces by their list, each with its lines. A list starts with an empty line.
func itemsIn(pieces [][]byte, wanted []Item) (map[string][]*node, bool) {
	byList := map[string][]*node{}
	for _, piece := range pieces {
		root, _ := readYAML(FileName, piece)
		if root == nil {
			return nil, false
		}
		lines := strings.Split(string(piece), "\n")
		for _, list := range root.pairs {
			key := list.key.text
			items := slices.DeleteFunc(slices.Clone(list.value.items), func(item *node) bool {
				return !slices.Contains(wanted, Item{key, item.name()})
			})
			for _, item := range items {
				item.lines = linesWithComments(lines, item)
			}
			byList[key] = append(byList[key], setApart(items)...)
		}
	}
	return byList, true
}

// linesWithComments returns the lines of an item and of the comments above it, without the indentation of its dash.
func linesWithComments(lines []string, item *node) []string {
	indent, start, end := itemLines(lines, item)
	for start > 0 && strings.HasPrefix(lines[start-1], indent+"#") {
		start--
	}
	own := slices.Clone(lines[start:end])
	for i, line := range own {
		own[i] = strings.TrimPrefix(line, indent)
	}
	return own
}

// setApart puts an empty line before the first of some items, and before each that has several lines of its own.
func setApart(items []*node) []*node {
	for i, item := range items {
		isBlock := !strings.HasPrefix(item.lines[len(item.lines)-1], "- ")
		if i == 0 || isBlock {
			item.lines = append([]string{""}, item.lines...)
		}
	}
	return items
}

// unfold rewrites a list in brackets with a dash for each item, so that items with comments can join it. Each comment
// goes above the item that it stood by. A list that can't be written so stays as it is.
func (d *draft) unfold(list string) {
	was := d.root.get(list)
	if was == nil || len(was.items) == 0 || strings.HasPrefix(d.text[offsetOf(d.text, d.root.place):], "{") {
		return
	}
	start := offsetOf(d.text, was.place)
	if !strings.HasPrefix(d.text[start:], "[") {
		return
	}
	head := strings.TrimRight(d.text[:start], " \t\r\n")
	for end := offsetOf(d.text, was.items[len(was.items)-1].place); end < len(d.text); end++ {
		if d.text[end] == ']' && d.accept(head+d.withDashes(was, d.text[start:end+1])+d.text[end+1:], d.root) {
			return
		}
	}
}

// withDashes spells a list whose source is in brackets. Each line starts with its line break.
func (d *draft) withDashes(list *node, source string) string {
	lead := d.newline + strings.Repeat(" ", d.root.place.Column+1)
	var text strings.Builder
	items := list.items
	// writeItemsBefore writes those that start above a line of the manifest.
	writeItemsBefore := func(line int) {
		for ; len(items) > 0 && items[0].place.Line < line; items = items[1:] {
			text.WriteString(lead + "- " + items[0].flow())
		}
	}
	for _, tk := range lexer.Tokenize(disk.PlainText(source)) {
		if tk.Type == token.CommentType {
			writeItemsBefore(list.place.Line + tk.Position.Line - 1)
			text.WriteString(lead + "#" + strings.TrimRight(tk.Value, "\n"))
		}
	}
	writeItemsBefore(math.MaxInt)
	return text.String()
}

func indented(lines []string, indent string) []string {
	all := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			all[i] = indent + line
		}
	}
	return all
}
