package gate

import (
	"os"
	"strings"
	"unicode/utf8"

	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/gitcmd"
	"github.com/harness/harness/internal/shell"
)

// call is an event with what the gates share while they judge it.
type call struct {
	event.Event
	// root is the project's root.
	root string
	// garbled is why the host's input couldn't be read.
	garbled error

	line    *shell.Line
	lineErr error
	losses  map[*shell.Command]*gitcmd.Loss
}

// shellLine returns what the call's shell line would run, which is nothing for
// other calls. The line is read once, however many gates ask.
func (c *call) shellLine() (*shell.Line, error) {
	if c.line != nil {
		return c.line, c.lineErr
	}
	if c.line = (&shell.Line{}); c.Call.Action != event.Run {
		return c.line, nil
	}
	// Only variables that name places are taken from the environment. Others may
	// differ in the agent's shell, or hold secrets that a refusal would repeat.
	env := map[string]string{}
	for _, name := range []string{"HOME", "TMPDIR", "SHELL", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	c.line, c.lineErr = shell.Read(c.Call.Command, shell.Context{Dir: c.Dir, Env: env, Expand: gitcmd.Expander(c.Dir)})
	return c.line, c.lineErr
}

// quoted returns text for a message: on one line, short, and in backquotes.
func quoted(text string) string {
	const longest = 160
	if text = strings.Join(strings.Fields(text[:min(len(text), 8*longest)]), " "); utf8.RuneCountInString(text) > longest {
		text = string([]rune(text)[:longest]) + "…"
	}
	return "`" + text + "`"
}
