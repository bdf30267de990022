package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/gate/turn"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

// This file decides who hears of a loss, and words that.

// loss is one file or ref that a call took.
type loss struct {
	// name is for people. identity tells it from a loss of other content under that name.
	name, identity string
	// isExpected says that nobody needs to be told, and isFinal that no restore brings it back.
	isExpected, isFinal bool
}

func (l loss) isSurprise() bool { return !l.isExpected }

// classifyLosses returns an outcome's losses. One is a surprise if it is of earlier work, and the call didn't plainly
// announce it.
func (w lossWatch) classifyLosses(
	point *points.Point, outcome points.Outcome, plain said, client *git.Client,
) (losses []loss, failure error) {
	for _, file := range slices.Concat(outcome.Files, outcome.Unsaved) {
		if file.Incidental {
			continue
		}
		_, isNamed := slices.BinarySearch(plain.Files, file.Path)
		isOfMerge := plain.Conflicts && (file.Kind == points.Changed || file.Kind == points.Staged)
		isExpected := isNamed || isOfMerge || recovery.IsByproduct(file.File)
		if !isExpected {
			isOwn, err := w.wasOwnWork(point, file.File)
			isExpected, failure = isOwn, cmp.Or(failure, err)
		}

		losses = append(losses, loss{
			name:       w.Repository.Shown(file.Path),
			identity:   string(file.Path) + string(file.Content),
			isExpected: isExpected,
			isFinal:    file.Content == "",
		})
	}
	slices.SortFunc(losses, func(a, b loss) int { return cmp.Compare(a.name, b.name) })

	for _, ref := range outcome.Refs {
		if !ref.Lost {
			continue
		}
		isExpected := plain.Stashes
		if ref.Stash == nil {
			isExpected = plain.Commits || plain.Refs
		}
		if ref.Stash == nil && !isExpected {
			wasRewritten, err := recovery.WasRewritten(client, ref)
			isExpected, failure = wasRewritten, cmp.Or(failure, err)
		}
		losses = append(losses, loss{ref.String(), string(ref.Name) + ref.ID, isExpected, ref.Pruned})
	}
	return losses, failure
}

func (w lossWatch) wasOwnWork(point *points.Point, file points.File) (bool, error) {
	if began, isSeen := w.OwnWork.Began(); !isSeen || began.After(point.Time) {
		return false, nil
	}
	return w.OwnWork.Has(turn.Version{
		Top:     recovery.TopOf(point, file),
		Path:    file.Path,
		IsNew:   file.InHead == "",
		Arrival: file.Arrival,
		Read:    func() ([]byte, error) { return w.saver.Store().Read(file.Content) },
	})
}

// accountedFile, in a project's state, has when each loss was last dealt with.
const accountedFile = "losses"

// unreported returns the losses that nothing has dealt with since the point, as the end of a parallel call may have.
// One that a call expected is dealt with for all sessions, and a surprise for its own. With an error, it returns all.
func (w lossWatch) unreported(point *points.Point, losses []loss) ([]loss, error) {
	unlock, err := w.Project().Lock(accountedFile, w.LockTimeout())
	if err != nil {
		return losses, err
	}
	defer unlock()

	accounted := map[string]time.Time{}
	stored, _ := state.Load[map[string]time.Time](w.Project(), accountedFile) // without it, a loss is told twice
	maps.Copy(accounted, stored)
	maps.DeleteFunc(accounted, func(_ string, at time.Time) bool { return point.Time.Sub(at) > time.Hour })

	var unreported []loss
	for _, lost := range losses {
		forAll, forSession := state.Key(lost.identity), state.Key(w.Session+"\x00"+lost.identity)
		if accounted[forAll].After(point.Time) || accounted[forSession].After(point.Time) {
			continue
		}
		unreported = append(unreported, lost)
		if lost.isExpected {
			accounted[forAll] = w.Time
		} else {
			accounted[forSession] = w.Time
		}
	}
	return unreported, w.Project().Save(accountedFile, jsonedit.Marshal(accounted))
}

// namesOf lists the first few of those losses that pass a test.
func namesOf(losses []loss, passes func(loss) bool) string {
	const longest = 400
	var names []string
	for _, lost := range losses {
		if passes(lost) {
			names = append(names, lost.name)
		}
	}
	return phrase.Printable(phrase.FirstFew(slices.Compact(names)), longest)
}

// tell journals some losses, and gives the agent and the user the surprises, with a command that works from any folder.
func (w lossWatch) tell(point *points.Point, losses []loss, presumed bool) error {
	recordedCall := recovery.CallOf(point, w.Repository.Git)
	if names := namesOf(losses, func(l loss) bool { return !l.isFinal || l.isSurprise() }); names != "" {
		w.Loss(w.rule, fmt.Sprintf("point %s: %s, by %s", point.ID, names, recordedCall))
	}
	surprises := slices.DeleteFunc(losses, func(l loss) bool { return l.isExpected })
	if len(surprises) == 0 {
		return nil
	}

	call, names := phrase.Quoted(recordedCall), namesOf(surprises, loss.isSurprise)
	notice := fmt.Sprintf("%s lost earlier work: %s.", call, names)
	task := "Do that now, unless the user asked for this work to go."
	if presumed {
		notice = fmt.Sprintf("earlier work was lost during or after %s: %s.", call, names)
		task = "Do that if a call of yours took it. If the user may have discarded it, ask them first."
	}

	command := "`" + string(shell.Quote([]string{state.HarnessCommand(), "restore", string(point.ID)})) + "`"
	switch final := namesOf(surprises, func(l loss) bool { return l.isFinal }); {
	case final == "":
		notice += " To bring it back, run " + command + "."
	case slices.ContainsFunc(surprises, func(l loss) bool { return !l.isFinal }):
		notice += " No point holds " + final + ". To bring back the rest, run " + command + "."
	default:
		notice += " No point holds that, so harness can't bring it back."
		task = "Stop, and tell the user."
	}
	return errors.Join(w.outcome.TellAgent("harness: "+notice+" "+task), w.outcome.TellUser(notice))
}
