package shell

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Parse returns the statements of text. Hosts run lines in bash or in the
// user's zsh, so both are tried. If neither reads it all, the statements before
// the error are returned with it, since a shell would have run them.
func Parse(text string) ([]*syntax.Stmt, error) {
	stmts, err := parseAs(text, syntax.LangBash)
	if err != nil && !errors.Is(err, ErrTooComplex) {
		if zsh, zshErr := parseAs(text, syntax.LangZsh); zshErr == nil {
			return zsh, nil
		}
	}
	return stmts, err
}

func parseAs(text string, dialect syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	source := &shallowReader{text: strings.NewReader(strings.ToValidUTF8(text, "\uFFFD"))}
	for stmt, stmtErr := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(source) {
		if stmtErr != nil {
			err = stmtErr
		} else if err == nil {
			stmts = append(stmts, stmt)
		}
	}
	if source.tooDeep {
		return stmts, ErrTooComplex
	}
	return stmts, err
}

// shallowReader ends the input when the parser has recursed too far. The parser
// has no limit of its own, and a stack overflow can't be recovered from: it
// exits with status 2, which hosts take for a refusal.
type shallowReader struct {
	text    *strings.Reader
	tooDeep bool
}

func (s *shallowReader) Read(p []byte) (int, error) {
	const maxFrames = 4096
	// Counting frames is slow, and most lines are too short to need so many.
	const surelyShallow = 128
	var frame [1]uintptr
	if s.text.Size() > surelyShallow && runtime.Callers(maxFrames, frame[:]) > 0 {
		s.tooDeep = true
		return 0, ErrTooComplex
	}
	return s.text.Read(p)
}
