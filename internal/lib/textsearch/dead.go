package textsearch

import (
	"regexp/syntax"
	"slices"
)

// WhyNoMatch says why no text can match an expression, or returns "". With byLine, the texts are single lines.
func WhyNoMatch(source string, byLine bool) string {
	tree, err := syntax.Parse(source, syntax.Perl)
	switch {
	case err != nil:
		return ""
	case always(tree, isBackspace):
		return `it has a backspace, which is what YAML makes of \b in double quotes`
	case byLine && always(tree, hasLineBreak):
		return "it needs a line break, and is tried on one line at a time"
	case always(tree, isImpossible):
		return "it needs text before ^ or after $, or a character of an empty class"
	}
	return ""
}

// always reports whether every match of an expression goes through a part for which a test holds.
func always(tree *syntax.Regexp, holds func(*syntax.Regexp) bool) bool {
	if holds(tree) {
		return true
	}
	inPart := func(part *syntax.Regexp) bool { return always(part, holds) }
	switch tree.Op {
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		return slices.ContainsFunc(tree.Sub, inPart)
	case syntax.OpRepeat:
		return tree.Min > 0 && inPart(tree.Sub[0])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(tree.Sub, func(choice *syntax.Regexp) bool { return !inPart(choice) })
	default:
		return false
	}
}

func hasLineBreak(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpLiteral && slices.Contains(tree.Rune, '\n')
}

func isBackspace(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpLiteral && slices.Contains(tree.Rune, '\b')
}

func isImpossible(tree *syntax.Regexp) bool {
	if tree.Op == syntax.OpNoMatch || (tree.Op == syntax.OpCharClass && len(tree.Rune) == 0) {
		return true
	}
	if tree.Op != syntax.OpConcat {
		return false
	}
	needsText := func(part *syntax.Regexp) bool { return always(part, takesCharacter) }
	for i, part := range tree.Sub {
		textBefore := part.Op == syntax.OpBeginText && slices.ContainsFunc(tree.Sub[:i], needsText)
		textAfter := part.Op == syntax.OpEndText && slices.ContainsFunc(tree.Sub[i+1:], needsText)
		if textBefore || textAfter {
			return true
		}
	}
	return false
}

func takesCharacter(tree *syntax.Regexp) bool {
	ofCharacters := []syntax.Op{syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL}
	return slices.Contains(ofCharacters, tree.Op)
}
