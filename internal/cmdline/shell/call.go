package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/lib/fspath"
)

// call reads a simple command as it is written.
func (r *reader) call(call *syntax.CallExpr, in stream) result {
	if len(call.Args) == 0 {
		first := len(r.line.Commands)
		for _, assign := range call.Assigns {
			r.assign(assign, in)
		}
		// The status of dir=$(mktemp -d) is that of mktemp.
		isOther := func(command *Command) bool { return command.Row().Prints != program.TempName }
		return result{implied: slices.DeleteFunc(slices.Clone(r.line.Commands[first:]), isOther)}
	}
	if name := call.Args[0].Lit(); name == "[" || name == "test" {
		r.scope.checkTested(call)
	}

	nodes := make([]syntax.Node, 0, len(call.Args)+len(call.Assigns))
	for _, assign := range call.Assigns {
		nodes = append(nodes, assign)
	}
	for _, word := range call.Args {
		nodes = append(nodes, word)
	}

	var alternatives []func() result
	for _, v := range r.views(in, nodes...) {
		alternatives = append(alternatives, func() result {
			command := Command{Args: v.fields(call.Args), Dir: v.dir(), Env: r.environment(v, call.Assigns)}
			if len(command.Args) == 0 {
				return result{}
			}

			note := r.notes.Calls[call]
			command.Cmdlet, command.IsHelper = note.Written, note.IsHelper
			if note.IsProgram {
				command.slashPaths()
			}
			if !command.Args[0].Known() {
				var spelling strings.Builder
				_ = syntax.NewPrinter().Print(&spelling, call.Args[0]) // a Builder takes any write
				command.Spelling = spelling.String()
				r.spend(spelling.Len())
			}
			return r.dispatch(command, in)
		})
	}
	if len(alternatives) == 1 {
		return alternatives[0]()
	}
	return r.branches(alternatives...)
}

func (r *reader) environment(v view, assigns []*syntax.Assign) map[string]Word {
	// The shell has PATH from its own environment, so commands get a new value without an export.
	if len(r.scope.vars["PATH"]) > 0 {
		r.scope.exported["PATH"] = true
	}
	if len(assigns)+len(r.scope.exported) == 0 || !r.spend(len(r.scope.exported)*wordCost) {
		return nil
	}
	env := map[string]Word{}
	for name, exported := range r.scope.exported {
		if exported {
			env[name] = Word(v.lookup(name).Str)
		}
	}
	for _, assign := range assigns {
		env[assign.Name.Value] = v.literal(assign.Value)
	}
	return env
}

// dispatch looks a command up as the shell does: aliases, functions, and then the rest.
func (r *reader) dispatch(command Command, in stream) result {
	name := string(command.Args[0])
	if alias, ok := r.scope.aliases[name]; ok {
		delete(r.scope.aliases, name)
		defer func() { r.scope.aliases[name] = alias }()
		return r.script(alias+" "+Quote(command.Args[1:]), in)
	}

	body, ok := r.scope.funcs[name]
	if !ok || command.Cmdlet != "" || command.IsHelper {
		return r.run(command, in)
	}

	// A function that calls itself would only repeat commands already seen.
	params := r.scope.vars["@"]
	r.scope.funcs[name] = &syntax.Stmt{}
	r.scope.setParams(command.Args[1:])
	defer func() {
		r.scope.funcs[name] = body
		r.scope.vars["@"] = params
	}()
	return r.nest(func() result { return r.stmt(body, in) })
}

// run records a command, of which the words, the directory and the environment are given. It reads whatever it runs in
// turn.
func (r *reader) run(spec Command, in stream) result {
	if len(spec.Args) == 0 || !r.spend(commandCost+len(spec.Args)*wordCost) {
		return result{}
	}

	command := &spec
	command.PipedFrom, command.Input = in.from, in.text
	command.Guessed, command.StartedBy = r.guessing, r.expanding
	command.after, command.skippable, command.inBranch = r.scope.after, r.mayHaveLeft, r.branching > 0
	if substituted, ok := r.pipes[spec.Args[len(spec.Args)-1]]; ok {
		command.PipedFrom = substituted.from
	}
	r.line.Commands = append(r.line.Commands, command)

	r.builtin(command, in)
	out, wraps := r.unwrap(command, in)
	if !wraps && r.context.Expand != nil {
		out, wraps = r.expansion(command, in)
	}
	command.Wraps = wraps
	if !wraps {
		r.guess(command, in)
		r.scriptFile(command, in)
		out = result{out: stream{r.output(command, in), command}}
	}

	out.implied = append(out.implied, command)
	out.aborts = false
	switch name := command.Args[0]; {
	case name == "exit" && len(command.Args) > 1 && isFailure(command.Args[1]):
		out.aborts = true
	case name == "exit", name == "return", name == "exec" && wraps:
		r.mayHaveLeft = true
	}
	return out
}

func isFailure(status Word) bool {
	number, err := strconv.Atoi(string(status))
	return err == nil && number%256 != 0
}

func (r *reader) expansion(command *Command, in stream) (result, bool) {
	expansion, err := r.context.Expand(command)
	r.expandErr = cmp.Or(r.expandErr, err)

	defer func(outer *Command) { r.expanding = outer }(r.expanding)
	r.expanding = command
	out := r.inner(command, expansion.Args, in)
	for _, script := range expansion.Scripts {
		out = r.child(&Command{Dir: expansion.Dir, Env: command.Env}, script, expansion.Params, in)
	}
	return out, expansion.Replaces
}

// inner reads a command that a wrapper starts.
func (r *reader) inner(wrapper *Command, args []Word, in stream) result {
	if len(args) == 0 {
		return result{}
	}
	command := Command{Args: args, Dir: wrapper.Dir, Env: wrapper.Env, Cmdlet: wrapper.Cmdlet}
	return r.nest(func() result { return r.run(command, in) })
}

// child reads a script that a new shell process runs. Variables that weren't
// exported stay visible in it, which errs towards seeing a command.
func (r *reader) child(parent *Command, script Word, params []Word, in stream) result {
	return r.process(parent, parent.Dir, func() result {
		r.scope.pipefail = slices.Contains(parent.Args, "pipefail")
		r.scope.nounset = len(parent.Args) > 0 && parent.Row().Runs == program.ShellScript && nounsetAfter(parent.Args, false)
		r.scope.setParams(params)
		r.scope.traps = nil

		defer r.readTraps()
		return r.script(script, in)
	})
}

// process reads what a new shell of any language does. That starts in dir, with its parent's variables and no options.
func (r *reader) process(parent *Command, dir Word, read func() result) result {
	return r.subshell(func() result {
		r.scope.set("PWD", dir)
		r.scope.pipefail = false
		r.scope.nounset = false
		for name, value := range parent.Env {
			r.scope.set(name, value)
			r.scope.exported[name] = true
		}
		return read()
	})
}

// readTraps reads each trap that uses a variable once more, with the values that the shell ends with.
func (r *reader) readTraps() {
	for _, trap := range r.scope.traps {
		if strings.Contains(string(trap), "$") {
			r.subshell(func() result { return r.script(trap, stream{}) })
		}
	}
}

// builtin applies a command's effect on the shell's own state.
func (r *reader) builtin(command *Command, in stream) {
	s, args := r.scope, command.Args[1:]
	switch command.Args[0] {
	case "cd":
		r.changeDir(command)
	case "pushd":
		s.pushed = append(s.pushed, []expand.Variable{text(command.Dir)})
		r.changeDir(command)
	case "popd":
		if last := len(s.pushed) - 1; last >= 0 {
			s.vars["PWD"] = s.pushed[last]
			s.pushed = s.pushed[:last]
		}
	case "set":
		if at := slices.Index(args, "pipefail"); at > 0 {
			s.pipefail = strings.HasPrefix(string(args[at-1]), "-")
		}
		s.nounset = nounsetAfter(args, s.nounset)
		parsed := Grammar("o=").Leading(args)
		if parsed.Dashes >= 0 || (len(parsed.Operands) > 0 && !strings.HasPrefix(string(args[0]), "+")) {
			s.setParams(parsed.Operands)
		}
	case "shift":
		count, params := 1, s.vars["@"][0].List
		if len(args) > 0 {
			count, _ = strconv.Atoi(string(args[0]))
		}
		s.setParams(Words(params[min(max(count, 0), len(params)):]))
	case "unset":
		for _, name := range args {
			if name != "PWD" && name != "@" {
				s.vars[string(name)] = []expand.Variable{{}}
			}
			delete(s.funcs, string(name))
			delete(s.exported, string(name))
		}
	case "alias":
		for _, arg := range args {
			if name, value, ok := strings.Cut(string(arg), "="); ok {
				s.aliases[name] = Word(value)
			}
		}
	case "read", "mapfile", "readarray":
		r.readInto(Grammar("d= n= N= p= t= u= i=").Leading(args).Operands, in)
	}
}

// readInto gives variables every line of the input, since a loop reads them all.
func (r *reader) readInto(names []Word, in stream) {
	values := []expand.Variable{text(unknown)}
	if in.text.ListsFiles() {
		values[0] = text(someFiles)
	} else if len(names) == 1 && in.text != "" {
		values = nil
		for line := range strings.Lines(string(in.text)) {
			values = union(values, []expand.Variable{text(Word(strings.TrimSpace(line)))})
		}
	}
	for _, name := range names {
		r.scope.vars[string(name)] = values
	}
}

func (r *reader) changeDir(command *Command) {
	s, operands := r.scope, Grammar("").Leading(command.Args[1:]).Operands
	from, to := []expand.Variable{text(command.Dir)}, s.vars["HOME"]
	switch {
	case len(operands) > 0 && operands[0] == "-":
		to = s.vars["OLDPWD"]
	case len(operands) > 0:
		// The shell applies ".." to the path as written, not to where its links lead.
		target := operands[0].In(command.Dir)
		if target.Known() {
			target = Word(fspath.Clean(string(target)))
		}
		to = []expand.Variable{text(target)}
		if !r.context.IsPast && r.cannotEnter(target) {
			to = append(to, from...)
			command.mayStay = true
		}
	}

	if len(to) == 0 {
		to = []expand.Variable{text(unknown)}
	}
	s.vars["OLDPWD"], s.vars["PWD"] = from, to
}

// cannotEnter reports whether dir is missing, and no earlier command names it
// and so may create it. The line then goes on where it was.
func (r *reader) cannotEnter(dir Word) bool {
	if _, err := os.Stat(string(dir)); err == nil || !dir.Known() || dir.IsTemporary() {
		return false
	}
	earlier := r.line.Commands[:len(r.line.Commands)-1]
	return r.spend(len(earlier)) && !slices.ContainsFunc(earlier, func(c *Command) bool {
		return slices.ContainsFunc(c.Args[1:], func(arg Word) bool {
			return strings.Contains(string(arg), filepath.Base(string(dir)))
		})
	})
}

// Quote returns shell text that stands for exactly these words.
func Quote[S ~string](words []S) Word {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = string(word)
		if word == "" ||
			strings.Trim(quoted[i], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@%+,") != "" {
			quoted[i] = "'" + strings.ReplaceAll(quoted[i], "'", `'\''`) + "'"
		}
	}
	return Word(strings.Join(quoted, " "))
}
