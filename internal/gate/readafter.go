package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

type readAfterGate struct {
	beforeTool
	*manifest.ReadAfterGate
}

func (g readAfterGate) judge(c *call) (*objection, error) {
	accesses, err := c.accesses()
	for _, a := range accesses {
		if a.Kind&access.Show == 0 || a.By != nil && g.arguments(a.By) != nil {
			continue
		}
		name, ok := (fileSet{g.Paths, g.Except}).reachedBy(c, a)
		if !ok || c.isRead(a) && g.isOpen(c, string(a.Path)) {
			continue
		}
		command := quoted(string(g.After) + " " + string(shell.Quote([]string{name})))
		if !c.isRead(a) {
			return &objection{
				about:   a.By,
				what:    fmt.Sprintf("%s would read %s, which text tools may not do.", c.actor(a), quoted(name)),
				instead: narrowing(a, name) + "Run " + command + " to see it; after that, you may read it too.",
			}, nil
		}
		// Where nothing can be remembered, the refusal could never be lifted.
		if !c.dry && (c.session != "" || c.store == "") {
			if err := c.session.Writable(); err != nil {
				return nil, err
			}
		}
		return &objection{
			what:    quoted(name) + " may be read only after it was looked up in this session.",
			instead: "Run " + command + ", without a pipe or anything after it that hides a failure, and then read the file.",
		}, nil
	}
	return nil, err
}

// arguments returns the words that a command adds to the gate's, or nil if it
// is another command. An interpreter may start the program.
func (g readAfterGate) arguments(command *shell.Command) []shell.Word {
	pattern, err := shell.ParsePattern(string(g.After))
	if err != nil {
		return nil
	}
	for _, candidate := range []*shell.Command{command, command.Script()} {
		if candidate != nil && pattern.Matches(candidate) {
			return slices.DeleteFunc(append([]shell.Word{}, candidate.Args[1:]...), func(arg shell.Word) bool {
				at := slices.Index(pattern, arg)
				if at > 0 {
					pattern = slices.Delete(pattern, at, at+1)
				}
				return at > 0
			})
		}
	}
	return nil
}

func (g readAfterGate) mark(by, value string) string {
	return "opened-" + state.Key(string(g.Name)+"\x00"+by+"\x00"+value)
}

func (g readAfterGate) isOpen(c *call, path string) bool {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return c.session.Has(g.mark("path", disk.Resolve(path))) || c.session.Has(g.mark("stem", stem))
}

func (readAfterGate) observes() []event.Kind { return []event.Kind{event.BeforeTool, event.AfterTool} }

func (g readAfterGate) observe(c *call, _ event.Verdict) error {
	if c.session == "" || c.Kind == event.AfterTool && !c.Result.Succeeded {
		return nil
	}
	line, _ := c.shellLine() // judge reports the error
	for _, command := range line.Proven {
		for _, arg := range g.arguments(command) {
			if c.Kind == event.BeforeTool {
				c.takeNote()
				return nil
			}
			for _, mark := range g.marks(arg, command.Dir) {
				if _, err := c.session.Claim(mark); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// marks returns what an argument opens: the file at that path or, if there is
// none, the files whose stem is one of its dotted segments.
func (g readAfterGate) marks(arg, dir shell.Word) []string {
	text := string(arg)
	if strings.HasPrefix(text, "-") {
		_, text, _ = strings.Cut(text, "=")
	}
	if text == "" || !arg.Known() {
		return nil
	}
	// A line number or a test's name may follow a colon.
	beforeColon, _, _ := strings.Cut(text, ":")
	for _, name := range distinct(text, beforeColon) {
		path := string(shell.Word(name).In(dir))
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return []string{g.mark("path", disk.Resolve(path))}
		}
	}
	if strings.Contains(text, "/") {
		return nil
	}
	const mostSegments = 32
	var marks []string
	for _, segment := range strings.SplitN(beforeColon, ".", mostSegments) {
		marks = append(marks, g.mark("stem", segment))
	}
	return marks
}
