package jsonedit

import (
	"encoding/json"
	"slices"
	"strings"
)

// Append adds a value to the end of a list, and returns it.
func (n *Node) Append(value json.RawMessage) *Node { return n.add(&Node{}, value) }

// Add adds a member to the end of an object, and returns it.
func (n *Node) Add(key string, value json.RawMessage) *Node {
	return n.add(&Node{key: key, rawKey: string(Marshal(key)), colon: n.doc.style.colon}, value)
}

func (n *Node) add(child *Node, value json.RawMessage) *Node {
	style := n.doc.style
	child.doc, child.parent = n.doc, n
	siblings := n.Children()
	spread := true
	switch {
	case len(siblings) > 0:
		last := siblings[len(siblings)-1]
		child.before, spread = style.comma, last.spread()
		if at := strings.LastIndexByte(last.before, '\n'); at >= 0 {
			child.before = lineEnd(last.before) + last.before[at+1:]
		}
	case style.oneLine:
		n.closing, spread = "", false
	default:
		n.closing = style.newline + n.indent()
		child.before = n.closing + style.unit
	}
	child.text = style.render(value, child.indent(), spread)
	n.children = append(n.children, child)
	return child
}

// Replace puts another value in n's place, laid out like the one it replaces.
func (n *Node) Replace(value json.RawMessage) {
	n.ReplaceText(n.doc.style.render(value, n.indent(), strings.Contains(n.Text(), "\n")))
}

// ReplaceText puts text, which must be one JSON value, in n's place as it is.
func (n *Node) ReplaceText(text string) {
	n.text, n.split, n.children, n.closing = text, false, nil, ""
}

// Remove takes n out of its container, with the comma and the space that it needed.
func (n *Node) Remove() {
	parent := n.parent
	at := slices.Index(parent.children, n)
	parent.children = slices.Delete(parent.children, at, at+1)
	switch left := parent.children; {
	case len(left) == 0:
		parent.closing = ""
	case at == 0:
		left[0].before = n.before
	case at == len(left):
		left[at-1].after = ""
	}
}

// spread reports whether the value starts a line or spans several.
func (n *Node) spread() bool {
	return strings.Contains(n.before, "\n") || strings.Contains(n.text, "\n")
}

// indent returns the indentation of the line on which n starts.
func (n *Node) indent() string {
	for ; n.parent != nil; n = n.parent {
		if at := strings.LastIndexByte(n.before, '\n'); at >= 0 {
			return n.before[at+1:]
		}
	}
	return strings.TrimPrefix(n.doc.head[strings.LastIndexByte(n.doc.head, '\n')+1:], bom)
}
