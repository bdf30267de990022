package recovery

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/harness/harness/internal/store/points"
)

// Restore carries out a plan, and notes in each step what kept it from being taken. It first saves what it will write
// over in a new point, which the request begins, and which it returns. An error says why that point is incomplete.
func (s Saver) Restore(plan *Plan, request Request) (*points.Point, error) {
	s.Keep = plan.From.ID
	var endErr error
	if plan.From.End == nil && plan.From.Outcome.HasLoss() {
		// Once the files are back, the present no longer shows what was lost.
		endErr = s.End(plan.From.Point, plan.From.Outcome, points.End{Presumed: true}, request.Time)
	}
	point, isSaved, saveErr := s.saveReplaced(plan, request)

	for i := range plan.Files {
		if step := &plan.Files[i]; step.IsDue() {
			step.Obstacle = s.write(step.withSidecars(), isSaved)
		}
	}
	for i := range plan.Refs {
		plan.Refs[i].take()
	}
	return point, cmp.Or(endErr, saveErr, s.markRestored(plan, request.Time))
}

// saveReplaced saves the files that a plan writes over, and returns their contents.
func (s Saver) saveReplaced(plan *Plan, request Request) (*points.Point, map[points.Object]bool, error) {
	for _, step := range plan.Files {
		for _, part := range step.withSidecars() {
			if step.IsDue() && part.replaces != "" {
				request.Named = append(request.Named, Target{Path: part.Target})
			}
		}
	}
	point, err := s.Save(request)
	if point == nil {
		return nil, nil, err
	}

	files, readErr := s.Store().Files(point)
	isSaved := map[points.Object]bool{}
	for _, file := range files {
		isSaved[file.Content] = true
	}
	return point, isSaved, cmp.Or(err, readErr, s.End(point, points.Outcome{}, points.End{}, request.Time))
}

// markRestored notes in a point that all of its loss is back, so that a later edit doesn't make it missing again.
func (s Saver) markRestored(plan *Plan, now time.Time) error {
	from := plan.From
	if from.End == nil || !from.Outcome.HasLoss() || len(Finder{Store: s.Store()}.MissingFiles(from)) > 0 {
		return nil
	}
	isLeft := func(step RefStep) bool { return step.Obstacle != "" }
	if len(plan.Refs) < len(from.Outcome.Refs) || slices.ContainsFunc(plan.Refs, isLeft) {
		return nil
	}

	end := *from.End
	end.Restored = now
	return s.End(from.Point, from.Outcome, end, now)
}

// write takes some steps, all or none, and returns what kept it from that.
func (s Saver) write(steps []FileStep, isSaved map[points.Object]bool) (obstacle string) {
	staged := make([]string, len(steps))
	defer func() {
		for _, temp := range staged {
			_ = os.Remove(temp) // most have been renamed
		}
	}()

	for i, step := range steps {
		if staged[i], obstacle = s.stage(step, isSaved); obstacle != "" {
			return obstacle
		}
	}
	for i, step := range steps {
		if err := os.Rename(staged[i], string(step.Target)); err != nil {
			return causeOf(err)
		}
	}
	return ""
}

// stage writes a step's version beside its target, and returns that file's path or what kept it from that.
func (s Saver) stage(step FileStep, isSaved map[points.Object]bool) (temp, obstacle string) {
	var saved []byte
	var err error
	if step.File.Content != emptyContent() {
		saved, err = s.Store().Read(step.File.Content)
	}

	now := presentAt(step.Target)
	switch obstacle := obstacleTo(step, now); {
	case err != nil:
		return "", DamagedCopy
	case obstacle != "":
		return "", obstacle
	case now.content != step.replaces:
		return "", ChangedSince
	case step.replaces != "" && !step.isInGit && !isSaved[step.replaces]:
		return "", "what is there now couldn't be saved first"
	}

	if temp, err = writeBeside(step.Target, saved, step.File.Mode); err != nil {
		return temp, causeOf(err)
	}
	return temp, ""
}

// causeOf words an error without the name of a temporary file.
func causeOf(err error) string {
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		return "it can't be written: " + cause.Error()
	}
	return err.Error()
}
