package fspath

import (
	"cmp"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// System is how a file system writes and compares names.
type System struct {
	Separator string
	// IgnoresCase says that .ENV opens .env, and IgnoresForm that an é opens a name with an e and a combining accent.
	IgnoresCase, IgnoresForm bool
}

// Local is the usual file system of this machine.
var Local = SystemOf(runtime.GOOS)

// SystemOf returns the usual file system of an operating system, which is named as Go names it.
func SystemOf(goos string) System {
	switch goos {
	case "darwin":
		return System{Separator: "/", IgnoresCase: true, IgnoresForm: true}
	case "windows":
		return System{Separator: `\`, IgnoresCase: true}
	}
	return System{Separator: "/"}
}

// Fold returns what all spellings of a name or a path have in common.
func (s System) Fold(text string) string {
	if s.IgnoresCase {
		text = strings.ToLower(text)
	}
	if s.IgnoresForm {
		text = norm.NFC.String(text)
	}
	return text
}

// Cut returns what a path adds to a directory that holds it, as the path spells that. The directory itself adds ".".
func (s System) Cut(dir, path Path) (name string, isBelow bool) {
	top, rest := strings.TrimSuffix(string(dir), s.Separator), string(path)
	// A call may name thousands of files, and a prefix settles it for most.
	if dir == "" || path == "" || !strings.HasPrefix(s.Fold(rest), s.Fold(top)) {
		return "", false
	}

	// Two spellings may differ in length, so the path is cut after as many parts as the directory has.
	for part := range strings.SplitSeq(top, s.Separator) {
		var own string
		if own, rest, _ = strings.Cut(rest, s.Separator); own != part && s.Fold(own) != s.Fold(part) {
			return "", false
		}
	}
	return cmp.Or(rest, "."), true
}
