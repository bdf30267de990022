//go:build !linux && !darwin

package disk

// Birth reports false: when a file was made is asked for on Linux and macOS only.
func Birth(string) (int64, bool) { return 0, false }
