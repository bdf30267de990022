package hookline

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// bashismIn returns how a node is written, if bash reads that and a plain sh such as dash doesn't.
func bashismIn(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.TestClause:
		return "[[ ]]"
	case *syntax.ArithmCmd:
		return "(( ))"
	case *syntax.ProcSubst:
		return "<( )"
	case *syntax.ArrayExpr:
		return "an array"
	case *syntax.Redirect:
		if slices.Contains([]syntax.RedirOperator{syntax.WordHdoc, syntax.RdrAll, syntax.AppAll}, node.Op) {
			return node.Op.String()
		}
	case *syntax.ParamExp:
		if node.Repl != nil || node.Slice != nil {
			return "${NAME/...} or ${NAME:N}"
		}
	case *syntax.CallExpr:
		return bashismInCall(node.Args)
	}
	return ""
}

func bashismInCall(words []*syntax.Word) string {
	has := func(text string) bool {
		return slices.ContainsFunc(words, func(word *syntax.Word) bool { return word.Lit() == text })
	}
	if len(words) == 0 {
		return ""
	}
	switch program := words[0].Lit(); {
	case program == "source":
		return "source"
	case program == "set" && has("pipefail"):
		return "pipefail"
	case (program == "[" || program == "test") && has("=="):
		return "== in a test"
	}
	return ""
}

// adapts reports whether a node lets a line work without a program that it names, or find one off the usual PATH.
func adapts(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.BinaryCmd:
		return node.Op == syntax.OrStmt
	case *syntax.FuncDecl:
		return true
	case *syntax.Assign:
		return node.Name != nil && node.Name.Value == "PATH"
	case *syntax.CallExpr:
		return len(node.Args) > 0 && slices.Contains([]string{".", "source", "eval"}, node.Args[0].Lit())
	}
	return false
}
