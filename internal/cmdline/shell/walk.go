package shell

import (
	"cmp"
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

const (
	// budget bounds the work on one line, roughly in bytes of memory, so that a
	// short line that expands without end is refused quickly.
	budget      = 64 << 20
	wordCost    = 16
	commandCost = 256
	// maxNesting bounds functions, eval and shells within each other.
	maxNesting = 32
	// maxEntries bounds the folders' entries that wildcards are compared with.
	maxEntries = 500_000
)

// reader walks a line's syntax tree.
type reader struct {
	context Context
	line    *Line
	scope   *scope
	source  string
	// statement is the outermost statement being read, and link the part of it between && or ||.
	statement, link *syntax.Stmt
	// pipes holds what each process substitution prints, by the file name that stands for it.
	pipes map[Word]stream

	// notes are those of all translated scripts so far.
	notes translated.Notes

	// expanding is the command whose expansion is being read.
	expanding *Command
	// expandErr is the first error of [Context.Expand], which [Read] returns.
	expandErr error
	// mayHaveLeft says that an exit or an exec may have ended the shell without a failure.
	mayHaveLeft bool
	// guessing says that a guessed command is being read.
	guessing bool
	// scriptFiles are those that are being read.
	scriptFiles []Word
	// salvaging is the text that is being read part by part, since it can't be parsed whole.
	salvaging string

	// branching counts the alternatives that are being read within each other.
	branching int

	budget, nesting, entriesRead int
}

// stream is text that flows through a pipe.
type stream struct {
	text Word
	from *Command
}

// result is what running a statement gives.
type result struct {
	out stream
	// implied are the commands that succeeded if the statement did.
	implied []*Command
	// aborts says that it ends the shell with a failure.
	aborts bool
}

func (r *reader) spend(cost int) bool {
	r.budget -= cost
	return r.budget >= 0
}

// nest runs read one level deeper.
func (r *reader) nest(read func() result) result {
	if r.nesting >= maxNesting {
		r.budget = -1
		return result{}
	}
	r.nesting++
	defer func() { r.nesting-- }()
	return read()
}

// subshell runs read in a copy of the scope that is then dropped.
func (r *reader) subshell(read func() result) result {
	outer := r.scope
	if !r.spend(outer.size() * wordCost) {
		return result{}
	}
	r.scope = outer.clone()
	defer func() { r.scope = outer }()
	return read()
}

// branches reads alternatives, of which the shell runs one.
func (r *reader) branches(alternatives ...func() result) result {
	r.branching++
	defer func() { r.branching-- }()

	var merged *scope
	var joined result
	for _, read := range alternatives {
		out := r.subshell(func() result {
			out := read()
			if merged == nil {
				merged = r.scope
			} else {
				merged.merge(r.scope)
			}
			return out
		}).out
		if out.text != "" {
			joined.out.text = unknown
		}
	}

	if merged != nil {
		merged.after = r.scope.after
		*r.scope = *merged
	}
	return joined
}

func skip() result { return result{} }

// script reads shell text in the current scope.
func (r *reader) script(source Word, in stream) result {
	if !r.spend(len(source)) {
		return result{}
	}
	trimmed := Word(strings.TrimSpace(string(source)))
	if r.nesting > 0 && !trimmed[:min(len(trimmed), len(unknown))].Known() {
		r.line.Unread = append(r.line.Unread, r.computing())
	}

	stmts, err := Parse(string(source))
	if errors.Is(err, ErrTooComplex) {
		r.budget = -1
		return result{}
	}

	out := r.topLevel(stmts, in)
	if err != nil {
		var read uint
		if len(stmts) > 0 {
			read = stmts[len(stmts)-1].End().Offset()
		}
		r.salvage(string(source[min(int(read), len(source)):]), in)
		out.implied = nil
	}
	return out
}

// topLevel reads the statements of a script.
func (r *reader) topLevel(stmts []*syntax.Stmt, in stream) result {
	outermost, before := r.nesting == 0, r.scope.after
	out := r.nest(func() result {
		return r.sequence(len(stmts), func(i int) result {
			if outermost {
				r.statement = stmts[i]
				r.link = stmts[i]
			}
			return r.stmt(stmts[i], in)
		})
	})

	for s := r.scope.after; s != before && s != nil; s = s.rest {
		out.implied = append(out.implied, s.command)
	}
	return out
}

// computing returns the source that computes the text now fed to a shell: the
// current link or, where that uses a variable, the whole statement.
func (r *reader) computing() string {
	if r.salvaging != "" || r.line.Language != program.Shell || r.link == nil {
		return cmp.Or(r.salvaging, r.source)
	}
	stmt := r.link
	syntax.Walk(r.link, func(node syntax.Node) bool {
		if _, ok := node.(*syntax.ParamExp); ok {
			stmt = r.statement
		}
		return r.spend(1)
	})
	return r.source[min(int(stmt.Pos().Offset()), len(r.source)):min(int(stmt.End().Offset()), len(r.source))]
}

func (r *reader) stmts(stmts []*syntax.Stmt, in stream) result {
	return r.sequence(len(stmts), func(i int) result { return r.stmt(stmts[i], in) })
}

// sequence reads statements that run one after another.
func (r *reader) sequence(count int, read func(i int) result) result {
	var last result
	var out strings.Builder
	for i := 0; i < count && r.spend(len(last.out.text)+1); i++ {
		last = read(i)
		out.WriteString(string(last.out.text))
	}
	last.out.text = Word(out.String())
	return last
}

func (r *reader) stmt(stmt *syntax.Stmt, in stream) result {
	if !r.spend(wordCost) {
		return result{}
	}

	in, diverted := r.redirects(withZshClobbers(stmt), in)
	var out result
	if stmt.Background || stmt.Coprocess || stmt.Disown {
		r.line.StartsJob = true
		out.out = r.subshell(func() result { return r.command(stmt.Cmd, in) }).out
	} else {
		out = r.command(stmt.Cmd, in)
	}
	if stmt.Negated {
		out.implied = nil
	}

	for _, file := range diverted.files {
		r.line.Redirects[file].Text = out.out.text
	}
	if diverted.elsewhere {
		out.out.text = ""
	}
	if diverted.replaced != "" && out.out.from != nil {
		out.out.from.Replaces = diverted.replaced
	}
	return out
}

func (r *reader) command(cmd syntax.Command, in stream) result {
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		return r.call(cmd, in)
	case *syntax.BinaryCmd:
		return r.binary(cmd, in)
	case *syntax.Block:
		return r.stmts(cmd.Stmts, in)
	case *syntax.Subshell:
		out := r.subshell(func() result { return r.stmts(cmd.Stmts, in) })
		return result{out: out.out, implied: out.implied}
	case *syntax.IfClause:
		return r.conditional(cmd, in)
	case *syntax.WhileClause:
		r.stmts(cmd.Cond, in)
		return r.branches(skip, func() result { return r.stmts(cmd.Do, in) })
	case *syntax.ForClause:
		return r.loop(cmd, in)
	case *syntax.CaseClause:
		r.views(in, cmd.Word)
		alternatives := []func() result{skip}
		for _, item := range cmd.Items {
			alternatives = append(alternatives, func() result { return r.stmts(item.Stmts, in) })
		}
		return r.branches(alternatives...)
	case *syntax.FuncDecl:
		if cmd.Name == nil {
			return r.stmt(cmd.Body, in)
		}
		r.scope.funcs[cmd.Name.Value] = cmd.Body
	case *syntax.DeclClause:
		r.declare(cmd, in)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return r.stmt(cmd.Stmt, in)
		}
	case *syntax.CoprocClause:
		r.subshell(func() result { return r.stmt(cmd.Stmt, in) })
	case *syntax.TestClause:
		r.views(in, cmd)
		r.scope.checkTested(cmd)
	default:
		// Arithmetic runs only the substitutions in it.
		r.views(in, cmd)
	}
	return result{}
}
