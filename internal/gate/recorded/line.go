package recorded

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
)

// speller spells the words of one line.
type speller struct {
	Recorder
	// left is how many more words it looks at.
	left int
}

// line replaces every word in a line's syntax tree, and prints that. Of what can't be parsed, it keeps the program.
func (s *speller) line(text string) string {
	if len(text) > shell.MaxLine {
		return ellipsis
	}
	statements, err := shell.Parse(text)

	var spelled []string
	var end uint
	for _, statement := range statements {
		if s.left <= 0 {
			return joined(append(spelled, ellipsis))
		}
		end = statement.End().Offset()
		syntax.Walk(statement, s.replaceWords)

		var out strings.Builder
		_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&out, statement) // a Builder takes any write
		spelled = append(spelled, out.String())
	}

	if err != nil {
		rest := strings.Fields(text[min(int(end), len(text)):])
		if len(statements) == 0 && len(rest) > 0 && isPlain(shell.Word(rest[0])) && !hasGeneratedPart(rest[0]) {
			return rest[0] + " " + ellipsis
		}
		spelled = append(spelled, ellipsis)
	}
	return joined(spelled)
}

// joined puts semicolons between statements. One that runs in the background has its own end.
func joined(statements []string) string {
	return strings.ReplaceAll(strings.Join(statements, "; "), " &; ", " & ")
}

// replaceWords is given each node of a statement. A word that no case knows becomes an ellipsis.
func (s *speller) replaceWords(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CallExpr:
		for _, assign := range node.Assigns {
			syntax.Walk(assign, s.replaceWords)
		}
		s.replaceArguments(node)
		return false
	case *syntax.Redirect:
		s.replaceTarget(node)
		return false
	case *syntax.Word:
		*node = *literal(ellipsis)
		return false
	case *syntax.Lit:
		// This is the name of a variable or a function.
		node.Value = Name(node.Value)
	}
	return true
}

func (s *speller) replaceArguments(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	args := make([]shell.Word, len(call.Args))
	for i, word := range call.Args {
		args[i] = valueOf(word.Parts, true)
	}

	call.Args = []*syntax.Word{literal(strings.Join(s.command(args), " "))}
	if args[0] == "cd" && len(args) == 2 {
		s.Dir = args[1].In(shell.Word(s.Dir)).String()
	}
}

func (s *speller) replaceTarget(redirect *syntax.Redirect) {
	target := valueOf(redirect.Word.Parts, true)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		*redirect = syntax.Redirect{Op: syntax.WordHdoc, Word: literal(ellipsis)}
	case syntax.DplIn, syntax.DplOut:
		if len(target) > 1 {
			redirect.Word = literal(ellipsis)
		}
	default:
		redirect.Word = literal(cmp.Or(s.path(target), ellipsis))
	}
}

func literal(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}

// valueOf returns what a word says, as far as no variable but the home and no command is needed for that.
func valueOf(parts []syntax.WordPart, isBare bool) shell.Word {
	var value strings.Builder
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := strings.ReplaceAll(part.Value, `\ `, " ")
			if isBare && i == 0 && (text == "~" || strings.HasPrefix(text, "~/")) {
				text = string(fspath.Home()) + text[1:]
			}
			value.WriteString(text)
		case *syntax.SglQuoted:
			value.WriteString(part.Value)
		case *syntax.DblQuoted:
			value.WriteString(string(valueOf(part.Parts, false)))
		case *syntax.ParamExp:
			if part.Param != nil && part.Param.Value == "HOME" {
				value.WriteString(string(fspath.Home()))
				continue
			}
			value.WriteString(string(shell.Unknown))
		default:
			value.WriteString(string(shell.Unknown))
		}
	}
	return shell.Word(value.String())
}
