package access

import (
	"github.com/harness/harness/internal/cmdline/inline"
	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
)

// inlineCode adds the files that an interpreter's code opens by a literal name, if the line holds that code.
func (u *use) inlineCode() {
	var language inline.Language
	switch u.Row.Language {
	case program.Python, program.Ruby:
		language = inline.HashComments
	case program.JavaScript, program.PHP:
		language = inline.SlashComments
	default:
		return
	}

	for _, used := range inline.Uses(string(u.code()), language) {
		switch path := shell.Word(fspath.ExpandHome(used.Name)); used.Action {
		case inline.Read:
			u.add(program.Copy, nil, path)
		case inline.Write:
			u.addLike(Access{Kind: program.Write, ByInlineCode: true}, path)
		case inline.Delete:
			u.add(program.Write|program.Delete, nil, path)
		case inline.DeleteTree:
			u.add(program.Write|program.Delete, &Tree{}, path)
		}
	}
}

// code returns the code that an interpreter is given in its arguments or on its standard input, or "".
func (u *use) code() shell.Word {
	if code, isGiven := u.Code(); isGiven {
		return code
	}
	if u.Given(u.Row.Module) || (len(u.Operands) > 0 && u.Operands[0] != "-") {
		return ""
	}
	return u.command.Input
}
