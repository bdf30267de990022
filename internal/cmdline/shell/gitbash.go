package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/lib/fspath"
)

// This file has wildcards match as in Git Bash. On Windows, the library takes /c/work/* for a relative pattern, and
// returns backslashes.

// standInDrive is no drive's name. It goes before such a pattern, so that the library takes that for absolute.
const standInDrive = "@:"

// splitWithWildcards is [view.split] with a configuration that lists folders.
func (v view) splitWithWildcards(config *expand.Config, word *syntax.Word) ([]Word, bool) {
	if !fspath.Local.IsWindows {
		return v.split(config, word)
	}

	plain, ok := v.split(v.config(false), word)
	if !ok || !strings.ContainsAny(string(Join(plain, "")), "*?[") {
		return plain, ok
	}
	if len(plain) == 1 && plain[0][0] == '/' {
		drive := []syntax.WordPart{&syntax.Lit{Value: standInDrive}}
		word = &syntax.Word{Parts: append(drive, word.Parts...)}
	}

	fields, ok := v.split(config, word)
	for i, field := range fields {
		if fields[i] = Word(strings.TrimPrefix(string(field), standInDrive)); !slices.Contains(plain, fields[i]) {
			fields[i] = withSlashes(fields[i])
		}
	}
	return fields, ok
}

// withoutStandInDrive returns the folder that the library means.
func (r *reader) withoutStandInDrive(dir string) string {
	if path, isRooted := strings.CutPrefix(dir, standInDrive); isRooted && fspath.Local.IsWindows {
		return string(withSlashes(Word(path)).In(r.line.Dir))
	}
	return dir
}
