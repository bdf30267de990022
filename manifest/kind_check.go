package manifest

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/shell"
)

func init() { registerKind[CheckGate]("check") }

// CheckGate runs a command when a turn has changed files. A command that runs out of time has failed, so a longer
// timeout lets nothing more through.
type CheckGate struct {
	TurnGate
	Run     string   `json:"run" stricter:"unknown" doc:"A shell line. {files} stands for the changed files that still exist."`
	Paths   []Glob   `json:"paths,omitempty" stricter:"more-or-all" doc:"The files whose change makes it run. By default, all."`
	Except  []Glob   `json:"except,omitempty" stricter:"fewer" doc:"Files to leave out."`
	Dir     Path     `json:"dir" default:"." stricter:"unknown" doc:"The folder in which it runs."`
	Timeout Duration `json:"timeout" default:"2m" stricter:"neutral" doc:"How long it may take."`
}

func (g *CheckGate) check(d *decoder) {
	g.TurnGate.check(d)
	if strings.TrimSpace(g.Run) == "" && d.sound(&g.Run) {
		d.failAt(&g.Run, finding.InvalidValue, "run is empty", "give the command that checks the files")
	}
	if script, takesFiles := shell.WithFiles(g.Run); takesFiles && dropsArguments(script) {
		d.failAt(&g.Run, finding.InvalidValue, "{files} stands where the names wouldn't reach a command whole",
			"write it as a word of its own, outside quotes")
	}
}

// dropsArguments reports whether a script surely hands its argument neither to a command nor to a redirect.
func dropsArguments(script string) bool {
	const file = "a changed file"
	line, _ := shell.Read("set -- '"+file+"'\n"+script, shell.Context{Dir: "/"}) // what was read is enough
	if len(line.Unread) > 0 || len(line.Commands) == 0 {
		return false
	}
	inCommand := func(c *shell.Command) bool { return strings.Contains(c.String(), file) }
	inRedirect := func(r shell.Redirect) bool { return strings.Contains(string(r.Path), file) }
	return !slices.ContainsFunc(line.Commands[1:], inCommand) && !slices.ContainsFunc(line.Redirects, inRedirect)
}
