package manifest

// CallGate holds the keys of every gate on tool calls, beside [GateCommon].
type CallGate struct {
	Branches []Branch `json:"branches,omitempty" stricter:"more-or-all" doc:"Act only for these branches: a push's destination, else the current branch. * is a wildcard."`
}

func (g *CallGate) forBranches() []Branch { return g.Branches }

// BranchesOf returns the branches that a gate is for. None stands for all.
func BranchesOf(g Gate) []Branch {
	if limited, ok := g.(interface{ forBranches() []Branch }); ok {
		return limited.forBranches()
	}
	return nil
}
