// Package yamltree reads a manifest's YAML as a tree, and edits its text without disturbing comments, layout or
// encoding. It knows none of the manifest's keys.
//
// [Read] returns a tree of [Node]s, each with its line and column, and with aliases and merge keys resolved.
//
// [NewDraft] starts an edit. YAML has many ways to end a value, so an edit doesn't work out where its text goes. It
// tries each place where the text could go, and takes the first that reads back as exactly the tree that was meant.
package yamltree

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// Shape is a value's type, spelled as it reads in a sentence.
type Shape string

// The shapes.
const (
	Null   Shape = "nothing"
	String Shape = "text"
	Number Shape = "a number"
	Bool   Shape = "true or false"
	List   Shape = "a list"
	Map    Shape = "a map"
)

// Node is a YAML value. An alias shares its anchor's node, so change a copy.
type Node struct {
	Shape Shape
	Place finding.Place
	// Text is a scalar as it is written, so that 1.10 doesn't become 1.1.
	Text  string
	Items []*Node
	Pairs []Pair
	// Size and depth count what the value expands to.
	Size, depth int
	// Lines, if set, are how a [Draft] writes an item of a list: from its comments on, with its dash not indented.
	Lines []string
	// IsSum is for whoever merges trees. It marks a list that another was added to.
	IsSum bool
}

// Pair is one entry of a map.
type Pair struct{ Key, Value *Node }

// NewText returns a scalar that is text.
func NewText(text string) *Node { return &Node{Shape: String, Text: text} }

// NewMap returns a map with one entry, at the place of its value.
func NewMap(key string, value *Node) *Node {
	return &Node{Shape: Map, Place: value.Place, Pairs: []Pair{{NewText(key), value}}}
}

// Get returns a map's value by key, or nil.
func (n *Node) Get(key string) *Node {
	for _, p := range n.Pairs {
		if p.Key.Text == key {
			return p.Value
		}
	}
	return nil
}

// Name returns an item's name, or "".
func (n *Node) Name() string {
	if name := n.Get("name"); name != nil {
		return name.Text
	}
	return ""
}

// Along returns the values on the way to a path such as gates.secrets.mode, as far as they are there, and whether all
// are. A name may hold dots.
func (n *Node) Along(path string) (values []*Node, isWhole bool) {
	var name string
	for part := range strings.SplitSeq(path, ".") {
		name += part
		child := n.Child(name)
		if child == nil {
			name += "."
			continue
		}
		values = append(values, child)
		n, name = child, ""
	}
	return values, name == ""
}

// WithText returns a copy of a scalar that has another text.
func (n *Node) WithText(text string) *Node {
	changed := *n
	changed.Text = text
	return &changed
}

// IsScalar reports whether the value is text, a number, true or false.
func (n *Node) IsScalar() bool {
	return n.Shape == String || n.Shape == Number || n.Shape == Bool
}

// Child returns a map's value by key, or a list's item by name.
func (n *Node) Child(name string) *Node {
	if n == nil {
		return nil
	}
	for _, item := range n.Items {
		if item.Name() == name {
			return item
		}
	}
	return n.Get(name)
}

// with returns a copy of n that has value at path.
func (n *Node) with(path []string, value *Node) *Node {
	if len(path) == 0 {
		return value
	}

	if n == nil || n.Shape == Null {
		n = &Node{Shape: Map}
	}

	old, next := n.Child(path[0]), *n
	if at := slices.Index(n.Items, old); at >= 0 {
		next.Items = slices.Clone(n.Items)
		next.Items[at] = old.with(path[1:], value)
		return &next
	}

	others := slices.DeleteFunc(slices.Clone(n.Pairs), func(p Pair) bool { return p.Key.Text == path[0] })
	next.Pairs = slices.Concat(others, []Pair{{&Node{Text: path[0]}, old.with(path[1:], value)}})
	return &next
}

// JSON returns the value as JSON with sorted keys.
func (n *Node) JSON() json.RawMessage {
	switch {
	case n.Shape == Null:
		return json.RawMessage("null")
	case n.Shape == Bool:
		return json.RawMessage(strings.ToLower(n.Text))
	case n.Shape == Number && json.Valid([]byte(n.Text)):
		return json.RawMessage(n.Text)
	case n.Shape == List:
		items := make([]json.RawMessage, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.JSON()
		}
		return jsonedit.Marshal(items)
	case n.Shape == Map:
		members := make(map[string]json.RawMessage, len(n.Pairs))
		for _, p := range n.Pairs {
			members[p.Key.Text] = p.Value.JSON()
		}
		return jsonedit.Marshal(members)
	}
	return jsonedit.Marshal(n.Text)
}

// FromJSON is the inverse of [Node.JSON]. Keys keep their order.
func FromJSON(value gjson.Result) *Node {
	switch {
	case value.Type == gjson.String:
		return NewText(value.Str)
	case value.Type == gjson.Number:
		return &Node{Shape: Number, Text: value.Raw}
	case value.IsBool():
		return &Node{Shape: Bool, Text: value.Raw}
	case value.IsArray():
		list := &Node{Shape: List}
		for _, item := range value.Array() {
			list.Items = append(list.Items, FromJSON(item))
		}
		return list
	case value.IsObject():
		object := &Node{Shape: Map}
		for key, member := range value.ForEach {
			object.Pairs = append(object.Pairs, Pair{FromJSON(key), FromJSON(member)})
		}
		return object
	}
	return &Node{Shape: Null}
}
