package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// lossWatch works out at one event what calls have lost, and tells it.
type lossWatch struct {
	*engine.Facts
	rule    event.Rule
	outcome *engine.Outcome
	saver   recovery.Saver
	calls   openCalls
	// key names the event's own call among those.
	key string
}

// said is what a call plainly says that it gives up. Nobody needs to be told of that.
type said struct {
	gitcmd.Announced
	// Files are those that it names, by their absolute paths.
	Files []fspath.Path `json:"files,omitempty"`
}

func saidBy(f *engine.Facts) said {
	runs, _ := f.Effects.GitCalls() // what can't be read says nothing
	plain := said{Announced: gitcmd.Announce(runs)}

	isGit := func(command *shell.Command) bool { return f.Effects.Git().Call(command) != nil }
	isScript := func(command *shell.Command) bool { return f.Effects.IsOpaque(command) && !isGit(command) }
	// Beside a script, a write such as touch doesn't show that the file's content is given up.
	runsScript := slices.ContainsFunc(f.Effects.Line().Commands, isScript)
	files, _ := f.Effects.Files()
	for _, file := range files {
		isGivenUp := file.Writes() && (!runsScript || file.Fate() == effects.Deleted || isGit(file.By))
		if path := file.Entry(); path != "" && isGivenUp && !file.IsMatch() {
			plain.Files = append(plain.Files, path)
		}
	}
	slices.Sort(plain.Files)
	return plain
}

// finishCall deals with the call that has ended. For one that goes on in the background, the present stands in for now.
func (w lossWatch) finishCall() error {
	call, isOpen := w.calls.find(w.key, w.Result.Detached)
	if !isOpen {
		return nil
	}
	return w.conclude(call, w.Result.Detached, w.Repository.Git.Until(time.Now().Add(20*time.Second)))
}

// finishPendingCalls lets the present stand for the end of each call that is still open, but for one that another
// scope's gate has just opened. What it has no time for waits for the next event.
func (w lossWatch) finishPendingCalls() error {
	keys, err := w.calls.waiting.Names()
	deadline := time.Now().Add(3 * time.Second)
	client := w.Repository.Git.Until(deadline)

	for _, key := range keys {
		if time.Now().After(deadline) {
			break
		}
		if w.Kind == event.BeforeTool && key == w.key && w.calls.isTakenByOtherScope(key, w.Time) {
			continue
		}
		if call, isTaken := w.calls.presume(key); isTaken {
			err = cmp.Or(err, w.conclude(call, true, client))
		}
	}
	return err
}

// conclude stores what a call lost, and tells it.
func (w lossWatch) conclude(call openCall, presumed bool, client *git.Client) error {
	point, err := w.saver.Store().Find(w.Repository.Root, call.Point)
	// A loss that is known stays, although a restore may have undone it since.
	if point == nil || (point.HasLoss() && presumed) {
		return err
	}

	outcome, err := recovery.Losses(w.saver.Store(), client, point)
	if err != nil && !errors.Is(err, points.ErrDamaged) {
		return err
	}
	if err != nil {
		err = fmt.Errorf("point %s is %w", point.ID, points.ErrDamaged)
	}

	losses, classifyErr := w.classifyLosses(point, outcome, call.Said, client)
	err = cmp.Or(err, classifyErr)
	// For a call that goes on in the background, the present still has to stand in.
	if outcome.HasLoss() || (!point.HasLoss() && !w.Result.Detached) {
		end := points.End{Presumed: presumed, Told: slices.ContainsFunc(losses, loss.isSurprise)}
		err = cmp.Or(w.saver.End(point, outcome, end, w.Time), err)
	}
	if len(losses) == 0 {
		return err
	}

	unreported, lockErr := w.unreported(point, losses)
	return cmp.Or(err, lockErr, w.tell(point, unreported, presumed))
}
