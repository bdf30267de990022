package workflow

import (
	"slices"

	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/turn"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// turnEndRule refuses to end a turn that changed files until the steps that it needs are done.
type turnEndRule struct{ *Step }

func (r turnEndRule) rule(keys *manifest.TurnGate) *engine.Rule {
	traits := engine.Traits{OpenWork: r.openWork}
	return engine.AtTurnEnd(keys, engine.TurnRule{JudgeTurn: r.judgeTurn, Rule: engine.Rule{Traits: traits}})
}

// owedMark names the file in a session's state which says that a turn has come to owe the step.
func (r turnEndRule) owedMark(root fspath.Path) string {
	return "owed-" + state.Key(string(r.Rule())+"\x00"+string(root))
}

func (r turnEndRule) judgeTurn(f *engine.Facts, work []turn.Work) (*engine.Objection, error) {
	for _, w := range work {
		if !slices.ContainsFunc(worktree.Paths(w.Changes), r.Counts) {
			continue
		}
		missing, err := r.findMissing(f, w.Tree.Root)
		if err != nil {
			return nil, err
		}

		// Only openWork reads the mark, so a failure to keep it decides nothing here.
		if len(missing.steps) > 0 {
			_ = f.Memory.Mark(r.owedMark(w.Tree.Root))
			what := "this turn changed files, so it needs " + missing.names() + " before it ends." + missing.list()
			return &engine.Objection{What: what}, nil
		}
		_ = f.Memory.Remove(r.owedMark(w.Tree.Root))
	}
	return nil, nil
}

func (r turnEndRule) openWork(f *engine.Facts, tree *worktree.Tree) (string, error) {
	if !f.Memory.Has(r.owedMark(tree.Root)) {
		return "", nil
	}
	missing, err := r.findMissing(f, tree.Root)
	return missing.list(), err
}

// findMissing returns the needs that are open in a work tree.
func (r turnEndRule) findMissing(f *engine.Facts, root fspath.Path) (*missingSteps, error) {
	missing := &missingSteps{tracker: trackerAt(f, root)}
	if isFor, err := missing.tracker.IsFor(r.Step, Target{}); !isFor || err != nil {
		return missing, err
	}

	for _, need := range r.Requires {
		if err := missing.check(need, workTreeOnly, false); err != nil {
			return missing, err
		}
	}
	return missing, nil
}
