package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/gate/turn"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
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
	Files []content.Path `json:"files,omitempty"`
}

func saidBy(f *engine.Facts) said {
	runs, _ := f.Effects.GitCalls() // what can't be read says nothing
	plain := said{Announced: gitcmd.Announce(runs)}
	files, _ := f.Effects.Files()
	for _, file := range files {
		if path, isKnown := file.Entry(); isKnown && file.Writes() && !file.IsMatch() {
			plain.Files = append(plain.Files, content.Path(path))
		}
	}
	slices.Sort(plain.Files)
	return plain
}

// seeEnd deals with the call that has ended. For one that goes on in the background, the present stands in for now.
func (w lossWatch) seeEnd() error {
	call, isOpen := w.calls.find(w.key, w.Result.Detached)
	if !isOpen {
		return nil
	}
	return w.conclude(call, w.Result.Detached, w.gitFor(20*time.Second))
}

// presumeEnds lets the present stand for the end of each call that is still open, but for one that another scope's gate
// has just opened. What it has no time for waits for the next event.
func (w lossWatch) presumeEnds() error {
	keys, err := w.calls.waiting.Names()
	client := w.gitFor(3 * time.Second)
	for _, key := range keys {
		if time.Now().After(client.Deadline) {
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

// gitFor returns a client of its own, so that a failure here counts against no other gate.
func (w lossWatch) gitFor(patience time.Duration) *git.Client {
	deadline := time.Now().Add(patience)
	if limit := w.Repository.Git.Deadline; !limit.IsZero() && limit.Before(deadline) {
		deadline = limit
	}
	return &git.Client{Deadline: deadline}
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
	// For a call that goes on in the background, the present still has to stand in.
	if !outcome.HasLoss() && (point.HasLoss() || w.Result.Detached) {
		return err
	}
	err = cmp.Or(w.saver.End(point, outcome, presumed, w.Time), err)
	if !outcome.HasLoss() {
		return err
	}
	news, newsErr := w.news(point, outcome)
	if news.HasLoss() {
		w.Loss(w.rule, fmt.Sprintf("restore %s: %s, by %s", point.ID, w.listed(news), point.Call))
	}
	if surprise := w.surprising(point, news, call.Said, client); surprise.HasLoss() {
		err = cmp.Or(w.announce(point, surprise, presumed), err)
	}
	return cmp.Or(err, newsErr)
}

// accountedFile, in a session's state, has when each loss was last dealt with.
const accountedFile = "losses"

// news returns the losses that nothing has dealt with since the point, as the end of a parallel call may have. With an
// error, it returns all.
func (w lossWatch) news(point *points.Point, outcome points.Outcome) (points.Outcome, error) {
	session := w.Project().Session(w.Session)
	if session == "" {
		return outcome, nil
	}
	unlock, err := session.Lock(accountedFile, w.Patience())
	if err != nil {
		return outcome, err
	}
	defer unlock()
	accounted, _ := state.Load[map[string]time.Time](session, accountedFile) // without it, a loss is told twice
	maps.DeleteFunc(accounted, func(_ string, at time.Time) bool { return point.Time.Sub(at) > time.Hour })
	if accounted == nil {
		accounted = map[string]time.Time{}
	}
	isOld := func(what string) bool {
		key := state.Key(what)
		if accounted[key].After(point.Time) {
			return true
		}
		accounted[key] = w.Time
		return false
	}
	var news points.Outcome
	for _, file := range outcome.Files {
		if !file.Incidental && !isOld(string(file.Path)+string(file.Content)) {
			news.Files = append(news.Files, file)
		}
	}
	for _, ref := range outcome.Refs {
		if ref.Lost && !isOld(string(ref.Name)+ref.ID) {
			news.Refs = append(news.Refs, ref)
		}
	}
	return news, session.Save(accountedFile, jsonedit.Marshal(accounted))
}

// surprising returns the losses of earlier work that the call didn't plainly announce.
func (w lossWatch) surprising(point *points.Point, lost points.Outcome, plain said, client *git.Client) points.Outcome {
	var surprise points.Outcome
	for _, file := range lost.Files {
		_, isNamed := slices.BinarySearch(plain.Files, file.Path)
		isByproduct := (file.Kind == points.Ignored || file.Kind == points.Named) && recovery.IsByproduct(string(file.Path))
		if !file.Incidental && !isNamed && !isByproduct && !w.wasOwnWork(point, file.File) {
			surprise.Files = append(surprise.Files, file)
		}
	}
	for _, ref := range lost.Refs {
		isAnnounced := plain.Stashes
		if ref.Stash == nil {
			isAnnounced = plain.Commits || plain.Refs || recovery.WasRewritten(client, ref)
		}
		if ref.Lost && !isAnnounced {
			surprise.Refs = append(surprise.Refs, ref)
		}
	}
	return surprise
}

func (w lossWatch) wasOwnWork(point *points.Point, file points.File) bool {
	if began, isSeen := w.OwnWork.Began(); !isSeen || began.After(point.Time) {
		return false
	}
	return w.OwnWork.Has(turn.Version{
		Top:     recovery.TopOf(point, file),
		Path:    string(file.Path),
		IsNew:   file.InHead == "",
		Arrival: file.Arrival,
		Read:    func() ([]byte, error) { return w.saver.Store().Read(file.Content) },
	})
}

// listed names the first few of some losses.
func (w lossWatch) listed(lost points.Outcome) string {
	const longest = 400
	return phrase.Printable(phrase.FirstFew(lost.Names(w.Repository.Root)), longest)
}

// announce tells the agent and the user, with a command that works from any folder.
func (w lossWatch) announce(point *points.Point, lost points.Outcome, presumed bool) error {
	what := fmt.Sprintf("%s lost earlier work: %s.", phrase.Quoted(point.Call), w.listed(lost))
	when := "Do that now, unless the user asked for this work to go."
	if presumed {
		what = fmt.Sprintf("earlier work was lost during or after %s: %s.", phrase.Quoted(point.Call), w.listed(lost))
		when = "Do that if a call of yours took it. If the user may have discarded it, ask them first."
	}
	command := "`" + string(shell.Quote([]string{harnessProgram(), "restore", string(point.ID)})) + "`"
	way := "To bring it back, run " + command + "."
	unsaved := slices.DeleteFunc(slices.Clone(lost.Files), func(file points.LostFile) bool { return file.Content != "" })
	if len(unsaved) > 0 {
		way = fmt.Sprintf("Too large to have been saved: %s. To bring back any other, run %s.",
			w.listed(points.Outcome{Files: unsaved}), command)
	}
	return errors.Join(
		w.outcome.TellAgent("harness: "+what+" "+way+" "+when),
		w.outcome.TellUser(what+" "+way))
}

// harnessProgram returns "harness" if the one on PATH is the build that was laid down, since some hosts ask the user
// before they run a program by its path. Otherwise it returns the gate binary, which hands the verb on.
func harnessProgram() string {
	sizeOf := func(path string) int64 {
		if info, err := os.Stat(path); err == nil {
			return info.Size()
		}
		return 0
	}
	onPath, _ := exec.LookPath("harness") // without one, it has no size
	laidDown := cmp.Or(sizeOf(state.HarnessBinary()), sizeOf(state.GateBinary()))
	if laidDown == 0 || sizeOf(onPath) == laidDown {
		return "harness"
	}
	return state.GateBinary()
}
