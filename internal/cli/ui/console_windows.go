package ui

import (
	"os"

	"golang.org/x/sys/windows"
)

// readsEscapes has a terminal read escape sequences, and reports whether it does. The older console needs telling.
func readsEscapes(terminal *os.File) bool {
	var mode uint32
	handle := windows.Handle(terminal.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
