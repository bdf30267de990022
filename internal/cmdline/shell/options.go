package shell

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Grammar describes a program's options, separated by spaces. Each is a letter,
// a long name, or both as "f|force". A final = marks one that takes a value, and
// a final ? one whose value is optional and attached. Options that it doesn't
// list are taken as switches.
type Grammar string

// Option is one option of a command, under its long name if it has one.
type Option struct {
	Name  string
	Value Word
}

// Args are a command's arguments, parsed.
type Args struct {
	Options  []Option
	Operands []Word
	// Dashes is the number of operands before "--", or -1 if there is none.
	Dashes int
}

// Has reports whether any of the options is present.
func (a Args) Has(names ...string) bool {
	_, ok := a.Value(names...)
	return ok
}

// Value returns the last value given to any of the options.
func (a Args) Value(names ...string) (Word, bool) {
	for _, option := range slices.Backward(a.Options) {
		if slices.Contains(names, option.Name) {
			return option.Value, true
		}
	}
	return "", false
}

// Values returns all values given to any of the options.
func (a Args) Values(names ...string) []Word {
	var values []Word
	for _, option := range a.Options {
		if slices.Contains(names, option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Parse reads options as GNU tools and git do: anywhere among the operands,
// letters combined, long names abbreviated, and --no-NAME undoing NAME.
func (g Grammar) Parse(args []Word) Args { return g.parse(args, true) }

// Leading reads only the options before the first operand.
func (g Grammar) Leading(args []Word) Args { return g.parse(args, false) }

func (g Grammar) parse(args []Word, interleaved bool) Args {
	parsed := Args{Dashes: -1}
	next := func() Word {
		if len(args) == 0 {
			return ""
		}
		first := args[0]
		args = args[1:]
		return first
	}

	for len(args) > 0 {
		switch arg := string(next()); {
		case arg == "--":
			parsed.Dashes = len(parsed.Operands)
			parsed.Operands = append(parsed.Operands, args...)
			return parsed
		case strings.HasPrefix(arg, "--"):
			g.longOption(&parsed, arg[2:], next)
		case len(arg) > 1 && arg[0] == '-':
			g.shortOptions(&parsed, arg[1:], next)
		case interleaved:
			parsed.Operands = append(parsed.Operands, Word(arg))
		default:
			parsed.Operands = append([]Word{Word(arg)}, args...)
			return parsed
		}
	}
	return parsed
}

func (g Grammar) longOption(parsed *Args, text string, next func() Word) {
	written, value, attached := strings.Cut(text, "=")
	spec, known := g.long(written)
	if negated, ok := strings.CutPrefix(written, "no-"); ok && !known {
		spec, _ = g.long(negated)
		parsed.Options = slices.DeleteFunc(parsed.Options, func(o Option) bool { return o.Name == spec.name })
		return
	}
	if spec.takes == '=' && !attached {
		value = string(next())
	}
	parsed.Options = append(parsed.Options, Option{spec.name, Word(value)})
}

func (g Grammar) shortOptions(parsed *Args, letters string, next func() Word) {
	for letters != "" {
		_, size := utf8.DecodeRuneInString(letters)
		spec := g.short(letters[:size])
		letters = letters[size:]
		option := Option{Name: spec.name}
		if spec.takes != 0 {
			option.Value = Word(letters)
			letters = ""
			if option.Value == "" && spec.takes == '=' {
				option.Value = next()
			}
		}
		parsed.Options = append(parsed.Options, option)
	}
}

type optionSpec struct {
	letter, name string
	takes        byte
}

func (g Grammar) specs(yield func(optionSpec) bool) {
	for text := range strings.FieldsSeq(string(g)) {
		var spec optionSpec
		if last := text[len(text)-1]; last == '=' || last == '?' {
			spec.takes = last
			text = text[:len(text)-1]
		}
		spec.name = text
		if len(text) == 1 || text[1] == '|' {
			spec.letter = text[:1]
			spec.name = strings.TrimPrefix(text, spec.letter+"|")
		}
		if !yield(spec) {
			return
		}
	}
}

func (g Grammar) short(letter string) optionSpec {
	for spec := range g.specs {
		if spec.letter == letter {
			return spec
		}
	}
	return optionSpec{name: letter}
}

// long finds an option by its name or an abbreviation. A program refuses an
// ambiguous abbreviation, so it doesn't matter which option that stands for.
func (g Grammar) long(written string) (optionSpec, bool) {
	found, known := optionSpec{name: written}, false
	for spec := range g.specs {
		if spec.name == written {
			return spec, true
		}
		if !known && written != "" && len(spec.name) > 1 && strings.HasPrefix(spec.name, written) {
			found = spec
			known = true
		}
	}
	return found, known
}

// Among returns the values of those options that a part of the grammar lists.
func (a Args) Among(part Grammar) []Word {
	var names []string
	for spec := range part.specs {
		names = append(names, spec.name)
	}
	return a.Values(names...)
}

// HasAny reports whether any option is present that a part of the grammar lists.
func (a Args) HasAny(part Grammar) bool { return len(a.Among(part)) > 0 }

// Lists reports whether the grammar has an option of exactly that name.
func (g Grammar) Lists(name string) bool {
	spec, isKnown := g.long(name)
	return isKnown && spec.name == name
}
