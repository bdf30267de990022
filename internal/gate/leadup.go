package gate

import (
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/shell"
)

// leadUp is what a shell line does before an attempt. The gate sees the files as
// they are before the line, so it must be able to tell what they are by then.
type leadUp struct {
	*call
	attempt
	pushes bool
}

func (l leadUp) earlier() []*shell.Command {
	if l.command == nil {
		return nil
	}
	return l.line.Commands[:slices.Index(l.line.Commands, l.command)]
}

// proves reports whether the attempt runs only if the line has taken a step with success.
func (l leadUp) proves(s *workflow.Step) bool { return l.provedAt(s) >= 0 }

func (l leadUp) provedAt(s *workflow.Step) int {
	return slices.IndexFunc(l.earlier(), func(command *shell.Command) bool {
		return s.Is(command, l.attempt.root) && l.command.Follows(command) && appliesTo(s.Agents, l.Agent)
	})
}

func (l leadUp) unclear(cause, how string) *objection {
	name := quoted(l.command.String())
	return &objection{about: l.command, what: fmt.Sprintf("%s %s before %s in the same line.", cause, how, name), instead: "Run " + name + " in a call of its own."}
}

// read returns the commits that the attempt pushes, whether it concerns what is
// checked out, and an objection if the line keeps its needs from being judged.
func (l leadUp) read(needs []*workflow.Step) (tips []content.Content, onHead bool, found *objection) {
	if l.command == nil || len(needs) == 0 {
		return nil, true, nil
	}
	var calls []*gitcmd.Call
	for _, command := range l.earlier() {
		if run, ok := gitcmd.Parse(command); ok && !command.Wraps && !l.isElsewhere(string(run.WorkDir())) {
			calls = append(calls, run)
		}
	}
	// Unless the line commits, no other program in it changes what a push sends.
	wary := !l.pushes || slices.ContainsFunc(calls, func(run *gitcmd.Call) bool { return run.Subcommand == "commit" })
	for _, need := range needs {
		proved := l.provedAt(need)
		if proved < 0 && slices.ContainsFunc(l.earlier(), func(command *shell.Command) bool { return need.Is(command, l.attempt.root) }) && appliesTo(need.Agents, l.Agent) {
			name := quoted(l.command.String())
			return nil, true, &objection{about: l.command, what: name + " would run even if " + need.Summary() + " fails.", instead: "Join them with && and no pipe, or use a call for each."}
		}
		for _, e := range l.edits(l.attempt.root, need) {
			if need.Tied() && e.position < len(l.earlier()) && (e.certain || wary && e.position > proved) {
				return nil, true, l.unclear(e.by, "may change files")
			}
		}
	}
	if !l.pushes || l.assumed != nil || !slices.ContainsFunc(needs, (*workflow.Step).Tied) {
		return nil, true, nil
	}
	return l.tips(calls)
}

func (l leadUp) tips(calls []*gitcmd.Call) (tips []content.Content, onHead bool, found *objection) {
	tree, err := l.tracker(l.attempt.root).Worktree()
	if err == nil {
		_, err = tree.Now()
	}
	if err != nil {
		return nil, true, nil // asking for a need's standing fails in the same way
	}
	head, hasHead := tree.At("HEAD")
	staging, unclear := gitcmd.Staged(calls, l.command)
	if unclear != nil {
		return nil, true, l.unclear(quoted(unclear.String()), "may or may not change what is pushed")
	}
	if staging.Commits {
		head, _ = tree.Committed(staging.Added, staging.All) // the files are read already
	}
	push, _ := gitcmd.Parse(l.command)
	sources := push.Sources(l.line)
	for _, source := range sources {
		if !source.Known() {
			return nil, true, &objection{about: l.command, what: quoted(push.String()) + " sends a commit that can't be told beforehand.", instead: "Write the branch out in plain words, or as HEAD."}
		}
		tip, exists := head, false
		if !push.SendsHead(l.line, source) {
			tip, exists = tree.At(string(source))
		}
		// A name that isn't there yet is one that the line makes, at HEAD.
		if !exists {
			tip, onHead = head, true
		}
		if exists || hasHead || staging.Commits {
			tips = append(tips, tip)
		}
	}
	return tips, onHead || len(sources) == 0, nil
}

// edit is something in a line that changes files, or may.
type edit struct {
	position int
	by       string
	certain  bool
}

// edits returns what in the line may change the files that count for a step.
func (c *call) edits(root string, s *workflow.Step) []edit {
	var edits []edit
	accesses, _ := c.accesses() // what was read is all that there is to go by
	for _, a := range accesses {
		if a.Kind&access.Write != 0 && (a.By == nil || a.By.Program() != "mkdir") && c.changesContent(root, s, a) {
			edits = append(edits, edit{a.Position, c.actor(a), true})
		}
	}
	for position, command := range c.line.Commands {
		name := quoted(command.String())
		run, isGit := gitcmd.Parse(command)
		steps := slices.DeleteFunc(c.workflows.Steps(), func(step *workflow.Step) bool { return !step.Is(command, root) })
		switch {
		case slices.ContainsFunc(steps, func(step *workflow.Step) bool { return step.Edits }):
			edits = append(edits, edit{position, name, true})
		case isGit && !command.Wraps && !run.KeepsContent() && !c.isElsewhere(string(run.WorkDir())):
			edits = append(edits, edit{position, name, true})
		case !isGit && !command.Wraps && len(steps) == 0 && !access.Knows(command.Program()):
			edits = append(edits, edit{position, name, false})
		}
	}
	return edits
}

func (c *call) changesContent(root string, s *workflow.Step, a access.Access) bool {
	if !a.Path.Known() {
		return true
	}
	name, inside := disk.Within(root, disk.Resolve(string(a.Path)))
	if !inside || a.Tree == nil && !s.Counts(content.Path(name)) {
		return false
	}
	tree, err := c.tracker(root).Worktree()
	return err != nil || !tree.Ignores(content.Path(name))
}
