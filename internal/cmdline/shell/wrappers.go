package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
)

// unwrap reads what a command runs, and reports whether it is such a command.
func (r *reader) unwrap(command *Command, in stream) (result, bool) {
	if wrapped, isWrapper := command.Wrapped(); isWrapper {
		switch wrapped.Row.Runs {
		case program.Xargs:
			return r.xargs(command, wrapped, in), true
		case program.Parallel:
			return r.parallel(command, wrapped, in), true
		default:
			return r.wrapped(command, wrapped, in)
		}
	}

	switch row, args := command.Row(), command.Args[1:]; {
	case row.Language.IsOfWindows():
		return r.windowsShell(command, in)
	case row.Runs == program.ShellScript:
		return r.shell(command, in)
	case row.Runs == program.Eval:
		return r.script(join(args), in), true
	case row.Runs == program.Source && len(args) > 0 && r.content(args[0], in) != unknown:
		return r.script(r.content(args[0], in), stream{}), true
	case row.Runs == program.Trap:
		if operands := command.Usage().Operands; len(operands) > 1 {
			r.subshell(func() result { return r.script(operands[0], stream{}) })
			r.scope.traps = append(slices.Clip(r.scope.traps), operands[0])
		}
	case row.Reader == program.Find:
		_, commands := SplitFind(args)
		for _, args := range commands {
			r.inner(command, substitute(args, "{}", someFiles), stream{})
		}
	case row.Reader == program.Fd:
		r.fd(command)
	}
	return result{}, false
}

func (r *reader) wrapped(command *Command, w Wrapped, in stream) (out result, wraps bool) {
	if w.Row.Is(program.Hides) {
		defer func() { out.implied = nil }()
	}

	next := *command
	next.Dir = w.Dir(command.Dir)
	next.Env = map[string]Word{}
	maps.Copy(next.Env, command.Env)
	for _, setting := range w.Settings {
		name, value, _ := strings.Cut(string(setting), "=")
		next.Env[name] = Word(value)
	}

	rest := w.Command
	if w.Row.Is(program.Fetches) && len(rest) > 0 {
		rest = append([]Word{withoutVersion(rest[0])}, rest[1:]...)
	}
	switch {
	case w.Has("split-string"):
		return r.child(&next, join(w.ValuesOf(w.Row.Script))+" "+Quote(rest), nil, in), true
	case w.Given(w.Row.Script):
		return r.child(&next, Join(w.ValuesOf(w.Row.Script), "\n"), nil, in), true
	case w.Row.Is(program.Joins):
		return r.child(&next, join(rest), nil, in), true
	}
	return r.inner(&next, rest, in), len(rest) > 0
}

// withoutVersion returns a package's name from a word such as prisma@6, npm:@scope/cli@latest or ruff==0.5.
func withoutVersion(name Word) Word {
	text := strings.TrimPrefix(string(name), "npm:")
	if at := strings.IndexAny(text[min(1, len(text)):], "@="); at >= 0 {
		text = text[:at+1]
	}
	return Word(text)
}

func join(words []Word) Word { return Join(words, " ") }

// shell reads the script of a shell, unless it is in a file.
func (r *reader) shell(command *Command, in stream) (result, bool) {
	parsed := command.Usage()
	switch operands := parsed.Operands; {
	case parsed.DoesNothing():
		return result{}, false
	case parsed.Has("c") && len(operands) > 0:
		return r.subshell(func() result {
			if len(operands) > 1 {
				r.scope.set("0", operands[1])
			}
			return r.child(command, operands[0], operands[min(2, len(operands)):], in)
		}), true
	case parsed.Has("s") || len(operands) == 0:
		return r.child(command, in.text, operands, stream{}), true
	case r.content(operands[0], in) != unknown:
		return r.child(command, r.content(operands[0], in), operands[1:], stream{}), true
	}
	return result{}, false
}

// items splits what xargs or parallel reads.
func items(in stream, separators string) []Word {
	if in.text == "" {
		return []Word{unknown}
	}
	return Words(strings.FieldsFunc(string(in.text), func(r rune) bool { return strings.ContainsRune(separators, r) }))
}

func substitute(args []Word, placeholder, item Word) []Word {
	out := make([]Word, len(args))
	for i, arg := range args {
		out[i] = Word(strings.ReplaceAll(string(arg), string(placeholder), string(item)))
	}
	return out
}

func (r *reader) xargs(command *Command, w Wrapped, in stream) result {
	if file, ok := w.Value("arg-file"); ok {
		in = stream{text: r.content(file, in)}
	}
	if len(w.Operands) == 0 {
		return result{out: in}
	}

	placeholder, replaces := w.Value("I", "J", "replace")
	placeholder = cmp.Or(placeholder, "{}")
	inputs := items(in, xargsSeparators(w.Args, replaces))
	if !replaces {
		return result{out: r.inner(command, slices.Concat(w.Operands, inputs), stream{}).out}
	}

	return result{out: r.sequence(len(inputs), func(i int) result {
		if !r.spend(len(inputs[i]) * strings.Count(string(join(w.Operands)), string(placeholder))) {
			return result{}
		}
		return r.inner(command, substitute(w.Operands, placeholder, inputs[i]), stream{})
	}).out}
}

// xargsSeparators returns the characters at which xargs splits its input.
func xargsSeparators(args Args, replaces bool) string {
	delimiter, hasDelimiter := args.Value("delimiter")
	switch {
	case args.Has("null"), delimiter == `\0`:
		return "\x00"
	case hasDelimiter:
		return strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(string(delimiter))
	case replaces:
		return "\n\x00"
	}
	return " \t\n\x00"
}

func (r *reader) parallel(command *Command, w Wrapped, in stream) result {
	template := w.Operands
	inputs := items(in, "\n\x00")
	if at := slices.Index(template, ":::"); at >= 0 {
		template, inputs = template[:at], template[at+1:]
	}

	line := join(template)
	if len(template) > 0 && !strings.Contains(string(line), "{}") {
		line += " {}"
	}
	return result{out: r.sequence(len(inputs), func(i int) result {
		if len(template) == 0 {
			return r.child(command, inputs[i], nil, stream{})
		}
		return r.child(command, substitute([]Word{line}, "{}", `"$1"`)[0], inputs[i:i+1], stream{})
	}).out}
}

// SplitFind parts the arguments of find into its own and the commands that it runs. Of each -exec, only the option
// itself stays among its own.
func SplitFind(args []Word) (own []Word, commands [][]Word) {
	for len(args) > 0 {
		arg := args[0]
		own, args = append(own, arg), args[1:]
		if !listed("-exec -execdir -ok -okdir", arg) {
			continue
		}

		end := 0
		for end < len(args) && args[end] != ";" && (args[end] != "+" || end == 0 || args[end-1] != "{}") {
			end++
		}
		commands, args = append(commands, args[:end]), args[min(end+1, len(args)):]
	}
	return own, commands
}

// StartsFdCommand reports whether the arguments of fd after this one are a command to run.
func StartsFdCommand(arg Word) bool { return listed("-x -X --exec --exec-batch", arg) }

func (r *reader) fd(command *Command) {
	start := slices.IndexFunc(command.Args, StartsFdCommand)
	if start < 0 {
		return
	}
	args := command.Args[start+1:]
	if !slices.ContainsFunc(args, func(arg Word) bool { return strings.Contains(string(arg), "{}") }) {
		args = append(slices.Clip(args), "{}")
	}
	r.inner(command, substitute(args, "{}", someFiles), stream{})
}
