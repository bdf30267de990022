package manifest

import (
	"fmt"
	"strings"

	"github.com/harness/harness/internal/finding"
)

// GitGate refuses git commands.
type GitGate struct {
	GateCommon
	Deny  GitPolicy        `json:"deny" default:"destructive" doc:"destructive refuses what loses work; writes allows only inspection."`
	Allow []CommandPattern `json:"allow,omitempty" doc:"Exceptions, such as \"git push --force-with-lease\". Each excuses only the options that it names."`
}

func (g *GitGate) check(d *decoder) {
	for i, pattern := range g.Allow {
		if words := strings.Fields(string(pattern)); len(words) == 1 || len(words) > 1 && words[0] != "git" {
			d.failAt(&g.Allow[i], finding.InvalidValue, fmt.Sprintf("%q is not a git command", pattern),
				`start with git and a subcommand, as in "git push --force-with-lease"`)
		}
	}
}

// GitPolicy is how much of git a [GitGate] refuses.
type GitPolicy string

// The policies of a git gate.
const (
	DenyDestructive GitPolicy = "destructive"
	DenyWrites      GitPolicy = "writes"
)

func (GitPolicy) values() []string { return []string{string(DenyDestructive), string(DenyWrites)} }

// ReadSizeGate objects when the main agent reads a long file whole.
type ReadSizeGate struct {
	GateCommon
	MaxLines  int    `json:"max_lines" default:"1000" doc:"The number of lines from which a file counts as long."`
	Except    []Glob `json:"except,omitempty" doc:"More files that may be read whole, besides logs and reports."`
	IfTouched Path   `json:"if_touched,omitempty" doc:"Act only if this file was touched in the last six hours."`
}

func (g *ReadSizeGate) check(d *decoder) {
	if g.MaxLines == 0 && d.sound(&g.MaxLines) {
		d.failAt(&g.MaxLines, finding.InvalidValue, "max_lines is 0, which every file reaches", "give a number above 0, or write mode: off")
	}
}

// ReadAfterGate keeps files closed until a command has been run on them.
type ReadAfterGate struct {
	GateCommon
	Paths  []Glob         `json:"paths" doc:"The files that it guards, matched as in .gitignore."`
	Except []Glob         `json:"except,omitempty" doc:"Files to leave out."`
	After  CommandPattern `json:"after" doc:"The command that opens a file, when it succeeds with an argument that names the file."`
}

// PathsGate refuses reading or writing files.
type PathsGate struct {
	GateCommon
	Paths  []Glob   `json:"paths" doc:"The files that it guards, matched as in .gitignore."`
	Except []Glob   `json:"except,omitempty" doc:"Files to leave out."`
	Access []Access `json:"access" default:"read,write" doc:"What it refuses."`
}

func (g *PathsGate) check(d *decoder) {
	if len(g.Access) == 0 && d.sound(&g.Access) {
		d.failAt(&g.Access, finding.InvalidValue, "access is empty, so nothing would be refused", "list read, write or both")
	}
}

// Access is a use of a file.
type Access string

// The uses that a [PathsGate] tells apart.
const (
	Read  Access = "read"
	Write Access = "write"
)

func (Access) values() []string { return []string{string(Read), string(Write)} }

// CommandGate refuses commands.
type CommandGate struct {
	GateCommon
	Commands []CommandPattern `json:"commands" doc:"Patterns such as \"terraform destroy\": a program, and words that occur in its arguments."`
	Allow    []CommandPattern `json:"allow,omitempty" doc:"Exceptions. Each excuses only the options that it names."`
	Branches []Branch         `json:"branches,omitempty" doc:"Act only for these branches: a push's destination, else the current branch. * is a wildcard."`
}

// Branch is a branch's short name, in which * stands for any text.
type Branch string

// SubagentsGate limits which subagents start, and how many.
type SubagentsGate struct {
	GateCommon
	Types         []Agent `json:"types,omitempty" doc:"The agent types that may start. By default, all."`
	Models        []Model `json:"models,omitempty" doc:"The models that a launch may ask for. By default, all."`
	MaxTotal      *int    `json:"max_total,omitempty" doc:"How many may start in one session."`
	MaxConcurrent *int    `json:"max_concurrent,omitempty" doc:"How many may run at once."`
}

// checkLimits is for a manifest without roles, whose models the gate would guard.
func (g *SubagentsGate) checkLimits(d *decoder) {
	if len(g.Types)+len(g.Models) == 0 && g.MaxTotal == nil && g.MaxConcurrent == nil &&
		d.sound(&g.Types) && d.sound(&g.Models) && d.sound(&g.MaxTotal) && d.sound(&g.MaxConcurrent) {
		d.failAt(&g.Kind, finding.MissingKey, "the gate sets no limit", "add types, models, max_total or max_concurrent")
	}
}

// Model is a model's name, or a family such as sonnet.
type Model string

// SelfProtectGate keeps an agent from changing the policy that it runs under.
type SelfProtectGate struct{ GateCommon }
