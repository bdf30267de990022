package recovery

import (
	"slices"
	"sync"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/store/points"
)

// State is how a point's loss stands now.
type State string

// The states. Where the parts of a loss differ, the first of these that any has is the whole's.
const (
	// Missing is a loss that the call didn't ask for, and that a restore brings back.
	Missing State = "missing"
	// Unsaved is one that it didn't ask for, and that no point holds.
	Unsaved State = "unsaved"
	// Expected is one that it plainly asked for.
	Expected State = "expected"
	// Restored is one that is back, whatever has become of it since.
	Restored State = "restored"
)

// Status is how a point's loss stands, part by part. It is the zero value for a point without one.
type Status struct {
	State State
	// Missing is what a restore would bring back, and Unsaved what it can't. Both have what the call asked for too.
	Missing, Unsaved []points.Loss
	// Changed are those of the missing files whose paths have changed since, so that a restore has to name them.
	Changed []fspath.Path
}

// NeedsUser reports whether something that the user would miss is still gone.
func (s Status) NeedsUser() bool {
	return slices.ContainsFunc(s.Missing, points.Loss.IsSurprise) || slices.ContainsFunc(s.Unsaved, points.Loss.IsSurprise)
}

// isBack reports whether a restore has brought back one of the outcome's files.
func (f Found) isBack(file int) bool {
	return f.End != nil && (!f.End.Restored.IsZero() || slices.Contains(f.End.Back, file))
}

func (f Found) isRefBack(ref int) bool {
	return f.End != nil && (!f.End.Restored.IsZero() || slices.Contains(f.End.BackRefs, ref))
}

// StatusOf compares a point's loss with the present.
func (f Finder) StatusOf(found Found) Status {
	losses := found.Outcome.Losses(f.Root)
	if len(losses) == 0 {
		return Status{}
	}
	files := sync.OnceValue(func() []FileStep {
		steps, _ := f.PlanFiles(found, Choice{}) // only a choice of paths can fail
		return steps
	})
	refs := sync.OnceValue(func() []RefStep { return planRefs(f.Git, found.Outcome.Refs) })

	var status Status
	for _, loss := range losses {
		switch {
		case loss.IsUnsaved && !isThereAgain(loss):
			status.Unsaved = append(status.Unsaved, loss)
		case loss.IsUnsaved:
		case loss.Ref != nil && !found.isRefBack(loss.Index) && !refs()[loss.Index].IsInPlace:
			status.Missing = append(status.Missing, loss)
		case loss.File != nil && !found.isBack(loss.Index) && !files()[loss.Index].IsInPlace:
			status.Missing = append(status.Missing, loss)
			if files()[loss.Index].Obstacle == ChangedSince {
				status.Changed = append(status.Changed, loss.File.Path)
			}
		}
	}

	isUnasked := func(loss points.Loss) bool { return !loss.Expected }
	switch {
	case slices.ContainsFunc(status.Missing, isUnasked):
		status.State = Missing
	case slices.ContainsFunc(status.Unsaved, isUnasked):
		status.State = Unsaved
	case len(status.Missing)+len(status.Unsaved) > 0:
		status.State = Expected
	default:
		status.State = Restored
	}
	return status
}

// isThereAgain reports whether a file that no point holds has come back from somewhere else.
func isThereAgain(loss points.Loss) bool {
	if loss.File == nil || loss.File.Mode.IsDir() {
		return false
	}
	stamp, err := disk.StampOf(loss.File.Path)
	isSameStart := loss.File.Sample == 0 || loss.File.Sample == points.SampleOf(loss.File.Path)
	return err == nil && stamp.Size == loss.File.Size && isSameStart
}
