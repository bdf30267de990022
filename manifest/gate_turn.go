package manifest

import "github.com/harness/harness/internal/finding"

const cannotAsk = "nobody can be asked at the end of a turn"

// TurnGate holds the keys of every gate at the end of a turn.
type TurnGate struct {
	GateCommon
	MaxRetries int `json:"max_retries" default:"3" stricter:"higher" doc:"How often a stop is refused in one turn. After that it passes, and the user is told."`
}

func (g *TurnGate) check(d *decoder) {
	if g.Mode == Ask {
		d.failAt(&g.Mode, finding.InvalidValue, cannotAsk, "write mode: warn or mode: block")
	}
}

func (*TurnGate) forMainAgent() {}
