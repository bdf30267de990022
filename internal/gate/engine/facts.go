package engine

import (
	"errors"
	"time"

	"github.com/harness/harness/internal/gate/approval"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/stake"
	"github.com/harness/harness/internal/gate/turn"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/state"
)

// World is all that lies outside an event and its policy. The engine and the rules take it from here.
type World struct {
	Mode  effects.Mode
	Clock func() time.Time
	// State is the person's state folder. With the empty one, nothing is remembered.
	State      state.Folder
	Repository *worktree.Repository
}

// longestLockWait is how long a rule waits for a lock, at most.
const longestLockWait = 4 * time.Second

// StopWaitingAt has every query of git, and every wait for a lock, fail from a moment on.
func (w World) StopWaitingAt(moment time.Time) { w.Repository.Git.SetDeadline(moment) }

// LockTimeout returns how long a rule may wait for a lock now.
func (w World) LockTimeout() time.Duration {
	const oneTry = 10 * time.Millisecond
	if deadline := w.Repository.Git.Deadline(); !deadline.IsZero() {
		return min(longestLockWait, max(oneTry, time.Until(deadline)))
	}
	return longestLockWait
}

// Live returns the world as it is now, for the project at root.
func Live(root fspath.Path) World {
	return WorldOf(root, effects.Live, git.Real{IndexCopies: string(state.Home().Content())})
}

// WorldOf returns the world of the project at root in a mode, whose work trees are as a source says.
func WorldOf(root fspath.Path, mode effects.Mode, source git.Source) World {
	world := World{Mode: mode, Clock: time.Now, State: state.Home(), Repository: worktree.RepositoryOf(root)}
	world.Repository.Git = git.NewClient(source)
	world.Repository.Folder = string(world.State.Content())
	return world
}

// Project returns the project's state.
func (w World) Project() state.Folder { return w.State.Project(w.Repository.Root) }

// Facts are what a rule is given of one event. Rules read them, and change none.
type Facts struct {
	// Event has an absolute Dir. At the end of a call, that is where the call started.
	event.Event
	World
	// Effects are what the event's tool call would do, and Turn is what the agent has done since the prompt.
	Effects *effects.Effects
	Turn    *turn.Turn
	// Stake is what the call puts at stake. A rule that asks it observes [stake.Events] with [Facts.FollowStake].
	Stake *stake.Assessment
	// Policy and Gates are all that is in force in this scope.
	Scope  project.Scope
	Policy *policy.Policy
	Gates  []Gate
	// Memory is where a rule keeps what lasts as long as the session. It is the empty folder unless the mode is live, and
	// for an event without a usable session id.
	Memory state.Folder
	// Start is what observers kept at the start of the call or the subagent that now ends, or nil.
	Start *Start

	// startErr is why a start that was kept can't be read.
	startErr error
	pauses   state.Pauses
	journal  journal.Journal
	takeTime func(time.Duration) time.Duration
	// output is the call's, as the rules that have been asked have left it.
	output *replaceableOutput
	// exposed has the names that [Facts.Exposed] was given.
	exposed map[string]bool
	// recordedCall spells the call once, since that may expand its wildcards.
	recordedCall func() string

	approvals approval.Store
	// isApproved says that the user has let the event's call through.
	isApproved bool
}

// TakeTime puts the event's deadline off for a command that may run for some time. It returns how long that may really
// take, so that the host still gets its answer.
func (f *Facts) TakeTime(wanted time.Duration) time.Duration { return f.takeTime(wanted) }

// FollowStake notes who writes what, and when each turn begins.
func (f *Facts) FollowStake(outcome *Outcome) error {
	var err error
	if f.Kind == event.Prompt && f.Agent.Main() && f.Memory != "" {
		err = f.Turn.Begin()
	}
	return errors.Join(err, f.Stake.Follow(outcome.Verdict))
}

// IsPausedByName reports whether a person has paused a rule, and not just all of them.
func (f *Facts) IsPausedByName(rule event.Rule) bool { return f.pauses.Name(rule) }

// IsPaused reports whether a person has paused a rule.
func (f *Facts) IsPaused(rule event.Rule) bool { return f.pauses.Cover(rule) }

// Notice tells the journal of something that a gate didn't enforce as written.
func (f *Facts) Notice(rule event.Rule, detail string) {
	f.record(journal.Record{Kind: journal.Notice, Event: f.Kind, Rule: rule, Detail: detail})
}

// Loss tells the journal what a call has lost.
func (f *Facts) Loss(rule event.Rule, detail string) {
	f.record(journal.Record{Kind: journal.Loss, Event: f.Kind, Rule: rule, Agent: f.Agent.Type, Detail: detail})
}

// Uncounted tells the journal why a run of a step proves nothing.
func (f *Facts) Uncounted(step event.Rule, why string) {
	f.record(journal.Record{Kind: journal.Uncounted, Event: f.Kind, Rule: step, Agent: f.Agent.Type, Detail: why})
}

// record adds to the journal. One that can't be written stops nothing, and doctor reports it.
func (f *Facts) record(r journal.Record) { _ = f.journal.Append(f.withOrigin(r)) }
