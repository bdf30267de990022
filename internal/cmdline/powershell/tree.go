package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file builds the nodes of a syntax tree.

func wordOf(parts ...syntax.WordPart) *syntax.Word { return &syntax.Word{Parts: parts} }

// unquoted returns text in which a wildcard and a leading tilde count.
func unquoted(text string) syntax.WordPart { return &syntax.Lit{Value: text} }

func quoted(text string) syntax.WordPart { return &syntax.SglQuoted{Value: text} }

func variable(name string) syntax.WordPart {
	return &syntax.DblQuoted{Parts: []syntax.WordPart{&syntax.ParamExp{Param: &syntax.Lit{Value: name}}}}
}

// unknownValue returns a value that only running the line would tell.
func unknownValue() syntax.WordPart { return variable("powershell_value") }

func outputOf(statements ...*syntax.Stmt) syntax.WordPart {
	return &syntax.DblQuoted{Parts: []syntax.WordPart{&syntax.CmdSubst{Stmts: statements}}}
}

// fixed returns words that are separated by spaces.
func fixed(text string) []*syntax.Word {
	var words []*syntax.Word
	for field := range strings.FieldsSeq(text) {
		words = append(words, wordOf(unquoted(field)))
	}
	return words
}

// run returns a command that starts with some fixed words.
func run(start string, args ...*syntax.Word) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.CallExpr{Args: append(fixed(start), args...)}}
}

// joined returns one word of several, with a separator between them.
func joined(separator string, words ...*syntax.Word) *syntax.Word {
	all := wordOf(quoted(""))
	for i, w := range words {
		if i == 0 {
			all.Parts = slices.Clone(w.Parts)
		} else {
			all.Parts = append(append(all.Parts, quoted(separator)), w.Parts...)
		}
	}
	return all
}

// join returns two statements with an operator between them, or the second if the first is nil.
func join(first *syntax.Stmt, operator syntax.BinCmdOperator, second *syntax.Stmt) *syntax.Stmt {
	if first == nil {
		return second
	}
	return &syntax.Stmt{Cmd: &syntax.BinaryCmd{Op: operator, X: first, Y: second}}
}

// statementList joins commands into pipelines, and pipelines into chains of && and ||.
type statementList struct {
	done            []*syntax.Stmt
	chain, pipeline *syntax.Stmt
	// operator stands between the chain and the pipeline.
	operator syntax.BinCmdOperator
}

func (l *statementList) add(joiner string, statement *syntax.Stmt) {
	switch joiner {
	case "|":
		l.pipeline = join(l.pipeline, syntax.Pipe, statement)
		return
	case "&&":
		l.chain, l.operator = join(l.chain, l.operator, l.pipeline), syntax.AndStmt
	case "||":
		l.chain, l.operator = join(l.chain, l.operator, l.pipeline), syntax.OrStmt
	default:
		l.done, l.chain = l.finish(), nil
	}
	l.pipeline = statement
}

func (l *statementList) finish() []*syntax.Stmt {
	if l.pipeline == nil {
		return l.done
	}
	return append(l.done, join(l.chain, l.operator, l.pipeline))
}
