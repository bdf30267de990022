package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// diversion is where a statement's redirects send its output.
type diversion struct {
	// elsewhere says that it doesn't go where it would without them.
	elsewhere bool
	// files are indexes in [Line.Redirects], and replaced is the file that it overwrites.
	files    []int
	replaced Word
}

// redirects records the files that a statement opens. It returns the statement's input, and where its output goes.
func (r *reader) redirects(redirects []*syntax.Redirect, in stream) (stream, diversion) {
	var out diversion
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
					in = stream{r.contentOrScript(target, in), r.pipes[target].from}
				}
				takesOutput := standard && !reads
				out.elsewhere = out.elsewhere || takesOutput
				if (redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut) &&
					strings.Trim(string(target), "0123456789-") == "" {
					continue
				}

				if takesOutput {
					out.files = append(out.files, len(r.line.Redirects))
				}
				r.line.Redirects = append(r.line.Redirects, Redirect{
					Path:     target.In(v.dir()),
					Write:    !reads,
					Appends:  redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll,
					Position: len(r.line.Commands),
				})
				if standard && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.RdrClob) {
					out.replaced = target.In(v.dir())
				}
			}
		}
	}
	return in, out
}

// content returns what reading a file gives, where the line itself supplies it.
func (r *reader) content(file Word, in stream) Word {
	if file == "-" || file == "/dev/stdin" || file == "/dev/fd/0" {
		return in.text
	}
	if output, ok := r.pipes[file]; ok {
		return output.text
	}
	return unknown
}

// withZshClobbers returns a statement's redirects, and what zsh makes of those written as >! FILE. To bash, that writes
// a file whose name starts with the mark.
func withZshClobbers(stmt *syntax.Stmt) []*syntax.Redirect {
	all := slices.Clip(stmt.Redirs)
	for _, redirect := range stmt.Redirs {
		first, isLiteral := redirect.Word.Parts[0].(*syntax.Lit)
		if !isLiteral || !strings.HasPrefix(first.Value, "!") || !strings.Contains(redirect.Op.String(), ">") {
			continue
		}
		target := &syntax.Word{Parts: slices.Clone(redirect.Word.Parts)}
		target.Parts[0] = &syntax.Lit{Value: first.Value[1:]}
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && redirect.Word.Lit() == "!" {
			follows := func(arg *syntax.Word) bool { return arg.Pos().After(redirect.Pos()) }
			if next := slices.IndexFunc(call.Args, follows); next >= 0 {
				target = call.Args[next]
			}
		}
		all = append(all, &syntax.Redirect{Op: redirect.Op, N: redirect.N, Word: target})
	}
	return all
}
