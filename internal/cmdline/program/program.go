// Package program is the table of programs.
package program

import "strings"

// Lists reports whether names, which are separated by single spaces, include one.
func Lists(names, name string) bool {
	for rest := names; name != "" && !strings.Contains(name, " "); {
		at := strings.Index(rest, name)
		if at < 0 {
			return false
		}
		start, end := len(names)-len(rest)+at, len(names)-len(rest)+at+len(name)
		if (start == 0 || names[start-1] == ' ') && (end == len(names) || names[end] == ' ') {
			return true
		}
		rest = names[end:]
	}
	return false
}
