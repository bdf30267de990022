package shell

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
)

// Matches reports whether a command fits the pattern. The pattern's options may
// stand anywhere in the command, and its other words must occur in order.
func (p Pattern) Matches(command *Command) bool {
	return p.MatchesProgram(command) &&
		(InOrder(p[1:], command.Args[1:]) || fits(tokens(p[0], p[1:]), tokens(p[0], command.Args[1:])))
}

// MatchesProgram reports whether the pattern is about a command's program.
func (p Pattern) MatchesProgram(command *Command) bool {
	name := command.Program()
	if p[0].Matches(name) || p[0] == command.Tool() {
		return true
	}
	return !command.isMention && Word(program.Plain(string(p[0]))).Matches(Word(program.Plain(string(name))))
}

// HasOptions reports whether the pattern names an option.
func (p Pattern) HasOptions() bool { return slices.ContainsFunc(tokens(p[0], p[1:]), token.isOption) }

// Without returns the command with the options that the pattern names left out,
// and whether it has any other. One that is switched off, as in --dry-run=none, is
// another, unless the pattern has that value too.
func (p Pattern) Without(command *Command) (rest *Command, others bool) {
	named := tokens(p[0], p[1:])
	rest = &Command{Args: command.Args[:1:1]}
	given := tokens(p[0], command.Args[1:])
	for i, t := range given {
		off := i+1 < len(given) && given[i+1].switchesOff() && !slices.Contains(named, given[i+1])
		if !t.isOption() || off ||
			!slices.ContainsFunc(named, func(own token) bool { return own.isOption() && own.word.Matches(t.word) }) {
			rest.Args = append(rest.Args, t.word)
			others = others || t.isOption()
		}
	}
	return rest, others
}

// token is an option, an option's value or an operand of a program whose grammar isn't known.
type token struct {
	word Word
	// attached marks a value that followed "=".
	attached bool
}

func (t token) isOption() bool {
	return !t.attached && len(t.word) > 1 && t.word[0] == '-' && t.word != "--"
}

func (t token) switchesOff() bool {
	return t.attached && slices.Contains([]string{"false", "none", "no", "off"}, strings.ToLower(string(t.word)))
}

// tokens splits --name=value, and clusters such as -rf. A longer run of letters
// after one dash is taken for a name, as Go programs and find spell them.
func tokens(name Word, args []Word) []token {
	const longestCluster = len("-xzvf")
	row, _ := program.Named(string(name))
	grammar := Grammar(row.AllOptions())

	var out []token
	for _, arg := range args {
		name, value, attached := strings.Cut(string(arg), "=")
		switch {
		case !(token{word: arg}).isOption():
			out = append(out, token{word: arg})
		case attached:
			out = append(out, token{word: Word(name)}, token{Word(value), true})
		case len(arg) <= longestCluster && strings.Trim(strings.ToLower(name[1:]), "abcdefghijklmnopqrstuvwxyz") == "":
			for _, letter := range name[1:] {
				out = append(out, token{word: synonym(grammar, "-"+Word(letter))})
			}
		default:
			out = append(out, token{word: synonym(grammar, arg)})
		}
	}
	return out
}

// synonym returns one spelling for an option of which the table has several.
func synonym(grammar Grammar, option Word) Word {
	if len(option) != len("-f") {
		return option
	}
	if name := grammar.short(string(option[1:])).name; len(name) > 1 {
		return Word("--" + name)
	}
	return option
}

func fits(pattern, given []token) bool {
	var wanted, operands []Word
	for i := 0; i < len(pattern); i++ {
		own := pattern[i]
		if !own.isOption() {
			wanted = append(wanted, own.word)
			continue
		}

		// The word after an option is its value, if it follows that option in the command too.
		var present, valued bool
		for j, t := range given {
			if t.isOption() && own.word.Matches(t.word) {
				present = true
				valued = valued ||
					(i+1 < len(pattern) && !pattern[i+1].isOption() && j+1 < len(given) && pattern[i+1].word.Matches(given[j+1].word))
			}
		}
		needsValue := i+1 < len(pattern) && pattern[i+1].attached
		if !present || (needsValue && !valued && pattern[i+1].word != "*") {
			return false
		}
		if valued || needsValue {
			i++
		}
	}

	for _, t := range given {
		if !t.isOption() {
			operands = append(operands, t.word)
		}
	}
	return InOrder(wanted, operands)
}
