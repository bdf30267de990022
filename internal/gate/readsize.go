package gate

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

// readWhole matches, by the end of its path, what makes sense only as a whole:
// output that is parsed, and what a host shows as a picture or a document.
var readWhole = []string{
	"*.log", "*.log.[0-9]*", "*.jsonl", "*.ndjson", "*.out", "*.output", "*.tap", "*.trx", "*.sarif", "*.lcov", "lcov.info", "*.gcov",
	"*.coverprofile", "{coverage,cobertura,clover,jacoco,junit}*.{xml,json,txt,html}", "test-*.xml", "*{test,tests}[-_.]{result,report,output}*.{xml,json,txt,html}",
	"**/{coverage,htmlcov,logs,test-results,test-reports,surefire-reports}/**/*.{xml,json,txt,html,info}",
	"*.{pdf,png,jpg,jpeg,gif,webp}",
}

const touchedWithin = 6 * time.Hour

type readSizeGate struct {
	beforeTool
	*manifest.ReadSizeGate
}

func (g readSizeGate) judge(c *call) (*objection, error) {
	if c.Call.Partial || !c.Agent.Main() || c.Call.Action != event.Read && !c.Host.ReadsByShell {
		return nil, nil
	}
	accesses, _ := c.accesses() // the gate is silent on what it can't measure
	for _, a := range accesses {
		if c.isRead(a) && (a.By == nil || c.printsWhole(a.By)) {
			if found := g.judgeFile(c, string(a.Path)); found != nil {
				return found, nil
			}
		}
	}
	return nil, nil
}

// printsWhole reports whether all of a command's files reach the agent.
func (c *call) printsWhole(command *shell.Command) bool {
	return !slices.Contains([]shell.Word{"sed", "head", "tail"}, command.Program()) && command.Replaces == "" &&
		!slices.ContainsFunc(c.line.Commands, func(other *shell.Command) bool { return other.PipedFrom == command })
}

func (g readSizeGate) judgeFile(c *call, path string) *objection {
	names := c.names(shell.Word(path))
	if len(names) == 0 {
		names = []string{filepath.Base(path)}
	}
	if slices.ContainsFunc(names, func(name string) bool {
		return glob.Match(readWhole, strings.ToLower(name), false) || glob.Match(g.Except, name, false)
	}) || !g.inForce(c, path) || !hasLines(path, g.MaxLines) {
		return nil
	}
	found := &objection{
		what:    fmt.Sprintf("%s has %d lines or more, and reading it whole fills the main agent's context.", quoted(c.shown(path)), g.MaxLines),
		instead: "Read a range of its lines, search it, or have a subagent read it.",
	}
	if g.Mode != manifest.Warn {
		found.instead += fmt.Sprintf(" To turn this gate down, the user can run `harness config set gates.%s.mode warn`.", g.Name)
	}
	return found
}

func (g readSizeGate) inForce(c *call, path string) bool {
	if g.IfTouched == "" {
		return true
	}
	return slices.ContainsFunc(distinct(c.rootFor(filepath.Clean(path)), c.root), func(root string) bool {
		info, err := os.Stat(filepath.Join(root, string(g.IfTouched)))
		return err == nil && c.now.Sub(info.ModTime()) < touchedWithin
	})
}

// hasLines reports whether a file is text with at least that many lines. It
// stops reading there, and says no to what it can't measure.
func hasLines(path string, want int) bool {
	const mostRead = 64 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	buffer, source := make([]byte, 32<<10), io.LimitReader(file, mostRead)
	for ended := 0; ; {
		n, err := source.Read(buffer)
		if err != nil || bytes.IndexByte(buffer[:n], 0) >= 0 {
			return false
		}
		ended += bytes.Count(buffer[:n], []byte{'\n'})
		// A last line counts without its line end.
		if ended >= want || ended == want-1 && buffer[n-1] != '\n' {
			return true
		}
	}
}
