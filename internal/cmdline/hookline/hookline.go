// Package hookline reads a hook's command for what it depends on: scripts,
// variables and launchers. Where package shell asks what a line would run, this
// one asks how it is written, since that is where hooks go wrong.
package hookline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/shell"
)

// Text is a word in which each expansion is spelled ${NAME}.
type Text string

// Top stands for the top of the repository as git tells it, and unknown for any other command's output.
const (
	Top     Text = "${TOP}"
	unknown Text = "${?}"
)

// Script is a file that the command starts.
type Script struct {
	// Path is from the hook's working directory, unless it is absolute or starts with an expansion.
	Path Text
	Args []Text
	// Direct says that no interpreter is named, so that it needs a run bit.
	Direct bool
	// ForSh says that the interpreter which is named is sh.
	ForSh bool
}

// Variable is a use of one that the command hasn't set.
type Variable struct {
	Name string
	// Splits says that a space in its value would end the word, and HasDefault that it may be unset.
	Splits, HasDefault bool
	// Braces says that it is written as ${NAME}.
	Braces bool
}

// Reading is what a command depends on.
type Reading struct {
	Scripts   []Script
	Variables []Variable
	// Always holds the commands that run whatever the input is.
	Always [][]Text
	// Eaten are unquoted words whose backslashes were meant to separate folders.
	Eaten []string
	// Guarded says that it tests for a file, and so may expect one to be absent.
	Guarded bool
	// Bashism is the first thing that bash reads and a plain sh doesn't, outside what the line gives to bash.
	Bashism string
	// Adapts says that it may do without a program: it has a fallback, defines a function, or changes PATH.
	Adapts bool
	// Err is why a shell can't read it.
	Err error

	dir    Text
	values map[string]Text
	// reads counts the lines that were read. inOtherShell says that the present one is given to another shell than sh.
	reads        int
	inOtherShell bool
}

// Read reads a shell line.
func Read(line string) *Reading {
	r := &Reading{values: map[string]Text{}}
	r.read(line)
	return r
}

// ReadHook reads a hook's command. With args, a JSON list, no shell sees it.
func ReadHook(command string, args []byte) *Reading {
	if len(args) == 0 {
		return Read(command)
	}
	r, words := &Reading{values: map[string]Text{}}, []Text{Text(command)}
	for _, arg := range gjson.ParseBytes(args).Array() {
		words = append(words, Text(arg.Str))
	}
	r.command(words, true)
	return r
}

func (r *Reading) read(line string) {
	const most = 8
	r.reads++
	if r.reads > most || len(line) > shell.MaxLine {
		return
	}
	stmts, err := shell.Parse(line)
	if r.Err == nil {
		r.Err = err
	}
	always := map[*syntax.CallExpr]bool{}
	for _, stmt := range stmts {
		markLeading(stmt, always)
		syntax.Walk(stmt, func(node syntax.Node) bool { return r.visit(node, always) })
	}
}

// markLeading marks the commands of a statement that no test stands before.
func markLeading(stmt *syntax.Stmt, always map[*syntax.CallExpr]bool) {
	switch command := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		always[command] = true
	case *syntax.BinaryCmd:
		markLeading(command.X, always)
		first, _ := command.X.Cmd.(*syntax.CallExpr)
		if command.Op == syntax.Pipe ||
			(command.Op == syntax.AndStmt && first != nil && len(first.Args) > 0 && first.Args[0].Lit() == "cd") {
			markLeading(command.Y, always)
		}
	}
}

func (r *Reading) visit(node syntax.Node, always map[*syntax.CallExpr]bool) bool {
	if !r.inOtherShell {
		r.Bashism = cmp.Or(r.Bashism, bashismIn(node))
	}
	r.Adapts = r.Adapts || adapts(node)
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			syntax.Walk(node.Value, func(inner syntax.Node) bool { return r.visit(inner, always) })
			r.values[node.Name.Value] = r.text(node.Value.Parts)
			return false
		}
	case *syntax.WordIter:
		r.values[node.Name.Value] = unknown
	case *syntax.UnaryTest:
		r.Guarded = true
	case *syntax.ParamExp:
		if node.Param != nil && r.values[node.Param.Value] == "" {
			r.Variables = append(r.Variables,
				Variable{Name: node.Param.Value, HasDefault: node.Exp != nil && node.Exp.Word != nil && isDefault(node.Exp.Op)})
		}
	case *syntax.CallExpr:
		var words []Text
		for _, word := range node.Args {
			words = append(words, r.text(word.Parts))
			r.noteUnquoted(word, words[0] == "echo" || words[0] == "printf")
		}
		r.command(words, always[node])
	}
	return true
}

func isDefault(op syntax.ParExpOperator) bool {
	return slices.Contains([]syntax.ParExpOperator{
		syntax.DefaultUnset,
		syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull,
	}, op)
}

func (r *Reading) noteUnquoted(word *syntax.Word, printed bool) {
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.ParamExp:
			if part.Param != nil && !printed {
				r.Variables = append(r.Variables,
					Variable{Name: part.Param.Value, Splits: true, HasDefault: true, Braces: !part.Short})
			}
		case *syntax.Lit:
			if !printed && regexp.MustCompile(`^[A-Za-z]:\\\w|\w\\[\w.-]+\\\w|\w\\[\w-]+\.\w+$`).MatchString(part.Value) {
				r.Eaten = append(r.Eaten, part.Value)
			}
		}
	}
}

func (r *Reading) text(parts []syntax.WordPart) (text Text) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += Text(strings.ReplaceAll(part.Value, `\ `, " "))
		case *syntax.SglQuoted:
			text += Text(part.Value)
		case *syntax.DblQuoted:
			text += r.text(part.Parts)
		case *syntax.ParamExp:
			switch {
			case part.Param == nil || (part.Exp != nil && !isDefault(part.Exp.Op)):
				text += unknown
			case r.values[part.Param.Value] != "":
				text += r.values[part.Param.Value]
			default:
				text += Text("${" + part.Param.Value + "}")
			}
		default:
			var written strings.Builder
			_ = syntax.NewPrinter().Print(&written, part)
			if strings.Contains(written.String(), "git rev-parse --show-toplevel") {
				text += Top
			} else {
				text += unknown
			}
		}
	}
	return text[:min(len(text), 1<<16)]
}

// Relative reports whether the path depends on the working directory.
func (t Text) Relative() bool {
	return !regexp.MustCompile(`^([/~$%\\]|[A-Za-z]:)`).MatchString(string(t))
}

func (r *Reading) within(name Text) Text {
	if r.dir != "" && name.Relative() {
		return r.dir + "/" + name
	}
	return name
}

func (r *Reading) command(words []Text, always bool) {
	for len(words) > 0 &&
		(slices.Contains([]Text{"exec", "env", "/usr/bin/env", "nohup", "time", "timeout"}, words[0]) ||
			regexp.MustCompile(`^\w+=|^[\d.]+[smh]?$`).MatchString(string(words[0]))) {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	if always {
		r.Always = append(r.Always, words)
	}
	switch program := words[0]; {
	case program == "cd" && words[len(words)-1] == ".." && !always:
		// A loop that climbs ends where it finds something.
		r.dir = unknown
	case program == "cd" && len(words) > 1:
		r.dir = r.within(words[len(words)-1])
	case slices.Contains([]Text{"[", "test", "command", "which"}, program):
		r.Guarded = true
	case program == "read":
		for _, name := range words[1:] {
			r.values[string(name)] = unknown
		}
	case strings.ContainsAny(string(program), `/\`):
		r.Scripts = append(r.Scripts, Script{Path: r.within(program), Args: words[1:], Direct: true})
	}
	r.interpreted(strings.TrimRight(strings.TrimSuffix(path.Base(string(words[0])), ".exe"), "0123456789."), words[1:])
}

// interpreted finds the script that an interpreter, or a runner of one, is given.
func (r *Reading) interpreted(program string, args []Text) {
	isShell := slices.Contains([]string{"sh", "bash", "dash", "zsh"}, program)
	plain := isShell ||
		slices.Contains([]string{"", "source", "python", "node", "ruby", "perl", "php", "tsx", "ts-node"}, program)
	runs := len(args) > 0 && slices.Contains([]Text{"run", "tsx", "ts-node"}, args[0]) &&
		slices.Contains([]string{"uv", "poetry", "pipenv", "go", "deno", "npx", "bunx", "pnpm"}, program)
	if !plain && !runs && !slices.Contains([]string{"bun", "pwsh", "powershell", "py"}, program) {
		return
	}
	for i, arg := range args {
		isOption := strings.HasPrefix(string(arg), "-")
		switch {
		case isShell && isOption && strings.HasSuffix(string(arg), "c") && i+1 < len(args):
			outer := r.inOtherShell
			r.inOtherShell = program != "sh"
			r.read(string(args[i+1]))
			r.inOtherShell = outer
			return
		case !isShell &&
			slices.Contains([]string{"-c", "-e", "-m", "-p", "--eval", "-command", "--directory", "--cwd"},
				strings.ToLower(string(arg))):
			return
		case isOption:
		case regexp.MustCompile(`\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|go)$`).MatchString(string(arg)),
			plain && i == 0 && strings.Contains(string(arg), "/"):
			r.Scripts = append(r.Scripts, Script{Path: r.within(arg), Args: args[i+1:], ForSh: program == "sh"})
			return
		case runs && i > 0 && args[i-1][:min(len(args[i-1]), 1)] != "-" && !strings.HasPrefix(string(arg), "python"):
			return
		}
	}
}

// InProject returns a script's path from the project's root, given the variables that stand for that root.
func (s Script) InProject(variables ...string) (string, bool) {
	name := string(s.Path)
	for _, variable := range append(variables, "TOP", "PWD") {
		if rest, ok := strings.CutPrefix(name, "${"+variable+"}/"); ok {
			name = "./" + rest
		}
	}
	return path.Clean(name), Text(name).Relative() && !strings.ContainsAny(name, "$*\\")
}
