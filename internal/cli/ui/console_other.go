//go:build !windows

package ui

import "os"

// readsEscapes reports whether a terminal reads escape sequences.
func readsEscapes(*os.File) bool { return os.Getenv("TERM") != "dumb" }
