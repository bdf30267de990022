package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// binary reads a pipeline, or a list joined by && and ||.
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
		return r.pipeline(spine, in)
	}
	return r.list(spine, in)
}

func (r *reader) pipeline(spine []*syntax.BinaryCmd, in stream) result {
	out := r.subshell(func() result { return r.stmt(spine[0].X, in) })
	for _, link := range spine {
		earlier := out.implied
		out = r.subshell(func() result { return r.stmt(link.Y, out.out) })
		if r.scope.pipefail || r.notes.KeepsFailure[link] {
			out.implied = append(earlier, out.implied...)
		}
	}
	return result{out: out.out, implied: out.implied}
}

func (r *reader) list(spine []*syntax.BinaryCmd, in stream) result {
	before := r.scope.after
	defer func() { r.scope.after = before }()
	outermost := r.statement != nil && r.statement.Cmd == syntax.Command(spine[len(spine)-1])
	read := func(link *syntax.Stmt) result {
		if outermost {
			r.link = link
		}
		return r.stmt(link, in)
	}

	out := read(spine[0].X)
	r.scope.after = before.with(out.implied)
	for _, link := range spine {
		var right result
		if link.Op == syntax.AndStmt {
			right = read(link.Y)
			r.scope.after = r.scope.after.with(right.implied)
			out.implied = append(out.implied, right.implied...)
		} else {
			r.scope.after = before
			left, aborts := r.mayHaveLeft, false
			right = r.branches(skip, func() result {
				out := read(link.Y)
				aborts = out.aborts && r.mayHaveLeft == left
				return out
			})
			// All that follows "|| exit 1" runs only if what came before it succeeded.
			if aborts || passesFailureOn(link.Y) {
				before = before.with(out.implied)
				r.mayHaveLeft = left
				r.scope.after = before
			} else {
				out.implied = nil
			}
		}

		if right.out.text != "" && r.spend(len(out.out.text)) {
			out.out = stream{out.out.text + right.out.text, right.out.from}
		}
	}
	return out
}

// passesFailureOn reports whether a statement is exit with the last status.
func passesFailureOn(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Background || len(call.Args) == 0 || call.Args[0].Lit() != "exit" {
		return false
	}
	if len(call.Args) == 1 {
		return true
	}
	status, ok := call.Args[1].Parts[0].(*syntax.ParamExp)
	return ok && status.Short && status.Param != nil && status.Param.Value == "?"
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
		name = words.Name.Value
		values = nil
		for _, v := range r.views(in, words) {
			values = append(values, v.fields(words.Items)...)
			if !words.InPos.IsValid() {
				values = append(values, Words(v.lookup("@").List)...)
			}
		}
	} else {
		r.views(in, clause.Loop)
	}
	if len(values) > maxRounds {
		values = append(values[:maxRounds], unknown)
	}

	// A loop may run no round at all.
	defer func(before *successes) { r.scope.after = before }(r.scope.after)
	out := r.sequence(len(values), func(i int) result {
		r.scope.set(name, values[i])
		// An empty list has no round.
		r.scope.check(name)
		return r.stmts(clause.Do, in)
	})
	return result{out: out.out}
}
