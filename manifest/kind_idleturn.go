package manifest

func init() { registerKind[IdleTurnGate]("idle-turn") }

// IdleTurnGate objects to a turn that ends with work open and no tool used.
type IdleTurnGate struct{ TurnGate }
