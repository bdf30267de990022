package hookline

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
)

// This file finds the scripts that a command starts, by its row in package program.

func (r *Reading) command(c Command, always bool) {
	if len(c.Args) == 0 {
		return
	}
	if always {
		r.Always = append(r.Always, c)
	}
	r.builtin(c.Command, always)

	wrapped, isWrapper := c.Wrapped()
	switch name := Text(c.Args[0]); {
	case c.FromPackage:
		// A name such as @scope/tool is a package's. For a script, a runner such as uv finds the interpreter itself.
		if hasScriptExtension(c.Args[0]) && name[0] != '@' {
			r.Scripts = append(r.Scripts, Script{Path: r.within(name), Args: c.Args[1:]})
		}
	case strings.ContainsAny(string(name), `/\`) && (!isWrapper || !path.IsAbs(string(name))):
		r.Scripts = append(r.Scripts, Script{Path: r.within(name), Args: c.Args[1:], Direct: true})
	}

	if dirs := wrapped.ValuesOf(wrapped.Row.Chdir); len(dirs) > 0 {
		defer func(outer Text) { r.dir = outer }(r.dir)
		r.dir = r.within(Text(dirs[len(dirs)-1]))
	}
	switch {
	case isWrapper:
		fromPackage := c.FromPackage || c.Row().Is(program.Launches|program.Fetches)
		r.command(Command{&shell.Command{Args: wrapped.Command}, fromPackage}, always)
	case wrapped.Row.Language != 0:
		r.interpreted(c.Command)
	default:
		// A package manager may run an interpreter that a package has installed, as pnpm tsx does.
		if guesses := c.Guesses(); len(guesses) > 0 && c.Row().IsListed() && guesses[0].Row().Language != 0 {
			r.interpreted(guesses[0].Command)
		}
	}
}

// builtin follows a command that changes what the shell knows.
func (r *Reading) builtin(c *shell.Command, always bool) {
	words := c.Args
	switch last := Text(words[len(words)-1]); words[0] {
	case "cd":
		if last == ".." && !always {
			// A loop that climbs ends where it finds something.
			r.dir = unknown
		} else if len(words) > 1 {
			r.dir = r.within(last)
		}
	case "[", "test", "which":
		r.Guarded = true
	case "command":
		r.Guarded = r.Guarded || c.Usage().DoesNothing()
	case "read":
		for _, name := range words[1:] {
			r.values[string(name)] = unknown
		}
	}
}

// interpreted finds the script that an interpreter is given, or reads the line that a shell is.
func (r *Reading) interpreted(c *shell.Command) {
	usage := c.Usage()
	row := usage.Row
	code, isInline := usage.Code()
	if isInline && row.Language == program.Shell {
		defer func(outer bool) { r.inOtherShell = outer }(r.inOtherShell)
		r.inOtherShell = c.Tool() != "sh"
		r.read(string(code))
		return
	}

	if row.Language == program.PowerShell {
		isInline = powershell.StartOf(shell.Strings(usage.Words), false).IsInline
	}
	if isInline || usage.Given(row.Module) {
		return
	}

	// Only a program that does nothing but interpret takes any first operand for a script. For go run, it is a package.
	onlyInterprets := len(c.Row().Subcommands) == 0 && !row.Language.IsOfWindows()
	for i, operand := range usage.Operands {
		// One word may be a whole line for cmd, with variables of its own.
		if row.Language == program.Cmd && strings.ContainsAny(string(operand), " %") {
			return
		}
		if hasScriptExtension(operand) || (onlyInterprets && i == 0 && strings.Contains(string(operand), "/")) {
			r.Scripts = append(r.Scripts, Script{
				Path:  r.within(Text(operand)),
				Args:  usage.Operands[i+1:],
				ForSh: c.Tool() == "sh",
			})
			return
		}
	}
}

var scriptExtension = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|go)$`)
})

func hasScriptExtension(word shell.Word) bool { return scriptExtension().MatchString(string(word)) }

func (r *Reading) within(name Text) Text {
	if r.dir != "" && name.Relative() {
		return r.dir + "/" + name
	}
	return name
}
