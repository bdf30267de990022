package effects

// Mode says why a call is judged.
type Mode int

// The modes. Only Live changes any state.
const (
	// Live is a call that an agent is making.
	Live Mode = iota
	// Explain tries a call on the project as it is now.
	Explain
	// Test tries a call on an assumed project, as a manifest's tests do.
	Test
	// Replay is a call that was made earlier, so that neither today's files nor today's proof tell how things stood.
	Replay
)

// IsHypothetical reports whether the answer must not depend on the moment: no file has uncommitted work, and every file
// that the call names is there.
func (m Mode) IsHypothetical() bool { return m == Test || m == Replay }
