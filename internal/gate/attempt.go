package gate

import (
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// attempt is a part of a call that would take a step.
type attempt struct {
	// command is nil for a tool or a subagent.
	command *shell.Command
	// root is the project's root in the work tree that it concerns.
	root string
	// exact says that it is the step as declared, so that it can prove it.
	exact bool
}

// attempts returns where the call takes a step, or comes close enough to be gated.
func (c *call) attempts(s *workflow.Step) ([]attempt, error) {
	if s.Subagent != "" || s.Tool != "" {
		if !c.isCallOf(s) {
			return nil, nil
		}
		return []attempt{{root: c.rootAt(c.Dir), exact: true}}, nil
	}
	line, err := c.shellLine()
	var found []attempt
	for _, command := range line.Commands {
		if !slices.ContainsFunc(s.Triggers(), func(pattern shell.Pattern) bool { return matches(pattern, command) }) && !s.MayBe(command) {
			continue
		}
		dir := command.Dir
		run, isGit := gitcmd.Parse(command)
		if isGit {
			dir = run.WorkDir()
		}
		a := attempt{command: command, root: c.rootAt(c.Dir)}
		if dir.Known() {
			a.root = c.rootAt(string(dir))
		}
		if a.exact = s.Is(command, a.root); a.exact || (!isGit || !run.DryRun()) && (!dir.Known() || !c.isElsewhere(string(dir))) {
			found = append(found, a)
		}
	}
	return found, err
}

func (c *call) isCallOf(s *workflow.Step) bool {
	return s.Subagent != "" && c.Call.Action == event.Launch && manifest.Agent(c.Call.AgentType) == s.Subagent ||
		s.Tool != "" && c.Call.Tool != "" && (shell.Word(s.Tool).Matches(shell.Word(c.Call.Tool)) || shell.Word(s.Tool).Matches(shell.Word(c.Call.HostTool)))
}

// belongsToOther reports whether an attempt at s is really another step of its
// workflow. Gating it would keep that step from ever being taken.
func (c *call) belongsToOther(s *workflow.Step, a attempt) bool {
	others := s.Workflow.Steps
	if a.exact {
		others = s.Before()
	}
	return slices.ContainsFunc(others, func(other *workflow.Step) bool {
		return a.command == nil && c.isCallOf(other) || a.command != nil && other.Is(a.command, a.root)
	})
}

// rootAt is rootFor for a path as it was written.
func (c *call) rootAt(path string) string {
	if path == c.root {
		return path
	}
	return c.rootFor(disk.Resolve(path))
}

// isElsewhere reports whether a folder is in a repository other than the project's.
func (c *call) isElsewhere(dir string) bool {
	top, ok := git.TopLevel(disk.Resolve(dir))
	own, _ := git.TopLevel(c.root)
	return ok && top != own && (own == "" || git.CommonDir(top) != git.CommonDir(own))
}

// tracker returns the proof of the project in one of its work trees.
func (c *call) tracker(root string) *workflow.Tracker {
	if c.trackers[root] == nil {
		c.trackers[root] = &workflow.Tracker{Root: root, Session: sessionOf(c.store, c.Session, c.now), Time: c.now}
	}
	return c.trackers[root]
}

// expandRun reads harness run STEP as the command that it stands for.
func (c *call) expandRun(command *shell.Command) (shell.Expansion, bool) {
	run, ok := harnessRun(command)
	if !ok || run.verb() != "run" || len(run.Operands) < 2 {
		return shell.Expansion{}, false
	}
	root := c.rootAt(c.Dir)
	if run.dir.Known() {
		if found, ok := project.Find(filepath.Clean(string(run.dir))); ok && c.isElsewhere(found) {
			return shell.Expansion{}, false
		}
		root = c.rootAt(string(run.dir))
	}
	// A name that can't be known may be any step's.
	expansion, steps := shell.Expansion{Params: run.Operands[2:]}, c.workflows.Steps()
	if run.Operands[1].Known() {
		step, err := c.workflows.Find(string(run.Operands[1]))
		if steps, expansion.Replaces = []*workflow.Step{step}, true; err != nil {
			return shell.Expansion{}, false
		}
	}
	for _, step := range steps {
		if line, _ := step.Line(); line != "" {
			expansion.Scripts = append(expansion.Scripts, "cd "+shell.Quote([]string{step.Folder(root)})+" && "+shell.Word(line)+` "$@"`)
		}
	}
	expansion.Dir = command.Dir
	return expansion, true
}
