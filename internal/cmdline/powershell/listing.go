package powershell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// This file reads Get-ChildItem, and the Where-Object that follows it, as the find that prints the same files.

// listing is a use of Get-ChildItem.
type listing struct {
	find                      *syntax.CallExpr
	hasHidden, hasOnlyFolders bool
}

func (u use) list() stage {
	statement := u.find()
	found := &listing{
		find:           statement.Cmd.(*syntax.CallExpr),
		hasHidden:      u.has("force") || u.has("hidden") || u.has("attributes"),
		hasOnlyFolders: u.has("directory"),
	}
	return stage{statement: statement, holds: files, listing: found}
}

// find returns the search for what a cmdlet's paths and filters name.
func (u use) find() *syntax.Stmt {
	isRecursive := u.has("recurse") || u.has("depth")
	paths := u.values["path"]
	var tests []*syntax.Word
	// With -Recurse, a wildcard in the last name is looked for at any depth.
	if len(paths) == 1 {
		if folder, name, hasWildcard := paths[0].cutWildcard(); hasWildcard {
			paths = []word{folder}
			tests = nameTests(literal(name))
		}
	}

	words := append(u.as(translated.Path, paths...), u.as(translated.LiteralPath, u.values["literalpath"]...)...)
	switch {
	case len(words) > 0:
	case u.input != nil:
		words = u.as(translated.Path, u.piped())
	default:
		words = translated.Fixed(".")
	}

	if !isRecursive {
		words = append(words, translated.Fixed("-maxdepth 1")...)
	}
	return translated.Run("find", slices.Concat(words, tests, nameTests(u.values["filter"]...),
		nameTests(u.values["include"]...), exclusions(u.values["exclude"]...))...)
}

// nameTests returns a test that holds for a name which fits any of some patterns.
func nameTests(patterns ...word) []*syntax.Word {
	var tests []*syntax.Word
	for _, pattern := range patterns {
		if !pattern.plain || pattern.text == "*" || pattern.text == "*.*" {
			return nil
		}
		if len(tests) > 0 {
			tests = append(tests, translated.Fixed("-o")...)
		}
		tests = append(append(tests, translated.Fixed("-iname")...), pattern.node())
	}

	if len(patterns) > 1 {
		return slices.Concat(translated.Fixed("("), tests, translated.Fixed(")"))
	}
	return tests
}

func exclusions(patterns ...word) []*syntax.Word {
	var tests []*syntax.Word
	for _, pattern := range patterns {
		if pattern.plain {
			tests = append(append(tests, translated.Fixed("! -iname")...), pattern.node())
		}
	}
	return tests
}

// where passes on some of its input. After a listing, it adds what it can tell of its condition to that.
func (u use) where() stage {
	kept := u.filter()
	var condition word
	switch words := u.words; {
	case len(words) > 0 && words[len(words)-1].isBlock:
		body := words[len(words)-1].group
		condition = u.valueOf(body)
		loop := translated.ForEach(nameInTree(currentItem), u.as(translated.Lines, u.piped()), u.nothing(condition))
		if condition.runs || len(condition.effects) > 0 {
			kept.statement = translated.Block(loop, kept.statement)
		}
	case len(words) == 3:
		property := word{variable: currentItem, property: strings.ToLower(words[0].text)}
		condition = word{operator: strings.ToLower(words[1].text), operands: []word{property, words[2]}}
	}

	if kept.listing != nil {
		tests := testsFor(condition)
		// Whatever the condition is, it doesn't pick the folder whole.
		if len(tests) == 0 && !kept.listing.hasHidden {
			tests = exclusions(literal(".git"))
		}
		kept.listing.find.Args = append(kept.listing.find.Args, tests...)
	}
	return kept
}

// testsFor returns tests of find that hold for every file for which a condition does.
func testsFor(condition word) []*syntax.Word {
	if condition.operator == "-and" {
		return append(testsFor(condition.operands[0]), testsFor(condition.operands[1])...)
	}

	switch patterns, isNegated := namesFor(condition); {
	case isNegated:
		return exclusions(patterns...)
	case len(patterns) > 0:
		return nameTests(patterns...)
	}
	return translated.Fixed(measureFor(condition))
}

// measureFor returns find's test for a condition on a file's size or age, or "".
func measureFor(condition word) string {
	if len(condition.operands) != 2 || condition.operands[0].variable != currentItem {
		return ""
	}
	property, bound := condition.operands[0].property, strings.ToLower(condition.operands[1].source)
	size := regexp.MustCompile(`^(\d{1,9})([kmg]b)?$`).FindStringSubmatch(bound)
	age := regexp.MustCompile(`^\(get-date\)\.adddays\(-(\d{1,4})\)$`).FindStringSubmatch(bound)

	switch {
	case property == "length" && size != nil && program.Lists("-eq -gt -lt", condition.operator):
		count, _ := strconv.Atoi(size[1])
		if size[2] != "" {
			count <<= 10 * (1 + strings.IndexByte("kmg", size[2][0]))
		}
		sign := strings.NewReplacer("-eq", "", "-gt", "+", "-lt", "-").Replace(condition.operator)
		return "-type f -size " + sign + strconv.Itoa(count) + "c"
	case property == "lastwritetime" && age != nil && condition.operator == "-lt":
		const minutesInDay = 24 * 60
		days, _ := strconv.Atoi(age[1])
		return "-mmin +" + strconv.Itoa(days*minutesInDay)
	}
	return ""
}

// namesFor returns the patterns of which a file's name, or that of a folder above it, must fit one or, with isNegated,
// none. It returns none for any other condition.
func namesFor(condition word) (patterns []word, isNegated bool) {
	if len(condition.operands) != 2 {
		return nil, false
	}
	subject, object := condition.operands[0], condition.operands[1]
	if condition.operator == "-or" {
		left, isLeftNegated := namesFor(subject)
		right, isRightNegated := namesFor(object)
		if isLeftNegated || isRightNegated || len(left) == 0 || len(right) == 0 {
			return nil, false
		}
		return append(left, right...), false
	}

	operator := strings.TrimPrefix(strings.Replace(condition.operator, "-ne", "-noteq", 1), "-")
	operator, isNegated = strings.CutPrefix(operator, "not")
	if subject.variable != currentItem || !object.plain || !program.Lists("eq in like match", operator) {
		return nil, false
	}

	for _, item := range object.each() {
		wildcards := []string{item.text}
		if operator == "match" {
			wildcards = wildcardsFor(item.text)
		}
		for _, wildcard := range wildcards {
			name, isAboutName := nameFor(subject.property, wildcard)
			if !isAboutName {
				return nil, false
			}
			patterns = append(patterns, literal(name))
		}
	}
	return patterns, isNegated
}

// nameFor returns the pattern for a name that stands for a pattern for one of a file's properties.
func nameFor(property, wildcard string) (string, bool) {
	switch property {
	case "name":
	case "extension":
		wildcard = "*" + strings.TrimPrefix(wildcard, "*")
	case "basename":
		wildcard += "*"
	case "fullname", "directoryname":
		wildcard = strings.ReplaceAll(wildcard, `\`, "/")
		wildcard = strings.TrimSuffix(strings.TrimPrefix(wildcard, "*/"), "/*")
	default:
		return "", false
	}
	return wildcard, wildcard != "" && !strings.Contains(wildcard, "/")
}

// wildcardsFor returns patterns that together match what a simple regular expression does, such as \.(js|ts)$. For any
// other it returns one empty pattern.
func wildcardsFor(expression string) []string {
	alternatives := strings.Split(expression, "|")
	if parts := regexp.MustCompile(`^([^(|]*)\((?:\?:)?([^()]*)\)([^(|]*)$`).FindStringSubmatch(expression); parts != nil {
		alternatives = strings.Split(parts[2], "|")
		for i, alternative := range alternatives {
			alternatives[i] = parts[1] + alternative + parts[3]
		}
	}

	unescape := strings.NewReplacer(`[\\/]`, "/", `[/\\]`, "/", `\\`, "/", `\.`, "\x00", ".*", "*", ".", "?")
	for i, alternative := range alternatives {
		text, isStart := strings.CutPrefix(unescape.Replace(alternative), "^")
		text, isEnd := strings.CutSuffix(text, "$")
		if strings.ContainsAny(strings.ReplaceAll(alternative, ".*", ""), "*?+") || strings.ContainsAny(text, `\()[]{}^$`) {
			return []string{""}
		}
		if !isStart {
			text = "*" + text
		}
		if !isEnd {
			text += "*"
		}
		alternatives[i] = strings.ReplaceAll(text, "\x00", ".")
	}
	return alternatives
}
