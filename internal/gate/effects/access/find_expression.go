package access

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
)

// This file reads how the tests of find are joined: by "or", by negation and in brackets.

// nameTests are those of find's tests that go by a file's name or path.
var nameTests = []shell.Word{"-name", "-iname", "-path", "-ipath", "-wholename"}

// goesByName reports whether an expression of find acts only on files that one of its [nameTests] matches. That is not
// so for -name a -o -mtime -1.
func goesByName(expression []shell.Word) bool {
	hasAction := slices.ContainsFunc(expression, isAction)
	for _, alternative := range alternativesOf(expression) {
		onlySkips := !slices.ContainsFunc(alternative, isAction) && (hasAction || slices.Contains(alternative, "-prune"))
		if !onlySkips && !needsName(alternative) {
			return false
		}
	}
	return true
}

// alternativesOf splits an expression at each "or" outside brackets.
func alternativesOf(expression []shell.Word) [][]shell.Word {
	var alternatives [][]shell.Word
	start, depth := 0, 0
	for i, arg := range expression {
		switch {
		case arg == "(":
			depth++
		case arg == ")":
			depth--
		case depth == 0 && isOr(arg):
			alternatives = append(alternatives, expression[start:i])
			start = i + 1
		}
	}
	return append(alternatives, expression[start:])
}

// needsName reports whether any of some tests, which must all hold, goes by name.
func needsName(tests []shell.Word) bool {
	for len(tests) > 0 {
		first := tests[0]
		tests = tests[1:]
		switch {
		case isNegation(first) && len(tests) > 0:
			tests = tests[1:]
		case slices.Contains(nameTests, first):
			return true
		case first == "(":
			var group []shell.Word
			group, tests = cutGroup(tests)
			if goesByName(group) {
				return true
			}
		}
	}
	return false
}

func isNegation(arg shell.Word) bool { return arg == "!" || arg == "-not" }

func isOr(arg shell.Word) bool { return arg == "-o" || arg == "-or" }

// withoutNegatedGroups replaces each ! ( ... ) by its [negatedNames], so that no test in it is taken to hold.
func withoutNegatedGroups(args []shell.Word) []shell.Word {
	var flat []shell.Word
	for len(args) > 0 {
		if len(args) < 2 || !isNegation(args[0]) || args[1] != "(" {
			flat = append(flat, args[0])
			args = args[1:]
			continue
		}
		var group []shell.Word
		group, args = cutGroup(args[2:])
		flat = append(flat, negatedNames(group)...)
	}
	return flat
}

// cutGroup splits the words after an opening bracket at the one that closes it.
func cutGroup(args []shell.Word) (group, rest []shell.Word) {
	depth := 1
	for i, arg := range args {
		switch arg {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth == 0 {
			return args[:i], args[i+1:]
		}
	}
	return args, nil
}

// negatedNames returns ! -name a ! -name b for the group -name a -o -name b. Any other group can't be negated test by
// test, and gives only -true.
func negatedNames(group []shell.Word) []shell.Word {
	group = slices.DeleteFunc(slices.Clone(group), func(arg shell.Word) bool { return arg == "-prune" })
	var negated []shell.Word
	for test := range slices.Chunk(group, 3) {
		if len(test) < 2 || !slices.Contains(nameTests, test[0]) || (len(test) == 3 && !isOr(test[2])) {
			return []shell.Word{"-true"}
		}
		negated = append(negated, "!", test[0], test[1])
	}
	return negated
}

// isPrunedAway reports whether the words after a test of find's keep it out of what the test matches, and act only on
// the rest. Where an action follows -prune with no "or" between, it acts on the matches themselves.
func isPrunedAway(rest []shell.Word) bool {
	prune := slices.Index(rest, "-prune")
	if prune < 0 || slices.ContainsFunc(rest[:prune], isAction) {
		return false
	}
	isFiller := func(arg shell.Word) bool { return arg == ")" || arg == "-false" }
	after := slices.DeleteFunc(slices.Clone(rest[prune+1:]), isFiller)
	return len(after) > 0 && isOr(after[0])
}

func isAction(arg shell.Word) bool {
	return arg == "-delete" || strings.HasPrefix(string(arg), "-exec") || strings.HasPrefix(string(arg), "-print")
}
