package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
)

// Pattern is a program's base name, and then words that must occur in its
// arguments in order. In each, * stands for any text.
type Pattern []Word

// ParsePattern reads a pattern, which is quoted like a shell command.
func ParsePattern(text string) (Pattern, error) {
	words, err := Split(text)
	if err != nil {
		return nil, err
	}
	return PatternOf(words), nil
}

// PatternOf returns the pattern that a command's words make. A program in the table gets its plain name.
func PatternOf(words []Word) Pattern {
	command := Command{Args: words}
	name := command.Program()
	if command.Row().IsListed() {
		name = Word(program.Plain(string(name)))
	}
	return append(Pattern{name}, words[1:]...)
}

// Split returns the words of one simple command, with quotes removed.
func Split(text string) ([]Word, error) {
	env, words, err := SplitCommand(text)
	if len(env) > 0 {
		return nil, errNotSimple
	}
	return words, err
}

// SplitCommand is [Split] for a command that may start by setting variables.
func SplitCommand(text string) (env map[string]Word, words []Word, err error) {
	if plain := strings.Fields(text); len(plain) > 0 && !strings.ContainsAny(text, "'\"\\$`;&|<>()#=\n") {
		return nil, Words(plain), nil
	}

	stmts, err := Parse(text)
	if err != nil {
		return nil, nil, err
	}
	if len(stmts) != 1 {
		return nil, nil, errNotSimple
	}
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || len(stmts[0].Redirs) > 0 || stmts[0].Background || stmts[0].Negated {
		return nil, nil, errNotSimple
	}

	literal := func(word *syntax.Word) Word {
		fields, failure := expand.Fields(&expand.Config{NoUnset: true}, word)
		if failure != nil || len(fields) != 1 {
			err = errors.New("it holds an expansion")
			return ""
		}
		return Word(fields[0])
	}

	env = map[string]Word{}
	for _, assign := range call.Assigns {
		env[assign.Name.Value] = ""
		if assign.Value != nil {
			env[assign.Name.Value] = literal(assign.Value)
		}
	}
	for _, word := range call.Args {
		words = append(words, literal(word))
	}

	if err != nil {
		return nil, nil, err
	}
	return env, words, nil
}

// WithFiles returns a shell line in which {files} stands for the positional
// parameters, so that no name is ever read as shell text, and whether it had any.
func WithFiles(line string) (string, bool) {
	const all = `"$@"`
	return strings.NewReplacer(`"{files}"`, all, `'{files}'`, all,
		"{files}", all).Replace(line), strings.Contains(line, "{files}")
}

var errNotSimple = errors.New("it is not one simple command")

// Matches reports whether text fits w, in which * stands for any text.
func (w Word) Matches(text Word) bool {
	head, rest, wild := strings.Cut(string(w), "*")
	if !wild {
		return w == text
	}
	remaining, ok := strings.CutPrefix(string(text), head)
	for ok {
		var piece string
		piece, rest, wild = strings.Cut(rest, "*")
		if !wild {
			return strings.HasSuffix(remaining, piece)
		}
		_, remaining, ok = strings.Cut(remaining, piece)
	}
	return false
}

// MayMatch reports whether w can fit a pattern once its unknown parts are known.
func (w Word) MayMatch(pattern Word) bool {
	at := strings.IndexAny(string(w), marks)
	if at < 0 {
		return pattern.Matches(w)
	}
	fixed, _, wild := strings.Cut(string(pattern), "*")
	return strings.HasPrefix(fixed, string(w[:at])) || (wild && strings.HasPrefix(string(w), fixed))
}

// String returns the pattern for a message.
func (p Pattern) String() string { return string(join(p)) }

// InOrder reports whether words that match the patterns occur in that order.
func InOrder(patterns, words []Word) bool {
	for _, word := range words {
		if len(patterns) > 0 && patterns[0].Matches(word) {
			patterns = patterns[1:]
		}
	}
	return len(patterns) == 0
}
