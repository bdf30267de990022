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
		if len(node.Args) > 0 && node.Args[0].Lit() == "source" {
			return "source"
		}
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
