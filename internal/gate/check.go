package gate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/harness/harness/internal/gate/proof"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/process"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

type checkGate struct{ *manifest.CheckGate }

// takes reports whether a file is in a set whose paths, if there are none, stand for all.
func (s fileSet) takes(file content.Path) bool {
	if len(s.paths) == 0 {
		s.paths = []manifest.Glob{"*"}
	}
	return s.has(string(file), false)
}

func (g checkGate) log(t *workflow.Tracker) proof.Log {
	return t.Log("check", string(g.Name), g.Run, string(g.Dir))
}

func (g checkGate) atEnd(c *call, trees []worked) (*objection, error) {
	for _, w := range trees {
		if job, due := g.job(w); due {
			if found, err := g.run(c, w, job); found != nil || err != nil {
				return found, err
			}
		}
	}
	return nil, nil
}

// job returns the command for a turn's work, and whether that calls for it.
func (g checkGate) job(w worked) (job process.Job, due bool) {
	job = process.Job{Dir: filepath.Join(w.Root, string(g.Dir)), Timeout: time.Duration(g.Timeout)}
	var takesFiles bool
	job.Line, takesFiles = shell.WithFiles(g.Run)
	for _, change := range w.Changes {
		if !(fileSet{g.Paths, g.Except}).takes(change.Path) || takesFiles && change.To == "" {
			continue
		}
		if due = true; takesFiles {
			name, _ := filepath.Rel(string(g.Dir), string(change.Path)) // both are from the root
			// Programs take such a name for an option, or for a file of arguments.
			if strings.ContainsAny(name[:1], "-+@") {
				name = "./" + name
			}
			job.Args = append(job.Args, name)
		}
	}
	return job, due
}

func (g checkGate) run(c *call, w worked, job process.Job) (*objection, error) {
	input := state.Key(strings.Join(job.Args, "\x00"))
	records := slices.DeleteFunc(g.log(w.Tracker).Records(), func(r proof.Record) bool { return r.Input != input })
	failures := "failures-" + state.Key(string(g.Name))
	if last, found, err := w.Latest(records, func(content.Path) bool { return true }); err != nil || found && last.Failure == "" {
		return nil, errors.Join(err, c.session.Remove(failures))
	}
	result, err := job.Run()
	if err != nil {
		return nil, err
	}
	now, _ := w.Now() // it was read before the job
	err = g.log(w.Tracker).Add(proof.Record{Time: c.now, Session: c.Session, Content: now, Input: input, Failure: result.Failure})
	if result.Failure == "" {
		return nil, errors.Join(err, c.session.Remove(failures))
	}
	count, _ := strconv.Atoi(string(c.session.Read(failures)))
	_ = c.session.Save(failures, []byte(strconv.Itoa(count+1))) // it only brings on the advice below
	found := &objection{what: quoted(g.Run) + " " + result.Failure + ".", instead: "Fix that before you end the turn."}
	c.detail[event.Rule(g.Name)] = found.what
	if output := lastLines(result.Output); output != "" {
		found.what += " The end of its output:\n" + output + "\n"
	}
	if names := strings.Join(scopingVariables(), ", "); names != "" {
		if c.detail[event.Rule(g.Name)] += " It ran under " + names + "."; count > 0 {
			found.instead += " If it passes in your shell, rule out these variables, which were set for it and can point a tool at another project: " + names + "."
		}
	}
	return found, nil
}

// failure returns the latest run on the present content of its paths, if that failed.
func (g checkGate) failure(t *workflow.Tracker) (proof.Record, bool, error) {
	last, found, err := t.Latest(g.log(t).Records(), fileSet{g.Paths, g.Except}.takes)
	return last, found && last.Failure != "", err
}

func (g checkGate) open(c *call, w worked) (string, error) {
	last, failed, err := g.failure(w.Tracker)
	if !failed || last.Session != c.Session {
		return "", err
	}
	return fmt.Sprintf("\n- %s: %s %s.\n", g.Name, quoted(g.Run), last.Failure), nil
}

// scopingVariables returns the names of the variables that are set and tie a tool to one project.
func scopingVariables() []string {
	const known = "BUNDLE_GEMFILE CARGO_TARGET_DIR CONDA_PREFIX GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE GOFLAGS GOWORK " +
		"NODE_PATH PIPENV_PIPFILE PYTHONPATH UV_PROJECT UV_PROJECT_ENVIRONMENT VIRTUAL_ENV"
	var names []string
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value != "" && (slices.Contains(strings.Fields(known), name) || slices.ContainsFunc([]string{"PROJECT_DIR", "PROJECT_ROOT", "REPO_ROOT", "WORKSPACE_ROOT"},
			func(end string) bool { return strings.HasSuffix(name, end) })) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// lastLines returns the end of a program's output as plain text.
func lastLines(output []byte) string {
	const mostLines, mostRunes = 40, 4000
	escapes := regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)?|[ -/]*[0-~])`)
	lines := strings.Split(strings.TrimSpace(escapes.ReplaceAllString(string(output), "")), "\n")
	lines = lines[max(0, len(lines)-mostLines):]
	for i, line := range lines {
		// A progress bar writes over its line.
		line = strings.TrimRight(line, "\r")
		lines[i] = strings.Map(func(char rune) rune {
			if char != '\t' && unicode.IsControl(char) || unicode.Is(unicode.Bidi_Control, char) {
				return -1
			}
			return char
		}, line[strings.LastIndexByte(line, '\r')+1:])
	}
	text := []rune(strings.Join(lines, "\n"))
	return string(text[max(0, len(text)-mostRunes):])
}
