package access

import (
	"os"
	"strings"

	"github.com/harness/harness/internal/cmdline/inline"
	"github.com/harness/harness/internal/cmdline/shell"
)

// inlineCode adds the files that an interpreter's code opens by a literal name, if the line holds that code.
func (u *use) inlineCode() {
	code, language := codeOf(u.command)
	for _, used := range inline.Uses(string(code), language) {
		path := shell.Word(used.Name)
		if rest, inHome := strings.CutPrefix(used.Name, "~/"); inHome {
			path = shell.Word(os.Getenv("HOME") + "/" + rest)
		}
		switch used.Action {
		case inline.Read:
			u.add(Copy, nil, path)
		case inline.Write:
			u.addLike(Access{Kind: Write, ByInlineCode: true}, path)
		case inline.Delete:
			u.add(Write|Delete, nil, path)
		case inline.DeleteTree:
			u.add(Write|Delete, &Tree{}, path)
		}
	}
}

// codeOf returns the code that an interpreter is given in an option or on its standard input, or "".
func codeOf(command *shell.Command) (shell.Word, inline.Language) {
	var grammar shell.Grammar
	language := inline.SlashComments
	args := command.Args[1:]
	switch strings.TrimRight(string(command.Tool()), "0123456789.") {
	case "python", "pypy":
		grammar = "c|code= m|module= W= X="
		language = inline.HashComments
	case "ruby":
		grammar = "e|code= r= I="
		language = inline.HashComments
	case "node", "nodejs", "bun", "tsx", "ts-node":
		grammar = "e|code= eval= p|print r|require= import= input-type="
	case "deno":
		if len(args) == 2 && args[0] == "eval" {
			return args[1], language
		}
		return "", language
	case "php":
		grammar = "r|code= d="
	default:
		return "", language
	}
	parsed := grammar.Leading(args)
	if code, isGiven := parsed.Value("code", "eval"); isGiven {
		return code, language
	}
	switch {
	case parsed.Has("print") && len(parsed.Operands) > 0:
		return parsed.Operands[0], language
	case parsed.Has("module"), len(parsed.Operands) > 0 && parsed.Operands[0] != "-":
		return "", language
	}
	return command.Input, language
}
