package yamltree

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/harness/harness/internal/finding"
)

// reader turns the parser's tree into nodes.
type reader struct {
	file    string
	anchors map[string]*Node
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

func (r *reader) convert(source ast.Node) *Node {
	if source == nil || r.fatal {
		return &Node{Shape: Null}
	}

	n := &Node{Shape: String, Place: r.place(source.GetToken())}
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
		r.stop(finding.ManifestSyntax.At(n.Place,
			fmt.Sprintf("*%s is read as an alias, and no anchor above has that name", name),
			"if it is text, such as a glob, put it in quotes"))
	case *ast.TagNode:
		return r.tagged(source)
	case *ast.MappingKeyNode:
		return r.convert(source.Value)
	case *ast.MappingNode:
		r.mapping(n, source.Values)
		if !source.IsFlowStyle && len(source.Values) > 0 {
			n.Place = r.place(source.Values[0].Key.GetToken())
		}
	case *ast.MappingValueNode:
		r.mapping(n, []*ast.MappingValueNode{source})
	case *ast.SequenceNode:
		n.Shape = List
		for _, item := range source.Values {
			n.Items = append(n.Items, r.adopt(n, r.convert(item)))
		}
	case *ast.NullNode:
		n.Shape = Null
	case *ast.LiteralNode:
		n.Text = source.Value.Value
	case *ast.StringNode:
		n.Text = source.Value
	case *ast.BoolNode:
		n.Shape = Bool
		n.Text = source.Token.Value
	case *ast.IntegerNode, *ast.FloatNode:
		n.Shape = Number
		n.Text = source.GetToken().Value
	default:
		n.Text = source.GetToken().Value
	}

	n.Size += len(n.Text) + 1
	return n
}

func (r *reader) tagged(source *ast.TagNode) *Node {
	n := *r.convert(source.Value)
	switch tag := source.Start.Value; {
	case !strings.HasPrefix(tag, "!!"):
		r.stop(finding.ManifestSyntax.At(r.place(source.Start),
			tag+" is read as a YAML tag", "put quotes around a value that starts with !"))
	case tag == "!!str" && n.IsScalar():
		n.Shape = String
	}
	return &n
}

// adopt counts child towards the limits on parent.
func (r *reader) adopt(parent, child *Node) *Node {
	parent.Size += child.Size
	parent.depth = max(parent.depth, child.depth+1)
	if parent.Size > MaxSize {
		r.stop(finding.TooLarge.At(parent.Place,
			"with its aliases expanded, the manifest is larger than 1 MiB", "use fewer aliases"))
	}
	if parent.depth > maxDepth {
		r.stop(tooDeep(parent.Place))
	}
	return child
}

func (r *reader) mapping(n *Node, entries []*ast.MappingValueNode) {
	n.Shape = Map
	seen := map[string]*Node{}
	var merged []Pair
	for _, entry := range entries {
		key, value := r.adopt(n, r.convert(entry.Key)), r.adopt(n, r.convert(entry.Value))
		if r.fatal {
			return
		}

		if value.Shape == Null {
			value = &Node{Shape: Null, Place: key.Place}
		}

		first, taken := seen[key.Text]
		switch {
		case entry.Key.IsMergeKey():
			merged = append(merged, r.merged(value)...)
		case taken:
			r.faults = append(r.faults, finding.DuplicateKey.At(key.Place,
				fmt.Sprintf("%q is already set on line %d", key.Text, first.Place.Line), "keep one of them"))
		default:
			seen[key.Text] = key
			n.Pairs = append(n.Pairs, Pair{key, value})
		}
	}

	for _, p := range merged {
		if _, taken := seen[p.Key.Text]; !taken {
			seen[p.Key.Text] = p.Key
			n.Pairs = append(n.Pairs, p)
		}
	}
}

// merged returns the pairs that a << key brings in, the winning ones first.
func (r *reader) merged(value *Node) []Pair {
	maps := []*Node{value}
	if value.Shape == List {
		maps = value.Items
	}

	var pairs []Pair
	for _, m := range maps {
		if m.Shape != Map {
			r.stop(finding.ManifestSyntax.At(m.Place,
				"<< merges maps, and this is "+string(m.Shape), "point it at the anchor of a map"))
		}
		pairs = slices.Concat(pairs, m.Pairs)
	}
	return pairs
}
