package powershell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// This file keeps the commands in those arguments that the reader of a cmdlet or a method has no use for. PowerShell
// runs them all the same.

// commandsOutside returns the commands in some words that a tree lacks.
func (p *parser) commandsOutside(tree syntax.Node, words []word) []*syntax.Stmt {
	used := map[syntax.Node]bool{}
	var unused []*syntax.Stmt
	for _, whole := range words {
		for _, w := range whole.each() {
			if !w.runs && len(w.effects) == 0 {
				continue
			}

			if len(used) == 0 {
				syntax.Walk(tree, func(node syntax.Node) bool {
					isNew := !used[node]
					used[node] = true
					return isNew
				})
			}
			if !w.isAmong(used) {
				unused = append(unused, p.nothing(w))
			}
		}
	}
	return unused
}

// isAmong reports whether a tree's nodes include the word's commands.
func (w word) isAmong(nodes map[syntax.Node]bool) bool {
	if w.group != nil && len(w.group.statements) > 0 {
		return nodes[w.group.statements[0]]
	}
	if len(w.effects) > 0 {
		return nodes[w.effects[0]]
	}
	return slices.ContainsFunc(w.parts, func(part syntax.WordPart) bool { return nodes[part] })
}

// withCommandsOf returns a method's result, which also runs the commands in its arguments.
func (p *parser) withCommandsOf(args []word, result word) word {
	if others := p.commandsOutside(result.node(), args); len(others) > 0 {
		result.effects = append(others, result.effects...)
		// Its own statements are no longer all that it runs.
		result.group = nil
	}
	return result
}
