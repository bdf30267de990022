package git

import (
	"errors"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
)

// This file picks changes by pathspec as git does, so that one git status serves every question of an event.

// ErrBadPathspec is the error for a pathspec that git would refuse, such as one outside the work tree.
var ErrBadPathspec = errors.New("git would refuse the pathspec")

// Literal returns the pathspec that stands for a path and nothing else.
func Literal(path string) string {
	if strings.ContainsAny(path, `*?[\`) || strings.HasPrefix(path, ":") {
		return ":(literal)" + path
	}
	return path
}

// pathspec is a pattern from the top of the work tree, with its magic.
type pathspec struct {
	pattern                                string
	isLiteral, isGlob, foldsCase, excludes bool
}

type pathspecs []pathspec

// parsePathspecs reads the pathspecs of a command that runs in dir.
func parsePathspecs(top, dir fspath.Path, texts []string) (pathspecs, error) {
	var all pathspecs
	for _, text := range texts {
		magic, pattern := cutMagic(text)
		spec := pathspec{
			isLiteral: slices.Contains(magic, "literal"),
			isGlob:    slices.Contains(magic, "glob"),
			foldsCase: slices.Contains(magic, "icase"),
			excludes:  slices.Contains(magic, "exclude"),
		}

		path := dir.Join(pattern)
		switch {
		case slices.Contains(magic, "top"), !top.Holds(dir) && !fspath.IsAbs(pattern):
			path = top.Join(pattern)
		case fspath.Resolve(pattern).Is(top):
			path = top
		case fspath.IsAbs(pattern):
			path = dir.Locate(fspath.Clean(pattern)).Entry
		}

		var isInside bool
		if spec.pattern, isInside = top.NameOf(path); !isInside || text == "" {
			return nil, ErrBadPathspec
		}
		all = append(all, spec)
	}
	return all, nil
}

// cutMagic splits a pathspec such as :(top,icase)a or :!a into the names of its magic and its pattern.
func cutMagic(text string) (magic []string, pattern string) {
	rest, hasMagic := strings.CutPrefix(text, ":")
	if !hasMagic {
		return nil, text
	}
	if long, isLong := strings.CutPrefix(rest, "("); isLong {
		names, pattern, _ := strings.Cut(long, ")")
		return strings.Split(names, ","), pattern
	}

	pattern = strings.TrimLeft(rest, "/!^")
	signs := rest[:len(rest)-len(pattern)]
	if strings.Contains(signs, "/") {
		magic = append(magic, "top")
	}
	if strings.ContainsAny(signs, "!^") {
		magic = append(magic, "exclude")
	}
	return magic, strings.TrimPrefix(pattern, ":")
}

// has reports whether the pathspecs select a path from the top. Without any that include, all is included.
func (all pathspecs) has(name string) bool {
	includes, isIncluded := false, false
	for _, spec := range all {
		if spec.excludes && spec.matches(name) {
			return false
		}
		if !spec.excludes {
			includes = true
			isIncluded = isIncluded || spec.matches(name)
		}
	}
	return isIncluded || !includes
}

func (p pathspec) matches(name string) bool {
	pattern := p.pattern
	if p.foldsCase {
		pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	}

	if pattern == "." || name == pattern || (strings.HasPrefix(name, pattern) && name[len(pattern)] == '/') {
		return true
	}
	return !p.isLiteral && glob.Wildcard(pattern, name, !p.isGlob)
}
