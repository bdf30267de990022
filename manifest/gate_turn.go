package manifest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/shell"
)

const cannotAsk = "nobody can be asked at the end of a turn"

// TurnGate holds the keys of every gate at the end of a turn.
type TurnGate struct {
	GateCommon
	MaxRetries int `json:"max_retries" default:"3" doc:"How often a stop is refused in one turn. After that it passes, and the user is told."`
}

func (g *TurnGate) check(d *decoder) {
	if g.Mode == Ask {
		d.failAt(&g.Mode, finding.InvalidValue, cannotAsk, "write mode: warn or mode: block")
	}
}

// CheckGate runs a command when a turn has changed files.
type CheckGate struct {
	TurnGate
	Run     string   `json:"run" doc:"A shell line. {files} stands for the changed files that still exist."`
	Paths   []Glob   `json:"paths,omitempty" doc:"The files whose change makes it run. By default, all."`
	Except  []Glob   `json:"except,omitempty" doc:"Files to leave out."`
	Dir     Path     `json:"dir" default:"." doc:"The folder in which it runs."`
	Timeout Duration `json:"timeout" default:"2m" doc:"How long it may take."`
}

func (g *CheckGate) check(d *decoder) {
	g.TurnGate.check(d)
	if strings.TrimSpace(g.Run) == "" && d.sound(&g.Run) {
		d.failAt(&g.Run, finding.InvalidValue, "run is empty", "give the command that checks the files")
	}
	if script, takesFiles := shell.WithFiles(g.Run); takesFiles {
		const file = "a changed file"
		line, _ := shell.Read("set -- '"+file+"'\n"+script, shell.Context{Dir: "/"}) // what was read is enough
		if len(line.Unread) == 0 && len(line.Commands) > 0 && !slices.ContainsFunc(line.Commands[1:], func(c *shell.Command) bool { return strings.Contains(c.String(), file) }) &&
			!slices.ContainsFunc(line.Redirects, func(r shell.Redirect) bool { return strings.Contains(string(r.Path), file) }) {
			d.failAt(&g.Run, finding.InvalidValue, "{files} stands where the names wouldn't reach a command whole", "write it as a word of its own, outside quotes")
		}
	}
}

// CommentsGate objects to comment lines that a turn has added.
type CommentsGate struct {
	TurnGate
	Match  Regexp `json:"match,omitempty" doc:"A regular expression for the comments to refuse. By default, all."`
	Paths  []Glob `json:"paths,omitempty" doc:"The files that it reads. By default, all."`
	Except []Glob `json:"except,omitempty" doc:"Files to leave out."`
}

// Regexp is a regular expression in Go's syntax.
type Regexp string

func (r *Regexp) parse(text string) *fault {
	if _, err := regexp.Compile(text); err != nil {
		return &fault{fmt.Sprintf("%q is not a regular expression: %v", text, err), `write it in Go's syntax, as in "(?i)todo|fixme"`}
	}
	*r = Regexp(text)
	return nil
}

// IdleTurnGate objects to a turn that ends with work open and no tool used.
type IdleTurnGate struct{ TurnGate }
