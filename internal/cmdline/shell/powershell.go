package shell

import (
	"maps"
	"strings"

	"github.com/harness/harness/internal/cmdline/powershell"
)

// powerShellScript is [reader.script] for PowerShell's text.
func (r *reader) powerShellScript(source Word, in stream) result {
	if !r.spend(len(source)) {
		return result{}
	}
	script := powershell.Parse(string(source))
	maps.Copy(r.cmdlets, script.Cmdlets)

	out := r.topLevel(script.Statements, in)
	if len(script.Unread) > 0 {
		r.line.Unread = append(r.line.Unread, script.Unread...)
		out.implied = nil
	}
	return out
}

// powerShell reads the text that PowerShell is given, unless it is in a file.
func (r *reader) powerShell(command *Command, in stream) (result, bool) {
	source, isInline := powershell.Source(Strings(command.Args[1:]), command.Tool() == "powershell")
	if !isInline {
		return result{}, false
	}
	if source == "" {
		source = string(in.text)
	}
	// An unknown part of a word is printed as an ellipsis.
	source = strings.ReplaceAll(source, "…", string(unknown))
	return r.subshell(func() result {
		r.scope.set("PWD", command.Dir)
		return r.powerShellScript(Word(source), in)
	}), true
}
