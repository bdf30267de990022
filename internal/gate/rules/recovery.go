package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/limits"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.RecoveryGate) *engine.Rule {
		return &engine.Rule{Observe: recoveryRule{g}.observe, Traits: engine.Traits{
			Observes: []event.Kind{event.SessionStart, event.Prompt, event.BeforeTool, event.AfterTool, event.ToolFailed},
			// At a prompt, it must still see the turn that has ended.
			Order:       engine.First,
			Duty:        recoveryDuty,
			SavesPoints: true,
		}}
	})
}

// recoveryRule saves a point before each call that could change files, and tells what the call lost.
type recoveryRule struct{ *manifest.RecoveryGate }

func recoveryDuty(at event.Kind) string {
	switch at {
	case event.BeforeTool:
		return "save your uncommitted work before this call"
	case event.AfterTool, event.ToolFailed:
		return "record what this call did"
	default:
		return "keep its points up to date"
	}
}

func (r recoveryRule) observe(f *engine.Facts, outcome *engine.Outcome) error {
	if f.Kind.IsOfCall() && !changesFiles(f) {
		return nil
	}
	limit, limitErr := limits.Current()
	watch := lossWatch{
		Facts:   f,
		rule:    event.Rule(r.Name),
		outcome: outcome,
		saver:   recovery.Saver{State: f.State, Git: f.Repository.Git, Limit: limit.Recovery},
		calls:   openCallsOf(f),
		key:     r.callKey(f),
	}

	var err error
	switch f.Kind {
	case event.SessionStart:
		watch.calls.forgetOld(f.Time)
		err = watch.saver.Expire(f.Time)
	case event.Prompt:
		err = errors.Join(watch.finishPendingCalls(), f.OwnWork.Follow(f.Event, outcome.Verdict, f.Effects),
			watch.saver.Expire(f.Time))
	case event.BeforeTool:
		err = errors.Join(r.beforeCall(watch), f.OwnWork.Follow(f.Event, outcome.Verdict, f.Effects))
	default:
		err = watch.finishCall()
	}
	return errors.Join(err, limitErr)
}

// changesFiles reports whether a call could itself change a file. A subagent's calls have points of their own.
func changesFiles(f *engine.Facts) bool {
	return f.Call.Action != event.Launch && f.Call.Action != event.Indirect && f.Effects.MayWrite()
}

// callKey names a call alike at its start and its end, and in each scope whose gate would save the same point.
func (r recoveryRule) callKey(f *engine.Facts) string {
	call := f.Call.Identity()
	return state.Key(fmt.Sprint(f.Session, "\x00", call, "\x00", r.Except, int64(r.KeepFor)))
}

func (r recoveryRule) beforeCall(watch lossWatch) error {
	const longestCause = 300
	f := watch.Facts
	if watch.outcome.Verdict == event.Block || f.IsPaused(watch.rule) || !engine.AppliesTo(r.Agents, f.Agent) {
		return nil
	}
	if len(r.Branches) > 0 {
		// A call whose branch git can't tell is saved.
		if branch, err := f.Effects.BranchAmong(r.Branches); branch == "" && err == nil {
			return nil
		}
	}
	if watch.calls.isTakenByOtherScope(watch.key, f.Time) {
		return nil
	}

	// What an earlier call took shows only until this one has run.
	err := watch.finishPendingCalls()
	if err != nil {
		cause := phrase.Printable(err.Error(), longestCause)
		err = watch.outcome.TellUserOnce(fmt.Sprintf("%s could not record what an earlier call did: %s.", r.Name, cause))
	}

	request := r.request(f)
	if len(request.Tops)+len(request.Named) == 0 {
		return err
	}
	isFirst, openErr := watch.calls.open(watch.key, openCall{Point: request.ID, Scope: f.Scope, Said: saidBy(f)})
	if openErr == nil && !isFirst {
		return err
	}

	point, saveErr := watch.saver.Save(request)
	if point != nil {
		saveErr = cmp.Or(saveErr, tellShortfall(watch, point))
	}
	return errors.Join(saveErr, openErr, err)
}

// request works out what the call's point is to cover.
func (r recoveryRule) request(f *engine.Facts) recovery.Request {
	isFileTool := f.Call.Action == event.Write
	request := recovery.Request{
		ID: points.NewID(f.Time),
		Start: points.Start{
			Time:    f.Time,
			Expires: f.Time.Add(time.Duration(r.KeepFor)),
			Root:    f.Repository.Root,
			Edits:   isFileTool,
		},
		Skips: r.skips(f),
	}
	if !isFileTool && !f.Memory.Has(namedOnlyMark) {
		request.Tops = f.Effects.Worktrees()
	}

	files, _ := f.Effects.Files() // the work trees cover what can't be read
	for _, file := range files {
		if move, isMove := moveOf(file); isMove {
			request.Moves = append(request.Moves, move)
		} else if target, isWorthSaving := targetOf(f, file); isWorthSaving {
			request.Named = append(request.Named, target)
		}
	}
	if len(request.Tops)+len(request.Named) > 0 {
		request.Call = f.RecordedCall()
	}
	return request
}

func (r recoveryRule) skips(f *engine.Facts) func(path fspath.Path) bool {
	if len(r.Except) == 0 {
		return nil
	}
	roots := append(f.Effects.OtherRoots(), f.Repository.Root)
	excepted := effects.FileSet{Paths: r.Except}
	return func(path fspath.Path) bool {
		name := string(path[1:])
		// Outside the project, a glob without a slash still names a file.
		for _, root := range roots {
			if inProject, ok := root.NameOf(path); ok {
				name = inProject
				break
			}
		}
		return excepted.Has(worktree.Path(name)) || f.Effects.HasOutside(excepted, path)
	}
}

func moveOf(file effects.File) (points.Move, bool) {
	if file.MovesTo == "" || !file.Path.Known() || !file.MovesTo.Known() {
		return points.Move{}, false
	}
	return points.Move{From: file.Entry(), To: fspath.Resolve(file.MovesTo)}, true
}

// targetOf returns a file or a folder that is there, and that the call would change. A shell's scratch files are none.
func targetOf(f *engine.Facts, file effects.File) (recovery.Target, bool) {
	path := file.Resolved()
	if file.Fate() == effects.Deleted {
		path = file.Entry()
	}
	if !file.Writes() || !disk.Exists(path) || (f.Call.Action == event.Run && f.Effects.IsScratch(path)) {
		return recovery.Target{}, false
	}
	if !disk.IsFolder(path) {
		return recovery.Target{Path: path}, true
	}
	below := file.HandmadeBelow()
	return recovery.Target{Path: path, Below: below}, below != nil && !effects.IsGeneratedFolder(string(path))
}

// The marks in a session's state of its first overrun, and of its second.
const (
	overrunMark   = "recovery-overrun"
	namedOnlyMark = "recovery-named-only"
)

// tellShortfall says once in a session that points go without what they should have.
func tellShortfall(watch lossWatch, point *points.Point) error {
	if slices.ContainsFunc(point.Lacks, func(lack points.Lack) bool { return lack.Cause == points.NoRoom }) {
		return watch.outcome.TellUserOnce(fmt.Sprintf("%s has no room to save all of your uncommitted work. "+
			"Free some disk space, or raise the option recovery_limit. `harness restore` shows what each point lacks.",
			watch.rule))
	}
	if len(point.Trees) == 0 || watch.Memory == "" || !slices.ContainsFunc(point.Lacks, points.Lack.IsOverrun) {
		return nil
	}
	if isFirst, err := watch.Memory.Claim(overrunMark); isFirst || err != nil {
		return err
	}
	return errors.Join(watch.Memory.Mark(namedOnlyMark), watch.outcome.TellUserOnce(fmt.Sprintf(
		"%s has twice run past its budget of %d files and %s, so for the rest of this session it saves only the files "+
			"that a call names. Have git ignore large folders, or list them under except.",
		watch.rule, points.MaxFiles, points.MaxTime)))
}
