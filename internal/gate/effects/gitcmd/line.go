package gitcmd

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// Line is a shell line whose runs of git are tied to their repositories.
type Line struct {
	*shell.Line
	// Calls are the runs of git, in order. An alias stands there as what it runs.
	Calls []*Call

	client    *git.Client
	byCommand map[*shell.Command]*Call
}

// Read finds the runs of git in a line. With an error, git couldn't tell a checkout's files from its revision.
func Read(client *git.Client, line *shell.Line) (*Line, error) {
	l := &Line{Line: line, client: client, byCommand: map[*shell.Command]*Call{}}

	var failure error
	for _, command := range line.Commands {
		call, isGit := Parse(command)
		if !isGit {
			continue
		}

		call.line = l
		failure = cmp.Or(failure, call.findPaths())
		l.byCommand[command] = call
		if !command.Wraps {
			l.Calls = append(l.Calls, call)
		}
	}
	return l, failure
}

// Call returns a command of the line as a run of git, or nil. The command may be nil.
func (l *Line) Call(command *shell.Command) *Call { return l.byCommand[command] }

// CallsBefore returns the runs of git that start before a command of the line.
func (l *Line) CallsBefore(command *shell.Command) []*Call {
	return l.callsBefore(slices.Index(l.Commands, command))
}

func (l *Line) callsBefore(position int) []*Call {
	var calls []*Call
	for _, earlier := range l.Commands[:position] {
		if call := l.byCommand[earlier]; call != nil && !earlier.Wraps {
			calls = append(calls, call)
		}
	}
	return calls
}

// Paths returns the files that a checkout or a restore writes, and the revision that it takes them from. That is empty
// for the index. For a checkout without files, it is the revision to switch to.
func (c *Call) Paths() (source shell.Word, paths []shell.Word) { return c.source, c.paths }

// findPaths tells a revision from paths, as git does.
func (c *Call) findPaths() error {
	operands := c.Parsed.Operands
	switch {
	case c.row.files != Overwrites:
	case !c.is(switchesBranch):
		c.source, _ = c.Parsed.Value("source")
		c.paths = operands
	case len(operands) == 0 || c.Parsed.Has("b", "B", "orphan", "detach", "track"):
	case c.Parsed.Dashes == 0:
		c.paths = operands
	case c.Parsed.Dashes > 0:
		c.source, c.paths = operands[0], operands[c.Parsed.Dashes:]
	default:
		isPath, err := c.isPath(operands[0])
		c.paths = operands
		if !isPath {
			c.source, c.paths = operands[0], operands[1:]
		}
		return err
	}
	return nil
}

// isPath reports whether git takes a checkout's first operand for a path. Where the call's directory can't be known,
// the one in which the line starts stands in.
func (c *Call) isPath(first shell.Word) (bool, error) {
	dir := c.line.Dir
	if c.WorkDir().Known() {
		dir = c.WorkDir()
	}

	repo, isKnown := c.Repo()
	mayBePath := isOnDisk(first, dir) || isSpelledAsPath(first) || (!isKnown && hasFileExtension(first))
	if !mayBePath || !isKnown || !first.Known() {
		return mayBePath, nil
	}

	commit, err := repo.Commit(string(first))
	return commit == "", err
}

// isOnDisk reports whether a word names something in a folder or, if it is only partly known, starts with a folder
// there.
func isOnDisk(word, dir shell.Word) bool {
	named := word
	for !named.Known() {
		named = shell.Word(fspath.Dir(string(named)))
	}
	_, err := os.Lstat(string(named.In(dir)))
	return err == nil && (named == word || named != ".")
}

// isSpelledAsPath reports whether a word has a form that no branch's name has.
func isSpelledAsPath(word shell.Word) bool {
	text := string(word)
	return word.ListsFiles() || strings.ContainsAny(text, "*?[") ||
		strings.HasPrefix(text, ":") || strings.HasPrefix(text, ".") || strings.HasSuffix(text, "/")
}

// hasFileExtension tells a.go from a version such as v1.2.
func hasFileExtension(word shell.Word) bool {
	extension := filepath.Ext(string(word))
	return extension != "" && !strings.ContainsAny(extension, "0123456789")
}
