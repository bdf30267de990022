package manifest

import "github.com/harness/harness/internal/finding"

func init() { registerKind[PathsGate]("paths") }

// PathsGate refuses reading or writing files.
type PathsGate struct {
	GateCommon
	Paths  []Glob   `json:"paths" stricter:"more-or-all" doc:"The files that it guards, matched as in .gitignore."`
	Except []Glob   `json:"except,omitempty" stricter:"fewer" doc:"Files to leave out."`
	Access []Access `json:"access" default:"read,write" stricter:"more" doc:"What it refuses."`
}

func (g *PathsGate) check(d *decoder) {
	if len(g.Access) == 0 && d.sound(&g.Access) {
		d.failAt(&g.Access, finding.InvalidValue, "access is empty, so nothing would be refused",
			"list read, write or both")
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
