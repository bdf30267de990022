// Package stack gives the main goroutine, in one step, the stack that a tool call needs.
//
// Left alone, the stack doubles several times in the middle of deep calls, and each time the runtime reads the tables
// of every frame to move it. That is about 0.03 of the benchmarks' floor. The package imports nothing, so that its
// init runs before the others.
package stack

const size = 28 << 10

func init() { grow(false) }

// grow has a large frame, for which the runtime makes room before the call. It never touches that memory.
//
//go:noinline
func grow(touch bool) {
	if touch {
		var frame [size]byte
		use(&frame)
	}
}

//go:noinline
func use(*[size]byte) {}
