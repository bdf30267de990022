package gate

import "github.com/harness/harness/internal/host/event"

// An opener is a turnRule that can leave work open from one turn to the next.
type opener interface {
	// open lists what this session has left open in a work tree, a line for each.
	open(c *call, w worked) (string, error)
}

// idleTurnGate only reads what other gates have stored, so it can't set itself off.
type idleTurnGate struct{}

func (idleTurnGate) atEnd(c *call, trees []worked) (*objection, error) {
	if c.turn().Has(turnUsedTool) {
		return nil, nil
	}
	var all string
	for _, g := range c.gates {
		end, _ := g.evaluator.(turnEnd)
		rule, ok := end.rule.(opener)
		if !ok || c.pauses.Cover(event.Rule(g.Name)) {
			continue
		}
		for _, w := range trees {
			open, err := rule.open(c, w)
			if all += open; err != nil {
				return nil, err
			}
		}
	}
	if all == "" {
		return nil, nil
	}
	return &objection{what: "no tool was used in this turn, and work is open:" + all, instead: "Go on with that work now."}, nil
}
