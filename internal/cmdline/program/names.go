package program

import (
	"path"
	"strings"
)

// This file reads a program's name as macOS and Windows find it, and does so on every system.

// Named returns a program's row, and its usual name: as [Plain] has it, and without an interpreter's version or the g
// of a GNU tool.
func Named(written string) (row *Program, name string) { return named(Plain(written)) }

// At returns the row of the program at a path, which may have either slash.
func At(file string) *Program {
	row, _ := Named(file[strings.LastIndexAny(file, `/\`)+1:])
	return row
}

// Mentioned is [Named] for a word that may be no program at all. Its case counts, unless it has a program's extension.
func Mentioned(written string) (row *Program, name string) { return named(WithoutExtension(written)) }

func named(name string) (*Program, string) {
	row := find(name)
	if row.IsListed() {
		return row, name
	}

	if plain, hasPrefix := strings.CutPrefix(name, "g"); hasPrefix && find(plain).Is(GNU) {
		return find(plain), plain
	}
	if plain := strings.TrimRight(name, "0123456789."); plain != name && find(plain).Language != 0 {
		return find(plain), plain
	}
	return row, name
}

// Plain returns a program's name in lower case and without its extension, so Git and GIT.EXE are both git. A shell
// knows its own commands only in their own case, so CD stays as it is.
func Plain(written string) string {
	name := WithoutExtension(written)
	if lower := strings.ToLower(name); lower != name && !find(lower).Is(Builtin) {
		return lower
	}
	return name
}

// WithoutExtension returns a name that ends as a program's does on Windows in lower case, and without that end. No
// package wraps a Unix tool in a script, so install.ps1 and test.cmd are a project's own and stay as they are.
func WithoutExtension(written string) string {
	extension := strings.ToLower(path.Ext(written))
	if !Lists(".exe .cmd .bat .ps1", extension) || len(written) == len(extension) {
		return written
	}

	name := strings.ToLower(written[:len(written)-len(extension)])
	if extension != ".exe" && find(name).Is(GNU|Builtin|CommonWord) {
		return written
	}
	return name
}
