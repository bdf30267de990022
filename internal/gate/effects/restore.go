package effects

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/points"
)

// restoreAccesses returns the writes of each harness restore in the line. An error says why some can't be told.
func (e *Effects) restoreAccesses() (accesses []access.Access, err error) {
	for position, command := range e.Line().Commands {
		run, isHarness := AsHarnessRun(command)
		if !isHarness || run.Verb != "restore" || len(run.Operands) == 0 || run.IsOn("dry-run") {
			continue
		}
		steps, planErr := e.planRestore(run)
		if planErr != nil && err == nil {
			err = fmt.Errorf("the files of harness restore can't be told beforehand: %w", planErr)
		}
		for _, a := range accessesOfSteps(steps) {
			a.By, a.Position = command, position
			accesses = append(accesses, a)
		}
	}
	return accesses, err
}

// planRestore returns neither steps nor an error for a restore that is going to find nothing to write.
func (e *Effects) planRestore(run HarnessRun) ([]recovery.FileStep, error) {
	named, excepted := run.Operands[1:], run.args.Values("except")
	isUnknown := func(word shell.Word) bool { return !word.Known() }
	if !run.Dir.Known() || slices.ContainsFunc(slices.Concat(run.Operands, excepted), isUnknown) {
		return nil, errors.New("only running the line would give its words")
	}
	root := project.Around(disk.Resolve(string(run.Dir)))
	finder := recovery.Finder{Store: e.setting.Points, Git: e.git(), Root: root, Now: e.setting.Time}
	found, err := finder.Find(points.ID(run.Operands[0]))
	if errors.Is(err, recovery.ErrNoPoint) || errors.Is(err, recovery.ErrNoLoss) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	choice := recovery.ChoiceIn(string(run.Dir), shell.Strings(named), shell.Strings(excepted))
	steps, err := finder.PlanFiles(found, choice)
	if _, isUnsaved := errors.AsType[recovery.NotSavedError](err); isUnsaved {
		return nil, nil
	}
	return steps, cmp.Or(err, found.Doubt)
}

func accessesOfSteps(steps []recovery.FileStep) []access.Access {
	var accesses []access.Access
	for _, step := range steps {
		if !step.IsDue() {
			continue
		}
		accesses = append(accesses, access.Access{Path: shell.Word(step.Target), Kind: access.Write})
		if step.Target != string(step.File.Path) {
			accesses = append(accesses, access.Access{Path: shell.Word(step.File.Path), Kind: access.Copy})
		}
	}
	return accesses
}

// IsRestore reports whether harness restore uses the file.
func (f File) IsRestore() bool {
	if f.By == nil {
		return false
	}
	run, isHarness := AsHarnessRun(f.By)
	return isHarness && run.Verb == "restore"
}

// ReachesPoints reports whether the use takes in the copies that recovery points hold of any project's files.
func (f File) ReachesPoints() bool {
	path, known := f.Resolved()
	// Most files are told apart by their names, which spares a look at the links above the store.
	if !known || (f.Tree == nil && !points.IsObjectName(filepath.Base(path))) || f.effects.setting.Points.Folder() == "" {
		return false
	}
	store := f.effects.folderAt(string(f.effects.setting.Points.Folder())).resolved
	if f.Tree == nil || disk.Holds(store, path) {
		return disk.Holds(store, path)
	}
	below, isAbove := disk.Within(path, store)
	if !isAbove {
		return false
	}
	// Git's list isn't asked for, since a store is in no work tree.
	tree := *f.Tree
	tree.SkipsIgnored = false
	for _, err := range tree.Files(nil, path, below) {
		if err != nil {
			f.effects.doubts = append(f.effects.doubts, err)
		}
		return err == nil
	}
	return false
}

// exceptAdvice returns a sentence and a space, with the options that keep a restore from a set's files, or from the
// named one.
func (f File) exceptAdvice(set FileSet, name string) string {
	e := f.effects
	var paths []string
	for _, other := range e.knownFiles() {
		if other.By == f.By && len(set.Paths) > 0 && other.IsIn(set) {
			paths = append(paths, string(other.Path))
		}
	}
	if len(paths) == 0 {
		paths = []string{project.Site{Root: e.setting.Repository.Root}.Path(name)}
	}
	run, _ := AsHarnessRun(f.By)
	var words []string
	for _, path := range slices.Compact(paths) {
		words = append(words, "--except", disk.NameFrom(disk.Resolve(string(run.Dir)), path))
	}
	return "Add " + phrase.Quoted(string(shell.Quote(words))) + " to restore the rest. "
}
