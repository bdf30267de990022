package rules

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.ReadAfterGate) *engine.Rule {
		r := readAfterRule{g}
		return &engine.Rule{Judge: r.judge, Observe: r.observe, Traits: engine.Traits{
			Observes:  []event.Kind{event.BeforeTool, event.AfterTool},
			BlindSpot: engine.BlindSpot{Needs: "proof that its command had run", IsWhole: true},
		}}
	})
}

// readAfterRule keeps files closed to the read tool until the session has run a command on them, and always to text
// tools.
type readAfterRule struct{ *manifest.ReadAfterGate }

func (r readAfterRule) judge(f *engine.Facts) (*engine.Objection, error) {
	files, err := f.Effects.Files()
	for _, file := range files {
		if !file.Shows() || r.isOwnCommand(file.By) {
			continue
		}
		name, reachErr := file.Reaches(effects.FileSet{Paths: r.Paths, Except: r.Except})
		err = cmp.Or(err, reachErr)
		if name != "" && (!file.ByReadTool() || !r.isOpen(f, string(file.Path))) {
			return r.objectionTo(f, file, name)
		}
	}
	return nil, err
}

func (r readAfterRule) objectionTo(f *engine.Facts, file effects.File, name string) (*engine.Objection, error) {
	command := phrase.Quoted(string(r.After) + " " + string(shell.Quote([]string{name})))
	if !file.ByReadTool() {
		return &engine.Objection{
			What: fmt.Sprintf("%s would read %s, which text tools may not do.", file.Actor(), phrase.Quoted(name)),
			Instead: narrowingAdvice(f, file, effects.FileSet{Paths: r.Paths, Except: r.Except}, name) +
				"Run " + command + " to see it; after that, you may read it too.",
			About: file.By,
		}, nil
	}

	// Where nothing can be remembered, the refusal could never be lifted. An event that only lacks a session id is
	// refused.
	lacksSession := f.Memory == "" && f.State != ""
	if f.Mode == effects.Live && !lacksSession {
		if err := f.Memory.Writable(); err != nil {
			return nil, err
		}
	}
	return &engine.Objection{
		What:    phrase.Quoted(name) + " may be read only after it was looked up in this session.",
		Instead: "Run " + command + ", without a pipe or anything after it that hides a failure, and then read the file.",
	}, nil
}

func (r readAfterRule) isOwnCommand(command *shell.Command) bool {
	_, matches := r.arguments(command)
	return matches
}

// arguments returns the words that a command, which may be nil, adds to the gate's, unless it is another command. An
// interpreter may start the program.
func (r readAfterRule) arguments(command *shell.Command) ([]shell.Word, bool) {
	patterns := effects.Patterns(r.After)
	if command == nil || len(patterns) == 0 {
		return nil, false
	}

	pattern := patterns[0]
	if !pattern.Matches(command) {
		command = command.Script()
	}
	if command == nil || !pattern.Matches(command) {
		return nil, false
	}

	var added []shell.Word
	for _, arg := range command.Args[1:] {
		if at := slices.Index(pattern, arg); at > 0 {
			pattern = slices.Delete(pattern, at, at+1)
		} else {
			added = append(added, arg)
		}
	}
	return added, true
}

// mark names the file in a session's state which says that files are open, by their path or by their stem.
func (r readAfterRule) mark(by, value string) string {
	return "opened-" + state.Key(string(r.Name)+"\x00"+by+"\x00"+value)
}

func (r readAfterRule) isOpen(f *engine.Facts, path string) bool {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return f.Memory.Has(r.mark("path", string(fspath.Resolve(path)))) || f.Memory.Has(r.mark("stem", stem))
}

// observe opens the files that the gate's command was given, once that has succeeded.
func (r readAfterRule) observe(f *engine.Facts, outcome *engine.Outcome) error {
	if f.Memory == "" || (f.Kind == event.AfterTool && !f.Result.Succeeded) {
		return nil
	}

	for _, command := range f.Effects.Line().Proven {
		args, _ := r.arguments(command) // another command has none
		if f.Kind == event.BeforeTool && len(args) > 0 {
			// The arguments are from the folder in which the line starts.
			outcome.KeepStart()
			return nil
		}

		for _, arg := range args {
			for _, mark := range r.marksOf(arg, command.Dir) {
				if err := f.Memory.Mark(mark); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// marksOf returns what an argument opens: the file at that path or, if there is none, the files whose stem is one of
// its dotted segments.
func (r readAfterRule) marksOf(arg, dir shell.Word) []string {
	text := string(arg)
	if strings.HasPrefix(text, "-") {
		_, text, _ = strings.Cut(text, "=")
	}
	if text == "" || !arg.Known() {
		return nil
	}

	// A line number or a test's name may follow a colon.
	beforeColon, _, _ := strings.Cut(text, ":")
	for _, name := range []string{text, beforeColon} {
		path := string(shell.Word(name).In(dir))
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return []string{r.mark("path", string(fspath.Resolve(path)))}
		}
	}

	if strings.Contains(text, "/") {
		return nil
	}
	const mostSegments = 32
	var marks []string
	for _, segment := range strings.SplitN(beforeColon, ".", mostSegments) {
		marks = append(marks, r.mark("stem", segment))
	}
	return marks
}
