package manifest

import (
	"slices"
	"strings"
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
		for _, piece := range pieces {
			root, _ := readYAML(FileName, piece)
			if root == nil {
				return false
			}
			lines := strings.Split(string(piece), "\n")
			for _, list := range root.pairs {
				items := slices.DeleteFunc(slices.Clone(list.value.items), func(item *node) bool {
					return !slices.Contains(wanted, Item{list.key.text, item.name()})
				})
				for _, item := range items {
					item.lines = linesWithComments(lines, item)
				}
				if len(items) > 0 && !d.put(list.key.text, setApart(items, d.root.get(list.key.text))...) {
					return false
				}
			}
		}
		if m.Requires["harness"] != "" || len(wanted) == 0 {
			return true
		}
		const release = ">= 0.2"
		return d.set([]string{"requires", "harness"}, `"`+release+`"`, &node{shape: shapeText, text: release})
	})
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

// setApart puts an empty line before the first of some items that join a list, which may be nil, and before each that has
// several lines of its own.
func setApart(items []*node, list *node) []*node {
	for i, item := range items {
		isBlock := !strings.HasPrefix(item.lines[len(item.lines)-1], "- ")
		if (i == 0 && list != nil && len(list.items) > 0) || (i > 0 && isBlock) {
			item.lines = append([]string{""}, item.lines...)
		}
	}
	return items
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
