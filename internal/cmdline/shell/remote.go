package shell

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
)

// Elsewhere returns the commands that c may run in a container or on another machine: one from each of its operands on,
// and those of a line that it passes. They touch no file here, so they aren't in the line.
func (c *Command) Elsewhere() []*Command {
	const mostWords = 24
	start := c.startOfRemoteOperands()

	var commands []*Command
	for i := start; start > 0 && i < min(len(c.Args), start+mostWords); i++ {
		word := c.Args[i]
		takesLine := c.Row().Is(program.Remote) || strings.HasSuffix(string(c.Args[i-1]), "c")
		isLine := takesLine && strings.Contains(string(word), " ")
		switch {
		case isLine:
			line, _ := Read(string(word), Context{Dir: string(c.Dir)}) // what was read is all that can be judged
			for _, inner := range line.Commands {
				inner.Input += c.Input
				commands = append(append(commands, inner), inner.Elsewhere()...)
			}
		case !isOption(word):
			commands = append(commands, c.guessed(c.Args[i:]))
		}
	}
	return commands
}

// startOfRemoteOperands returns the index of the first argument that may be such a command's, or 0.
func (c *Command) startOfRemoteOperands() int {
	switch {
	case c.Row().Is(program.Remote):
		return 1
	case c.Row().Is(program.RemoteVerbs):
		return slices.IndexFunc(c.Args, func(word Word) bool { return word == "exec" || word == "run" }) + 1
	}
	return 0
}

// Words returns the command from its program's base name on, joined by spaces.
func (c *Command) Words() string {
	return strings.Join(Strings(append([]Word{c.Program()}, c.Args[1:]...)), " ")
}
