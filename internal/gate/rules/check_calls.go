package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/lib/process"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/manifest"
)

// This file has the checks that run on a tool call.

// runOnCall runs a check's job within the time that the host leaves, and returns an objection if it fails.
func runOnCall(f *engine.Facts, g *manifest.CheckGate, job process.Job) (*engine.Objection, error) {
	if f.Mode != effects.Live {
		return &engine.Objection{Skipped: "would run " + phrase.Quoted(g.Run)}, nil
	}
	job.Timeout = f.TakeTime(job.Timeout)
	result, err := job.RunInBatches()
	if err != nil || result.Failure == "" {
		return nil, err
	}
	return checkRule{g}.failure(result), nil
}

// editCheckRule runs a command on the files that a call has written, and tells the model if that fails.
type editCheckRule struct{ *manifest.CheckGate }

func (r editCheckRule) rule() *engine.Rule {
	traits := checkRule(r).traits(event.AfterTool)
	// A line may write before it fails.
	traits.Judges = []event.Kind{event.AfterTool, event.ToolFailed}
	// By the end of a call, its line may be in another directory.
	traits.Observes = []event.Kind{event.BeforeTool}
	return &engine.Rule{Judge: r.judge, Observe: r.observe, Traits: traits}
}

func (editCheckRule) observe(f *engine.Facts, outcome *engine.Outcome) error {
	files, _ := f.Effects.Files() // judge reports the error
	if f.Call.Action == event.Run && slices.ContainsFunc(files, effects.File.Writes) {
		outcome.KeepStart()
	}
	return nil
}

func (r editCheckRule) judge(f *engine.Facts) (*engine.Objection, error) {
	if f.Call.Action != event.Run && !f.Result.Succeeded {
		return nil, nil
	}

	written, err := writtenByRoot(f)
	for _, root := range slices.Sorted(maps.Keys(written)) {
		job, isDue := checkRule(r).jobFor(root, written[root])
		if !isDue {
			continue
		}

		objection, runErr := runOnCall(f, r.CheckGate, job)
		err = cmp.Or(err, runErr)
		if objection != nil {
			objection.What = "after this edit, " + objection.What
			// The edit is made, so there is nothing left to refuse.
			if r.Mode == manifest.Block {
				objection.AtMost = event.Advise
			}
			return objection, err
		}
	}
	return nil, err
}

// writtenByRoot returns the project's files that a call has visibly written and that are there now, by the project's
// root in each work tree.
func writtenByRoot(f *engine.Facts) (map[fspath.Path][]changedFile, error) {
	files, err := f.Effects.Files()
	written := map[fspath.Path][]changedFile{}
	for _, file := range files {
		path := file.Resolved()
		if !file.Writes() || !disk.Exists(path) || disk.IsFolder(path) {
			continue
		}
		root := f.Repository.RootFor(path)
		name, inProject := root.NameOf(path)
		if changed := (changedFile{name: worktree.Path(name)}); inProject && !slices.Contains(written[root], changed) {
			written[root] = append(written[root], changed)
		}
	}
	return written, err
}

// commitCheckRule runs a command before a commit, and objects if that fails.
type commitCheckRule struct{ *manifest.CheckGate }

func (r commitCheckRule) rule() *engine.Rule {
	traits := checkRule(r).traits(event.BeforeTool)
	traits.Order = engine.Last
	traits.BlindSpot = engine.BlindSpot{Needs: "to run its command on the files of the time", IsWhole: true}
	return &engine.Rule{Judge: r.judge, Traits: traits}
}

func (r commitCheckRule) judge(f *engine.Facts) (*engine.Objection, error) {
	commits, err := f.Effects.Commits()
	for _, commit := range commits {
		objection, commitErr := r.judgeCommit(f, commit)
		if objection != nil {
			objection.About = commit.Command
			return objection, nil
		}
		err = cmp.Or(err, commitErr)
	}
	return nil, err
}

func (r commitCheckRule) judgeCommit(f *engine.Facts, commit effects.Commit) (*engine.Objection, error) {
	check := checkRule(r)
	files, err := commit.Files()
	var changed []changedFile
	for _, file := range files {
		if file.WrittenInLine && check.files().Has(file.Name) && !f.Mode.IsHypothetical() {
			return &engine.Objection{
				What: fmt.Sprintf("the line writes %s and commits it, so %s can't run in between.",
					phrase.Quoted(string(file.Name)), phrase.Quoted(r.Run)),
				Instead: "Commit in a call of its own.",
			}, nil
		}
		isGone := !disk.Exists(commit.Root.Join(string(file.Name))) && !f.Mode.IsHypothetical()
		changed = append(changed, changedFile{file.Name, file.Deleted || isGone})
	}

	job, isDue := check.jobFor(commit.Root, changed)
	if err != nil || !isDue {
		return nil, err
	}

	objection, err := runOnCall(f, r.CheckGate, job)
	if objection != nil {
		objection.What = "before this commit, " + objection.What
		objection.Generic = "Fix that and stage the fix, and then commit in a call of its own."
	}
	return objection, err
}
