package gate

import (
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// call is an event with what the gates share while they judge it.
type call struct {
	event.Event
	// root is the project's root.
	root string
	// site is where the policy is from.
	site project.Site
	// garbled is why the host's input couldn't be read.
	garbled error

	// dry says that no state may change.
	dry bool

	now time.Time
	// store and session are the state of the project, and of the event's session in this scope.
	store, session state.Folder
	pauses         state.Pauses
	note           *note
	// detail holds, by rule, what the journal says of the call in place of its arguments.
	detail map[event.Rule]string
	// reserved names the gates that hold a subagent's slot for it.
	reserved []manifest.Name

	// resolved, gates and workflows are the policy's.
	resolved  gjson.Result
	gates     []armed
	workflows workflow.Set
	trackers  map[string]*workflow.Tracker
	// assumed, in a test, holds the steps that are done, in place of all proof.
	assumed map[event.Rule]bool
	// toModel is what the agent is told without an objection.
	toModel []string
	// followed says that the turn's state has taken in this event, and newBases what that added.
	followed bool
	newBases []base
	trees    []worked

	line      *shell.Line
	lineErr   error
	losses    map[*shell.Command]*gitcmd.Loss
	used      []access.Access
	locations map[shell.Word]location
}

func newCall(root string, site project.Site, ev event.Event) *call {
	c := &call{Event: ev, root: root, site: site, now: time.Now(), store: state.Project(root), detail: map[event.Rule]string{}, trackers: map[string]*workflow.Tracker{}, locations: map[shell.Word]location{}}
	if c.session, c.pauses = c.store.Session(ev.Session).Sub(string(site.Scope)), c.store.Pauses(c.now); !filepath.IsAbs(c.Dir) {
		c.Dir = root
	}
	return c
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
	expandGit := gitcmd.Expander(c.Dir)
	c.line, c.lineErr = shell.Read(c.Call.Command, shell.Context{Dir: c.Dir, Env: env, Expand: func(command *shell.Command) shell.Expansion {
		if expansion, ok := c.expandRun(command); ok {
			return expansion
		}
		return expandGit(command)
	}})
	return c.line, c.lineErr
}

// quoted returns text for a message: on one line, short, and in backquotes.
func quoted(text string) string { return "`" + printable(text, 160) + "`" }

// printable returns text on one line of limited length, without the characters that drive a terminal.
func printable(text string, longest int) string {
	line := []rune(strings.Join(strings.Fields(text[:min(len(text), 8*longest)]), " "))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	for i, char := range line {
		if unicode.IsControl(char) || unicode.Is(unicode.Bidi_Control, char) {
			line[i] = unicode.ReplacementChar
		}
	}
	return string(line)
}
