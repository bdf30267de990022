package manifest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// shape is a YAML value's type, spelled as it reads in a sentence.
type shape string

const (
	shapeNull   shape = "nothing"
	shapeText   shape = "text"
	shapeNumber shape = "a number"
	shapeBool   shape = "true or false"
	shapeList   shape = "a list"
	shapeMap    shape = "a map"
)

// node is a YAML value with aliases and merge keys resolved. A scalar keeps its
// text as written, so that 1.10 doesn't become 1.1.
type node struct {
	shape shape
	place finding.Place
	text  string
	items []*node
	pairs []pair
	// size and depth count what the value expands to.
	size, depth int
	// lines, if set, are how an item of a list is to be written: from its comments on, with its dash not indented.
	lines []string
	// isSum says that a key which ends in + has added to the list.
	isSum bool
}

type pair struct{ key, value *node }

func (n *node) get(key string) *node {
	for _, p := range n.pairs {
		if p.key.text == key {
			return p.value
		}
	}
	return nil
}

// name returns an item's name, or "".
func (n *node) name() string {
	if name := n.get("name"); name != nil {
		return name.text
	}
	return ""
}

// along returns the values on the way to a path such as gates.secrets.mode, as far as they are there, and whether all
// are. A name may hold dots.
func (n *node) along(path string) (values []*node, isWhole bool) {
	var name string
	for part := range strings.SplitSeq(path, ".") {
		name += part
		child := n.child(name)
		if child == nil {
			name += "."
			continue
		}
		values = append(values, child)
		n, name = child, ""
	}
	return values, name == ""
}

// withText returns a copy of a scalar that has another text.
func (n *node) withText(text string) *node {
	changed := *n
	changed.text = text
	return &changed
}

func (n *node) isScalar() bool {
	return n.shape == shapeText || n.shape == shapeNumber || n.shape == shapeBool
}

// json returns the value as JSON with sorted keys.
func (n *node) json() json.RawMessage {
	switch {
	case n.shape == shapeNull:
		return json.RawMessage("null")
	case n.shape == shapeBool:
		return json.RawMessage(strings.ToLower(n.text))
	case n.shape == shapeNumber && json.Valid([]byte(n.text)):
		return json.RawMessage(n.text)
	case n.shape == shapeList:
		items := make([]json.RawMessage, len(n.items))
		for i, item := range n.items {
			items[i] = item.json()
		}
		return jsonedit.Marshal(items)
	case n.shape == shapeMap:
		members := make(map[string]json.RawMessage, len(n.pairs))
		for _, p := range n.pairs {
			members[p.key.text] = p.value.json()
		}
		return jsonedit.Marshal(members)
	}
	return jsonedit.Marshal(n.text)
}

// reader turns the parser's tree into nodes.
type reader struct {
	file    string
	anchors map[string]*node
	faults  finding.List
	fatal   bool
	// padded are the lines that end in blanks, by number.
	padded map[int]paddedLine
}

// paddedLine is a line without its final blanks, and its width in characters.
type paddedLine struct {
	text  string
	width int
}

// stop records the fault that ends reading.
func (r *reader) stop(fault finding.Finding) {
	if !r.fatal {
		r.faults = append(r.faults, fault)
		r.fatal = true
	}
}

func (r *reader) place(tk *token.Token) finding.Place {
	if tk == nil {
		return finding.Place{File: r.file, Line: 1, Column: 1}
	}
	column := tk.Position.Column
	// The lexer moves the last value of a line right by the blanks that follow it.
	if line, ok := r.padded[tk.Position.Line]; ok && tk.Value != "" && strings.HasSuffix(line.text, tk.Value) {
		column = min(column, line.width-utf8.RuneCountInString(tk.Value)+1)
	}
	return finding.Place{File: r.file, Line: max(tk.Position.Line, 1), Column: max(column, 1)}
}

func (r *reader) convert(source ast.Node) *node {
	if source == nil || r.fatal {
		return &node{shape: shapeNull}
	}
	n := &node{shape: shapeText, place: r.place(source.GetToken())}
	switch source := source.(type) {
	case *ast.AnchorNode:
		n = r.convert(source.Value)
		r.anchors[source.Name.GetToken().Value] = n
		return n
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if target, ok := r.anchors[name]; ok {
			return target
		}
		r.stop(finding.ManifestSyntax.At(n.place,
			fmt.Sprintf("*%s is read as an alias, and no anchor above has that name", name),
			"if it is text, such as a glob, put it in quotes"))
	case *ast.TagNode:
		return r.tagged(source)
	case *ast.MappingKeyNode:
		return r.convert(source.Value)
	case *ast.MappingNode:
		r.mapping(n, source.Values)
		if !source.IsFlowStyle && len(source.Values) > 0 {
			n.place = r.place(source.Values[0].Key.GetToken())
		}
	case *ast.MappingValueNode:
		r.mapping(n, []*ast.MappingValueNode{source})
	case *ast.SequenceNode:
		n.shape = shapeList
		for _, item := range source.Values {
			n.items = append(n.items, r.adopt(n, r.convert(item)))
		}
	case *ast.NullNode:
		n.shape = shapeNull
	case *ast.LiteralNode:
		n.text = source.Value.Value
	case *ast.StringNode:
		n.text = source.Value
	case *ast.BoolNode:
		n.shape = shapeBool
		n.text = source.Token.Value
	case *ast.IntegerNode, *ast.FloatNode:
		n.shape = shapeNumber
		n.text = source.GetToken().Value
	default:
		n.text = source.GetToken().Value
	}
	n.size += len(n.text) + 1
	return n
}

func (r *reader) tagged(source *ast.TagNode) *node {
	n := *r.convert(source.Value)
	switch tag := source.Start.Value; {
	case !strings.HasPrefix(tag, "!!"):
		r.stop(finding.ManifestSyntax.At(r.place(source.Start),
			tag+" is read as a YAML tag", "put quotes around a value that starts with !"))
	case tag == "!!str" && n.isScalar():
		n.shape = shapeText
	}
	return &n
}

// adopt counts child towards the limits on parent.
func (r *reader) adopt(parent, child *node) *node {
	parent.size += child.size
	parent.depth = max(parent.depth, child.depth+1)
	if parent.size > MaxSize {
		r.stop(finding.TooLarge.At(parent.place,
			"with its aliases expanded, the manifest is larger than 1 MiB", "use fewer aliases"))
	}
	if parent.depth > maxDepth {
		r.stop(tooDeep(parent.place))
	}
	return child
}

func (r *reader) mapping(n *node, entries []*ast.MappingValueNode) {
	n.shape = shapeMap
	seen := map[string]*node{}
	var merged []pair
	for _, entry := range entries {
		key, value := r.adopt(n, r.convert(entry.Key)), r.adopt(n, r.convert(entry.Value))
		if r.fatal {
			return
		}
		if value.shape == shapeNull {
			value = &node{shape: shapeNull, place: key.place}
		}
		first, taken := seen[key.text]
		switch {
		case entry.Key.IsMergeKey():
			merged = append(merged, r.merged(value)...)
		case taken:
			r.faults = append(r.faults, finding.DuplicateKey.At(key.place,
				fmt.Sprintf("%q is already set on line %d", key.text, first.place.Line), "keep one of them"))
		default:
			seen[key.text] = key
			n.pairs = append(n.pairs, pair{key, value})
		}
	}
	for _, p := range merged {
		if _, taken := seen[p.key.text]; !taken {
			seen[p.key.text] = p.key
			n.pairs = append(n.pairs, p)
		}
	}
}

// merged returns the pairs that a << key brings in, the winning ones first.
func (r *reader) merged(value *node) []pair {
	maps := []*node{value}
	if value.shape == shapeList {
		maps = value.items
	}
	var pairs []pair
	for _, m := range maps {
		if m.shape != shapeMap {
			r.stop(finding.ManifestSyntax.At(m.place,
				"<< merges maps, and this is "+string(m.shape), "point it at the anchor of a map"))
		}
		pairs = slices.Concat(pairs, m.pairs)
	}
	return pairs
}
