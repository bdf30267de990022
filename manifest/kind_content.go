package manifest

import "github.com/harness/harness/internal/finding"

func init() { registerKind[ContentGate]("content") }

// ContentGate objects to lines that an agent adds to files.
type ContentGate struct {
	GateCommon
	CallGate
	Match      LineRegexp `json:"match,omitempty" stricter:"present" doc:"A regular expression for the lines to refuse."`
	Secrets    bool       `json:"secrets,omitempty" stricter:"present" doc:"Refuse credentials of well-known shapes, and private keys."`
	Paths      []Glob     `json:"paths,omitempty" stricter:"more-or-all" doc:"The files that it reads. By default, all."`
	Except     []Glob     `json:"except,omitempty" stricter:"fewer" doc:"Files to leave out."`
	MaxRetries int        `json:"max_retries" default:"3" stricter:"higher" doc:"How often a stop is refused in one turn. After that it passes, and the user is told."`
}

func (g *ContentGate) check(d *decoder) {
	if d.countSet(&g.Match, &g.Secrets) == 0 {
		d.failAt(&g.Kind, finding.MissingKey, "the gate looks for nothing", "add match, or secrets: true")
	}
}
