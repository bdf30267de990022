package manifest

import "github.com/harness/harness/internal/finding"

func init() { registerKind[CommitGate]("commit") }

// CommitGate refuses commits by their message, or by the files that change together.
type CommitGate struct {
	GateCommon
	CallGate
	RequireMessage Regexp `json:"require_message,omitempty" stricter:"present" doc:"A regular expression that a new message, or its first line, must match."`
	DenyMessage    Regexp `json:"deny_message,omitempty" stricter:"present" doc:"A regular expression that neither a message nor one of its lines may match."`
	AlsoChange     []Glob `json:"also_change,omitempty" stricter:"fewer-or-all" doc:"Files of which one must have changed on the commit's branch."`
	Paths          []Glob `json:"paths,omitempty" stricter:"more-or-all" doc:"Act only on a commit that changes one of these files."`
	Except         []Glob `json:"except,omitempty" stricter:"fewer" doc:"Files to leave out of paths."`
}

func (g *CommitGate) check(d *decoder) {
	if d.countSet(&g.RequireMessage, &g.DenyMessage, &g.AlsoChange) == 0 {
		d.failAt(&g.Kind, finding.MissingKey, "the gate asks nothing of a commit",
			"add require_message, deny_message or also_change")
	}
}
