package manifest

func init() { registerKind[SelfProtectGate]("self-protect") }

// SelfProtectGate keeps an agent from changing the policy that it runs under.
type SelfProtectGate struct {
	GateCommon
	CallGate
}
