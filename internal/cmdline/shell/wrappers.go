package shell

import (
	"slices"
	"strings"
)

// wrapper describes a program that runs the command in its arguments.
type wrapper struct {
	program Word
	// verb, if set, is the subcommand that does so.
	verb Word
	// grammar lists the options that take a value. Those named chdir, command and
	// lookup change the directory, hold a shell line, and run nothing.
	grammar Grammar
	// skips is the number of operands before the command.
	skips int
	// joins says that the operands are joined and given to a shell.
	joins bool
	// hides says that it may succeed although the command fails.
	hides bool
	// dashes says that its own operands come first, and the command only after "--".
	dashes bool
	// fetches says that the program is named as a package, which may have a version.
	fetches bool
}

const npxOptions Grammar = "p|package= c|command= w|workspace= prefix= registry="

var wrappers = []wrapper{
	{program: "arch", grammar: "arch="},
	{program: "builtin"},
	{program: "bun", verb: "x", grammar: "p|package=", fetches: true},
	{program: "bundle", verb: "exec"},
	{program: "bunx", grammar: "p|package=", fetches: true},
	{program: "busybox"},
	{program: "caffeinate", grammar: "t= w="},
	{program: "chronic"},
	{program: "chrt", skips: 1},
	{program: "command", grammar: "v|lookup V|lookup"},
	{program: "corepack", fetches: true},
	{program: "direnv", verb: "exec", skips: 1},
	{program: "doas", grammar: "u= C="},
	{program: "env", grammar: "u|unset= C|chdir= S|split-string= a|argv0= P="},
	{program: "exec", grammar: "a="},
	{program: "flock", grammar: "w|timeout= wait= E|conflict-exit-code= c|command=", skips: 1},
	{program: "ionice", grammar: "c|class= n|classdata="},
	{program: "mise", verb: "exec", grammar: "c|command= C|chdir= j|jobs=", dashes: true},
	{program: "mise", verb: "x", grammar: "c|command= C|chdir= j|jobs=", dashes: true},
	{program: "nice", grammar: "n|adjustment="},
	{program: "nix-shell", grammar: "run= command=", dashes: true},
	{program: "nocorrect"},
	{program: "noglob"},
	{program: "nohup"},
	{program: "npm", verb: "exec", grammar: npxOptions, fetches: true},
	{program: "npm", verb: "x", grammar: npxOptions, fetches: true},
	{program: "npx", grammar: npxOptions, fetches: true},
	{program: "pipenv", verb: "run"},
	{program: "pipx", verb: "run", grammar: "spec= python=", fetches: true},
	{program: "pnpm", verb: "dlx", grammar: "package=", fetches: true},
	{program: "pnpm", verb: "exec", grammar: "c|command="},
	{program: "pnpx", grammar: "package=", fetches: true},
	{program: "poetry", verb: "run"},
	{program: "repeat", skips: 1, hides: true},
	{program: "runuser", grammar: "u|user= g|group= c|command="},
	{program: "script", grammar: "c|command=", skips: 1, hides: true},
	{program: "setsid", hides: true},
	{program: "stdbuf", grammar: "i|input= o|output= e|error="},
	{program: "strace", grammar: "e= o= p= s= u= E="},
	{program: "su", grammar: "c|command= s|shell= g|group=", skips: 1},
	{
		program: "sudo",
		grammar: "u|user= g|group= h|host= p|prompt= C|close-from= D|chdir= R|chroot= " +
			"T|command-timeout= r|role= t|type= U|other-user= l|lookup",
	},
	{program: "taskset", skips: 1},
	{program: "time", grammar: "f|format= o|output="},
	{program: "timeout", grammar: "s|signal= k|kill-after=", skips: 1},
	{program: "unbuffer"},
	{program: "uv", verb: "run", grammar: "with= p|python= project= package= extra= group= env-file="},
	{program: "uvx", grammar: "from= with= p|python=", fetches: true},
	{program: "watch", grammar: "n|interval=", joins: true, hides: true},
	{program: "xcrun", grammar: "sdk= toolchain= f|lookup"},
	{program: "yarn", verb: "dlx", grammar: "p|package=", fetches: true},
}

// unwrap reads what a command runs, and reports whether it is such a command.
func (r *reader) unwrap(command *Command, in stream) (result, bool) {
	args := command.Args[1:]
	switch program := command.Tool(); program {
	case "sh", "bash", "dash", "zsh", "ksh", "ash", "mksh", "fish":
		return r.shell(command, in)
	case "pwsh", "powershell":
		return r.powerShell(command, in)
	case "eval":
		return r.script(join(args), in), true
	case "source", ".":
		if len(args) > 0 && r.content(args[0], in) != unknown {
			return r.script(r.content(args[0], in), stream{}), true
		}
	case "trap":
		if operands := Grammar("").Leading(args).Operands; len(operands) > 1 {
			r.subshell(func() result { return r.script(operands[0], stream{}) })
		}
	case "xargs":
		return r.xargs(command, in), true
	case "parallel":
		return r.parallel(command, in), true
	case "find":
		r.find(command)
	case "fd", "fdfind":
		r.fd(command)
	default:
		for _, w := range wrappers {
			if w.program == program && w.verb == "" {
				return r.wrapped(w, command, args, in)
			}
			if w.program == program && len(args) > 0 && args[0] == w.verb {
				return r.wrapped(w, command, args[1:], in)
			}
		}
	}
	return result{}, false
}

func (r *reader) wrapped(w wrapper, command *Command, args []Word, in stream) (out result, wraps bool) {
	if w.hides {
		defer func() { out.implied = nil }()
	}
	parsed := w.grammar.Leading(args)
	if w.dashes {
		parsed = w.grammar.Parse(args)
		if parsed.Dashes < 0 {
			parsed.Dashes = len(parsed.Operands)
		}
		parsed.Operands = parsed.Operands[parsed.Dashes:]
	}
	if parsed.Has("lookup") {
		return result{}, false
	}
	rest := parsed.Operands
	if len(rest) > 0 && rest[0] == "-" {
		rest = rest[1:]
	}
	if w.skips > 0 {
		again := w.grammar.Leading(rest[min(w.skips, len(rest)):])
		parsed.Options = append(parsed.Options, again.Options...)
		rest = again.Operands
	}
	next, rest := command.withEnv(rest)
	// zsh's repeat takes a block too.
	if len(rest) > 0 && rest[0] == "{" {
		rest = rest[1:]
	}
	if w.fetches && len(rest) > 0 {
		rest = append([]Word{withoutVersion(rest[0])}, rest[1:]...)
	}
	if dir, ok := parsed.Value("chdir"); ok {
		next.Dir = dir.In(next.Dir)
	}
	if line, ok := parsed.Value("command", "run"); ok {
		return r.child(next, line, nil, in), true
	}
	if line, ok := parsed.Value("split-string"); ok {
		return r.child(next, line+" "+Quote(rest), nil, in), true
	}
	if w.joins {
		return r.child(next, join(rest), nil, in), true
	}
	return r.inner(next, rest, in), len(rest) > 0
}

// withoutVersion returns a package's name from a word such as prisma@6, npm:@scope/cli@latest or ruff==0.5.
func withoutVersion(name Word) Word {
	text := strings.TrimPrefix(string(name), "npm:")
	if at := strings.IndexAny(text[min(1, len(text)):], "@="); at >= 0 {
		text = text[:at+1]
	}
	return Word(text)
}

func join(words []Word) Word {
	var out strings.Builder
	for i, word := range words {
		if i > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(string(word))
	}
	return Word(out.String())
}

// shell reads the script of a shell, unless it is in a file.
func (r *reader) shell(command *Command, in stream) (result, bool) {
	args := slices.Clone(command.Args[1:])
	for i, arg := range args {
		if len(arg) > 1 && arg[0] == '+' {
			args[i] = "-" + arg[1:]
		}
	}
	parsed := Grammar("o= O= rcfile= init-file= n|noexec").Leading(args)
	operands := command.Args[len(command.Args)-len(parsed.Operands):]
	switch {
	case parsed.Has("noexec"):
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

func (r *reader) xargs(command *Command, in stream) result {
	const grammar Grammar = "a|arg-file= d|delimiter= E= e|eof? I= J= i|replace? L= l|max-lines? n|max-args= " +
		"P|max-procs= s|max-chars= 0|null"
	parsed := grammar.Leading(command.Args[1:])
	if file, ok := parsed.Value("arg-file"); ok {
		in = stream{text: r.content(file, in)}
	}
	if len(parsed.Operands) == 0 {
		return result{out: in}
	}
	placeholder, replaces := parsed.Value("I", "J", "replace")
	if !replaces {
		return result{out: r.inner(command, slices.Concat(parsed.Operands, items(in, " \t\n\x00")), stream{}).out}
	}
	if placeholder == "" {
		placeholder = "{}"
	}
	lines := items(in, "\n\x00")
	return result{out: r.sequence(len(lines), func(i int) result {
		if !r.spend(len(lines[i]) * strings.Count(string(join(parsed.Operands)), string(placeholder))) {
			return result{}
		}
		return r.inner(command, substitute(parsed.Operands, placeholder, lines[i]), stream{})
	}).out}
}

func (r *reader) parallel(command *Command, in stream) result {
	const grammar Grammar = "j|jobs= P= n|max-args= N= a|arg-file= halt= joblog= delay= timeout="
	template := grammar.Leading(command.Args[1:]).Operands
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

func (r *reader) find(command *Command) {
	args := command.Args[1:]
	for {
		start := slices.IndexFunc(args, func(arg Word) bool {
			return arg == "-exec" || arg == "-execdir" || arg == "-ok" || arg == "-okdir"
		})
		if start < 0 {
			return
		}
		args = args[start+1:]
		end := slices.IndexFunc(args, func(arg Word) bool { return arg == ";" || arg == "+" })
		if end < 0 {
			end = len(args)
		}
		r.inner(command, substitute(args[:end], "{}", someFiles), stream{})
		args = args[end:]
	}
}

// StartsFdCommand reports whether the arguments of fd after this one are a command to run.
func StartsFdCommand(arg Word) bool { return listed(" -x -X --exec --exec-batch ", arg) }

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
