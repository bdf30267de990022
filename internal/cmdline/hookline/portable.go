package hookline

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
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

// noteTakenVariables looks through the command that a call gives to PowerShell, as it is written and as it reads.
func (r *Reading) noteTakenVariables(written []*syntax.Word, words []shell.Word) {
	start := slices.IndexFunc(words, func(word shell.Word) bool {
		return (&shell.Command{Args: []shell.Word{word}}).Row().Language == program.PowerShell
	})
	if start < 0 || !powershell.StartOf(shell.Strings(words[start+1:]), false).IsInline {
		return
	}

	source := string(shell.Join(words[start+1:], " "))
	for _, word := range written[start+1:] {
		syntax.Walk(word, func(node syntax.Node) bool {
			if param, isVariable := node.(*syntax.ParamExp); isVariable && param.Param != nil {
				if name := param.Param.Value; r.values[name] == "" && isOfPowerShell(name, source) {
					r.TakenFromPowerShell = cmp.Or(r.TakenFromPowerShell, "$"+name)
				}
			}
			_, isShells := node.(*syntax.CmdSubst)
			return !isShells
		})
	}
}

// isOfPowerShell reports whether a variable isn't named as those of the environment are, or is assigned to in a source.
func isOfPowerShell(name, source string) bool {
	isAssigned := strings.Contains(source, "${"+name+"} =") || strings.Contains(source, "${"+name+"}=")
	return isAssigned || name != strings.ToUpper(name) || program.Lists("_ LASTEXITCODE PROFILE", name)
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
