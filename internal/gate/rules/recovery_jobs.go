package rules

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/process"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

// This file watches what goes between calls while a background job may be running. For that time, the work trees have a
// point that no call follows. It is compared with the present at the next event, and saved anew after each call that
// writes. Without a job, what goes between calls is the person's own doing.

// jobsFile, in a project's state, has the jobs of all sessions.
const jobsFile = "jobs"

// watchPrefix starts the key under which such a point is among the open calls.
const watchPrefix = "watch-"

func isWatch(key string) bool { return strings.HasPrefix(key, watchPrefix) }

// job is what a call has left running.
type job struct {
	points.Job
	// Start is that of the call's point, and Tops are the work trees that it reaches.
	Start points.Start  `json:"start"`
	Tops  []fspath.Path `json:"tops"`
}

// startedJob returns the job that the event's call has left running, given its point, which may be nil.
func (w lossWatch) startedJob(point *points.Point) (job, bool) {
	if point == nil || len(point.Trees) == 0 || (!w.Result.Detached && !w.Effects.StartsJob()) {
		return job{}, false
	}

	started := job{Job: points.Job{Started: w.Time}, Start: point.Start, Tops: w.Effects.Worktrees()}
	for _, top := range started.Tops {
		started.Processes = append(started.Processes, process.WorkingIn(top, point.Time)...)
	}
	return started, true
}

// updateJobs adds the job that a point's call has started, and returns all that are still watched. One whose processes
// aren't known is watched until the person's next prompt.
func (w lossWatch) updateJobs(point *points.Point) ([]job, error) {
	started, hasStarted := w.startedJob(point)
	if !hasStarted && !w.Project().Has(jobsFile) {
		return nil, nil
	}
	unlock, err := w.Project().Lock(jobsFile, w.LockTimeout())
	if err != nil {
		return nil, err
	}
	defer unlock()

	jobs, err := state.Load[[]job](w.Project(), jobsFile)
	jobs = slices.DeleteFunc(jobs, func(j job) bool {
		if len(j.Processes) == 0 {
			return w.Kind == event.Prompt && !w.Automatic
		}
		return !j.IsRunning()
	})
	if hasStarted {
		jobs = append(jobs, started)
	}

	if len(jobs) == 0 {
		return nil, errors.Join(err, w.Project().Remove(jobsFile))
	}
	return jobs, errors.Join(err, w.Project().Save(jobsFile, jsonedit.Marshal(jobs)))
}

// watchJobs saves a new point for the jobs that may still be running, and concludes the earlier one. It is given the
// point of the call that has just ended, or nil.
func (w lossWatch) watchJobs(ended *points.Point) error {
	if ended == nil && !w.Project().Has(jobsFile) {
		return nil
	}
	earlier, err := w.watches()
	jobs, jobsErr := w.updateJobs(ended)
	err = errors.Join(err, jobsErr)

	if len(jobs) > 0 && w.rule.saves(w.Facts) {
		newest := jobs[len(jobs)-1].Start
		request := w.request()
		request.Call = newest.Call
		request.Intent = points.Intent{
			Session: newest.Intent.Session, Prompt: newest.Intent.Prompt, IsOpaque: true, Script: newest.Intent.Script,
		}
		for _, j := range jobs {
			request.Intent.Jobs = append(request.Intent.Jobs, j.Job)
			request.Tops = append(request.Tops, slices.DeleteFunc(j.Tops, func(top fspath.Path) bool {
				return slices.Contains(request.Tops, top) || !disk.Exists(top.Join(".git"))
			})...)
		}
		err = errors.Join(err, w.save(watchPrefix+string(request.ID), request))
	}

	for key, point := range earlier {
		if _, isTaken := w.calls.take(key); isTaken {
			err = errors.Join(err, w.conclude(point, true, w.Stake.Until(time.Now().Add(timeToPresume))))
		}
	}
	return err
}

// watches returns the points that were saved for jobs, and that are yet to be concluded.
func (w lossWatch) watches() (map[string]*points.Point, error) {
	keys, failure := w.calls.waiting.Names()
	watches := map[string]*points.Point{}
	for _, key := range keys {
		if id, isWatch := strings.CutPrefix(key, watchPrefix); isWatch {
			point, err := w.saver.Store().Find(w.Repository.Root, points.ID(id))
			watches[key], failure = point, cmp.Or(failure, err)
		}
	}
	return watches, failure
}

// checkJobs is [lossWatch.watchJobs] after a call that only read. It saves nothing unless something was lost.
func (w lossWatch) checkJobs() error {
	watches, err := w.watches()
	for _, point := range watches {
		if point == nil {
			continue
		}
		// An error comes again when the point is concluded.
		if verdict, _ := w.Stake.Until(time.Now().Add(timeToPresume)).Losses(point, true); verdict.HasLoss() {
			return w.watchJobs(nil)
		}
	}
	return err
}

// leaveOutOwnWrites takes from what a job is blamed for the files that the event's own call has written.
func (w lossWatch) leaveOutOwnWrites(outcome *points.Outcome) {
	if !w.Kind.IsEnd() {
		return
	}

	files, _ := w.Effects.Files() // only a file tool's call leaves the jobs' point open, and that can be read
	isWritten := func(lost points.LostFile) bool {
		return slices.ContainsFunc(files, func(file effects.File) bool { return file.Writes() && file.Entry() == lost.Path })
	}
	outcome.Files = slices.DeleteFunc(outcome.Files, isWritten)
	outcome.Unsaved = slices.DeleteFunc(outcome.Unsaved, isWritten)
}
