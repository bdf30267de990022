package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// budget bounds the work on one line, roughly in bytes of memory, so that a
	// short line that expands without end is refused quickly.
	budget      = 64 << 20
	wordCost    = 16
	commandCost = 256
	// maxNesting bounds functions, eval and shells within each other.
	maxNesting = 32
)

// reader walks a line's syntax tree.
type reader struct {
	context Context
	line    *Line
	scope   *scope
	// statement is the source of the outermost statement being read.
	statement string
	pipes     map[Word]Word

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
	if trimmed := Word(strings.TrimSpace(string(source))); r.nesting > 0 && !trimmed[:min(len(trimmed), len(unknown))].Known() {
		r.line.Unread = append(r.line.Unread, r.statement)
	}
	stmts, err := parse(string(source))
	if errors.Is(err, ErrTooComplex) {
		r.budget = -1
		return result{}
	}
	outermost := r.nesting == 0
	excerpt := func(from, to uint) string {
		return string(source[min(int(from), len(source)):min(int(to), len(source))])
	}
	out := r.nest(func() result {
		return r.sequence(len(stmts), func(i int) result {
			if outermost {
				r.statement = excerpt(stmts[i].Pos().Offset(), stmts[i].End().Offset())
			}
			return r.stmt(stmts[i], in)
		})
	})
	if err != nil {
		var read uint
		if len(stmts) > 0 {
			read = stmts[len(stmts)-1].End().Offset()
		}
		r.line.Unread = append(r.line.Unread, excerpt(read, uint(len(source))))
		out.implied = nil
	}
	return out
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
	in, diverted := r.redirects(stmt.Redirs, in)
	var out result
	if stmt.Background || stmt.Coprocess || stmt.Disown {
		out.out = r.subshell(func() result { return r.command(stmt.Cmd, in) }).out
	} else {
		out = r.command(stmt.Cmd, in)
	}
	if stmt.Negated {
		out.implied = nil
	}
	if diverted {
		out.out.text = ""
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
		return r.subshell(func() result { return r.stmts(cmd.Stmts, in) })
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
	default:
		// Tests and arithmetic run only the substitutions in them.
		r.views(in, cmd)
	}
	return result{}
}

func (r *reader) binary(cmd *syntax.BinaryCmd, in stream) result {
	// A long list is a tree as deep as it is long, so its spine is walked in a loop.
	spine := []*syntax.BinaryCmd{cmd}
	for {
		left := spine[len(spine)-1].X
		next, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || left.Negated || len(left.Redirs) > 0 || isPipe(next) != isPipe(cmd) {
			break
		}
		spine = append(spine, next)
	}
	slices.Reverse(spine)
	if isPipe(cmd) {
		out := r.subshell(func() result { return r.stmt(spine[0].X, in) })
		for _, link := range spine {
			out = r.subshell(func() result { return r.stmt(link.Y, out.out) })
		}
		return out
	}
	before := r.scope.after
	defer func() { r.scope.after = before }()
	out := r.stmt(spine[0].X, in)
	r.scope.after = before.with(out.implied)
	for _, link := range spine {
		var right result
		if link.Op == syntax.AndStmt {
			right = r.stmt(link.Y, in)
			r.scope.after = r.scope.after.with(right.implied)
			out.implied = append(out.implied, right.implied...)
		} else {
			r.scope.after, out.implied = before, nil
			right = r.branches(skip, func() result { return r.stmt(link.Y, in) })
		}
		if right.out.text != "" && r.spend(len(out.out.text)) {
			out.out = stream{out.out.text + right.out.text, right.out.from}
		}
	}
	return out
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (r *reader) conditional(clause *syntax.IfClause, in stream) result {
	if len(clause.Cond) == 0 {
		return r.stmts(clause.Then, in)
	}
	condition := r.stmts(clause.Cond, in)
	otherwise := skip
	if clause.Else != nil {
		otherwise = func() result { return r.conditional(clause.Else, in) }
	}
	return r.branches(otherwise, func() result {
		r.scope.after = r.scope.after.with(condition.implied)
		return r.stmts(clause.Then, in)
	})
}

func (r *reader) loop(clause *syntax.ForClause, in stream) result {
	const maxRounds = 256
	name, values := "", []Word{unknown}
	if words, ok := clause.Loop.(*syntax.WordIter); ok {
		name, values = words.Name.Value, nil
		for _, v := range r.views(in, words) {
			values = append(values, v.fields(words.Items)...)
			if !words.InPos.IsValid() {
				values = append(values, wordsOf(v.lookup("@").List)...)
			}
		}
	} else {
		r.views(in, clause.Loop)
	}
	if len(values) > maxRounds {
		values = append(values[:maxRounds], unknown)
	}
	out := r.sequence(len(values), func(i int) result {
		r.scope.set(name, values[i])
		return r.stmts(clause.Do, in)
	})
	return result{out: out.out}
}

func wordsOf(texts []string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i] = Word(text)
	}
	return words
}

// redirects records the files that a statement opens. It returns the
// statement's input, and whether its output goes elsewhere.
func (r *reader) redirects(redirects []*syntax.Redirect, in stream) (_ stream, diverted bool) {
	for _, redirect := range redirects {
		standard := redirect.N == nil || redirect.N.Value == "0" || redirect.N.Value == "1"
		for _, v := range r.views(in, redirect) {
			switch redirect.Op {
			case syntax.Hdoc, syntax.DashHdoc:
				in = stream{text: v.document(redirect)}
				continue
			case syntax.WordHdoc:
				in = stream{text: v.literal(redirect.Word) + "\n"}
				continue
			default:
			}
			for _, target := range v.fields([]*syntax.Word{redirect.Word}) {
				reads := redirect.Op == syntax.RdrIn || redirect.Op == syntax.DplIn
				if reads {
					in = stream{text: r.content(target, in)}
				}
				diverted = diverted || standard && !reads
				if (redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut) && strings.Trim(string(target), "0123456789-") == "" {
					continue
				}
				r.line.Redirects = append(r.line.Redirects, Redirect{Path: target.In(v.dir()), Write: !reads})
			}
		}
	}
	return in, diverted
}

// content returns what reading a file gives, where the line itself supplies it.
func (r *reader) content(file Word, in stream) Word {
	if file == "-" || file == "/dev/stdin" || file == "/dev/fd/0" {
		return in.text
	}
	if output, ok := r.pipes[file]; ok {
		return output
	}
	return unknown
}

func (r *reader) declare(clause *syntax.DeclClause, in stream) {
	exports := clause.Variant.Value == "export"
	for _, assign := range clause.Args {
		if !assign.Naked {
			r.assign(assign, in)
		} else if assign.Value != nil {
			for _, word := range r.views(in, assign.Value)[0].fields([]*syntax.Word{assign.Value}) {
				exports = exports || strings.HasPrefix(string(word), "-") && strings.Contains(string(word), "x")
				if name, value, ok := strings.Cut(string(word), "="); ok {
					r.scope.set(name, Word(value))
					r.scope.exported[name] = exports
				}
			}
		}
		if exports && assign.Name != nil {
			r.scope.exported[assign.Name.Value] = true
		}
	}
}

func (r *reader) assign(assign *syntax.Assign, in stream) {
	name := assign.Name.Value
	var values []expand.Variable
	for _, v := range r.views(in, assign) {
		var old expand.Variable
		if assign.Append {
			old = v.Get(name)
		}
		value := text(unknown)
		switch {
		case assign.Array != nil:
			items := wordsOf(old.List)
			for _, element := range assign.Array.Elems {
				if element.Value != nil {
					items = append(items, v.fields([]*syntax.Word{element.Value})...)
				}
			}
			value = list(items)
		case assign.Index == nil:
			value = text(Word(old.Str) + v.literal(assign.Value))
		}
		values = union(values, []expand.Variable{value})
	}
	r.scope.vars[name] = values
}
