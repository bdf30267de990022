package workflow

import (
	"fmt"
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/worktree"
)

// lineBefore is what a shell line does before an attempt. The gate sees the files as they are before the line, so it
// must be able to tell what they are by the time of the attempt.
type lineBefore struct {
	facts   *engine.Facts
	set     Set
	attempt attempt
	tracker *Tracker
	// pushes says that the attempt is a git push.
	pushes bool
}

// subject is the content on which an attempt's needs must be done.
type subject struct {
	// workTree says that the attempt concerns what is checked out.
	workTree bool
	// commits are those that it pushes.
	commits []worktree.Content
	// moved says that the line moves HEAD first, so that those only stand for what it pushes.
	moved bool
}

var workTreeOnly = subject{workTree: true}

func (l lineBefore) commands() []*shell.Command {
	if l.attempt.command == nil {
		return nil
	}
	all := l.facts.Effects.Line().Commands
	return all[:slices.Index(all, l.attempt.command)]
}

// takes reports whether a command is a step, as this agent may take it.
func (l lineBefore) takes(command *shell.Command, s *Step) bool {
	return s.Is(command, l.attempt.root) && engine.AppliesTo(s.Agents, l.facts.Agent)
}

// proves reports whether the attempt runs only if the line has taken a step with success.
func (l lineBefore) proves(s *Step) bool { return l.positionOfProof(s) >= 0 }

func (l lineBefore) positionOfProof(s *Step) int {
	return slices.IndexFunc(l.commands(), func(command *shell.Command) bool {
		return l.takes(command, s) && l.attempt.command.Follows(command)
	})
}

// subject returns what the attempt's needs are judged on, and an objection if the line keeps that from being told.
func (l lineBefore) subject(needs []*Step) (subject, *engine.Objection) {
	if l.attempt.command == nil || len(needs) == 0 {
		return workTreeOnly, nil
	}
	var gitRuns []*gitcmd.Call
	for _, command := range l.commands() {
		run, isGit := l.facts.Effects.GitCall(command)
		if isGit && !command.Wraps && !l.facts.Repository.IsElsewhere(string(run.WorkDir())) {
			gitRuns = append(gitRuns, run)
		}
	}
	// Unless the line commits, no other program in it changes what a push sends.
	commits := slices.ContainsFunc(gitRuns, func(run *gitcmd.Call) bool { return run.Subcommand == "commit" })
	for _, need := range needs {
		if objection := l.checkNeed(need, !l.pushes || commits); objection != nil {
			return workTreeOnly, objection
		}
	}
	if !l.pushes || l.tracker.Assumed != nil || !slices.ContainsFunc(needs, (*Step).Tied) {
		return workTreeOnly, nil
	}
	return l.pushed(gitRuns)
}

// checkNeed objects if the line runs a need without waiting for its success, or changes the files that it is tied to.
// With opaqueCounts, so does a command that only may change them, unless the line proves the need after it.
func (l lineBefore) checkNeed(need *Step, opaqueCounts bool) *engine.Objection {
	earlier := l.commands()
	proofAt := l.positionOfProof(need)
	if proofAt < 0 && slices.ContainsFunc(earlier, func(command *shell.Command) bool { return l.takes(command, need) }) {
		return l.objection(l.name()+" would run even if "+need.Summary()+" fails.",
			"Join them with && and no pipe, or use a call for each.")
	}
	if !need.Tied() {
		return nil
	}
	for _, e := range l.set.edits(l.facts, l.attempt.root, need) {
		// The proof covers what came before it, unless that leaves the work tree ahead of what is pushed.
		isProved := e.position < proofAt && (!l.pushes || e.movesHead || !e.certain)
		counts := !isProved && (e.certain || opaqueCounts)
		if counts && e.position < len(earlier) {
			return l.unclear(e.by, "may change files")
		}
	}
	return nil
}

// pushed returns the commits that the attempt sends, given the runs of git before it.
func (l lineBefore) pushed(gitRuns []*gitcmd.Call) (subject, *engine.Objection) {
	tree, err := l.tracker.Worktree()
	if err == nil {
		_, err = tree.Now()
	}
	if err != nil {
		return workTreeOnly, nil // asking for a need's status fails in the same way
	}
	head, hasHead := tree.At("HEAD")
	staging, unclear := gitcmd.Staged(gitRuns, l.attempt.command)
	if unclear != nil {
		return workTreeOnly, l.unclear(phrase.Quoted(unclear.String()), "may or may not change what is pushed")
	}
	if staging.Commits {
		head, _ = tree.Committed(staging.Added, staging.All) // the files are read already
		hasHead = true
	}
	line := l.facts.Effects.Line()
	push, _ := l.facts.Effects.GitCall(l.attempt.command)
	sources := push.Sources(line)
	sent := subject{workTree: len(sources) == 0}
	mover := slices.IndexFunc(gitRuns, func(run *gitcmd.Call) bool { return run.MovesHead() && !run.KeepsContent() })
	sent.moved = mover >= 0
	for _, source := range sources {
		if !source.Known() {
			return workTreeOnly, l.objection(phrase.Quoted(push.String())+" sends a commit that can't be told beforehand.",
				"Write the branch out in plain words, or as HEAD.")
		}
		if !push.SendsHead(line, source) {
			if sent.moved {
				return workTreeOnly, l.unclear(phrase.Quoted(gitRuns[mover].String()), "may or may not change what is pushed")
			}
			if tip, exists := tree.At(string(source)); exists {
				sent.commits = append(sent.commits, tip)
				continue
			}
		}
		// A name that isn't there yet is one that the line makes, at HEAD.
		sent.workTree = true
		if hasHead {
			sent.commits = append(sent.commits, head)
		}
	}
	return sent, nil
}

func (l lineBefore) name() string { return phrase.Quoted(l.attempt.command.String()) }

func (l lineBefore) objection(what, instead string) *engine.Objection {
	return &engine.Objection{What: what, Instead: instead, About: l.attempt.command}
}

func (l lineBefore) unclear(cause, how string) *engine.Objection {
	return l.objection(fmt.Sprintf("%s %s before %s in the same line.", cause, how, l.name()),
		"Run "+l.name()+" in a call of its own.")
}
