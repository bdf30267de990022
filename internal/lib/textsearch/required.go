package textsearch

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// mostSpellings bounds a list of all the texts that a part of an expression matches.
const mostSpellings = 64

// requiredWords returns words of which every match of an expression has one, up to the case of ASCII letters. It
// returns none where it can't tell.
func requiredWords(tree *syntax.Regexp) []string {
	if all := spellings(tree); all != nil {
		return all
	}
	switch tree.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return requiredWords(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return requiredWords(tree.Sub[0])
		}
	case syntax.OpAlternate:
		return unionOf(tree.Sub, requiredWords)
	case syntax.OpConcat:
		return requiredInSequence(tree.Sub)
	default:
	}
	return nil
}

// requiredInSequence picks the most telling words: those of one part, or of a run of parts that can be spelled out.
func requiredInSequence(parts []*syntax.Regexp) []string {
	var best []string
	run := []string{""}
	for _, part := range parts {
		own := spellings(part)
		run = joined(run, own)
		if run == nil {
			run = own
		}
		candidate := run
		if own == nil {
			candidate = requiredWords(part)
			run = []string{""}
		}
		if shortestOf(candidate) > shortestOf(best) {
			best = candidate
		}
	}
	return best
}

// spellings returns all the texts that a part of an expression can match, or nil if they are many.
func spellings(tree *syntax.Regexp) []string {
	switch tree.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return []string{""}
	case syntax.OpLiteral:
		hasOtherCase := func(char rune) bool { return char > unicode.MaxASCII && unicode.SimpleFold(char) != char }
		if tree.Flags&syntax.FoldCase == 0 || !slices.ContainsFunc(tree.Rune, hasOtherCase) {
			return []string{string(tree.Rune)}
		}
	case syntax.OpCharClass:
		return members(tree.Rune)
	case syntax.OpCapture:
		return spellings(tree.Sub[0])
	case syntax.OpQuest:
		if all := spellings(tree.Sub[0]); all != nil {
			return append(all, "")
		}
	case syntax.OpAlternate:
		if all := unionOf(tree.Sub, spellings); len(all) <= mostSpellings {
			return all
		}
	case syntax.OpConcat:
		all := []string{""}
		for _, part := range tree.Sub {
			all = joined(all, spellings(part))
		}
		return all
	default:
	}
	return nil
}

// members returns the characters in some ranges, or nil if they are many.
func members(ranges []rune) []string {
	const most = 6
	var all []string
	for pair := range slices.Chunk(ranges, 2) {
		for char := pair[0]; char <= pair[1]; char++ {
			if len(all) == most {
				return nil
			}
			all = append(all, string(char))
		}
	}
	return all
}

// unionOf returns the words of all choices, or nil if one has none.
func unionOf(choices []*syntax.Regexp, wordsOf func(*syntax.Regexp) []string) []string {
	var all []string
	for _, choice := range choices {
		words := wordsOf(choice)
		if words == nil {
			return nil
		}
		all = append(all, words...)
	}
	return all
}

// joined returns each start followed by each end, or nil if those are none or many.
func joined(starts, ends []string) []string {
	if len(starts)*len(ends) > mostSpellings {
		return nil
	}
	var all []string
	for _, start := range starts {
		for _, end := range ends {
			all = append(all, start+end)
		}
	}
	return all
}

// shortestOf returns the length of the shortest word, or 0 for no words.
func shortestOf(words []string) int {
	if len(words) == 0 {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}
