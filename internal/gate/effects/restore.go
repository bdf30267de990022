package effects

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/points"
)

// restoreAccesses returns the writes of each harness restore in the line.
func (e *Effects) restoreAccesses() []access.Access {
	var accesses []access.Access
	for position, command := range e.Line().Commands {
		run, isHarness := AsHarnessRun(command)
		if !isHarness || run.Verb != "restore" || len(run.Operands) == 0 || run.IsOn("dry-run") {
			continue
		}
		for _, a := range e.restoredBy(run) {
			a.By, a.Position = command, position
			accesses = append(accesses, a)
		}
	}
	return accesses
}

func (e *Effects) restoredBy(run HarnessRun) []access.Access {
	named, excepted := run.Operands[1:], run.args.Values("except")
	isUnknown := func(word shell.Word) bool { return !word.Known() }
	if !run.Dir.Known() || slices.ContainsFunc(slices.Concat(run.Operands, excepted), isUnknown) {
		e.doubts = append(e.doubts, errors.New("the files of harness restore can't be told beforehand"))
		return nil
	}
	choice := recovery.ChoiceIn(string(run.Dir), shell.Strings(named), shell.Strings(excepted))
	root := project.Around(disk.Resolve(string(run.Dir)))
	finder := recovery.Finder{Store: e.setting.Points, Git: e.git(), Root: root, Now: e.setting.Time}
	// What the restore fails on too, it doesn't write.
	found, err := finder.Find(points.ID(run.Operands[0]))
	if err != nil {
		return nil
	}
	steps, _ := finder.PlanFiles(found, choice)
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
		return err == nil
	}
	return false
}

// exceptAdvice returns a sentence and a space, with the options that keep a restore from a set's files, or from the
// named one.
func (f File) exceptAdvice(set FileSet, name string) string {
	e := f.effects
	paths := []string{project.Site{Root: e.setting.Repository.Root}.Path(name)}
	for _, other := range e.knownFiles() {
		if other.By == f.By && len(set.Paths) > 0 && other.IsIn(set) {
			paths = append(paths, string(other.Path))
		}
	}
	if len(paths) > 1 {
		paths = paths[1:]
	}
	run, _ := AsHarnessRun(f.By)
	var words []string
	for _, path := range slices.Compact(paths) {
		words = append(words, "--except", disk.NameFrom(disk.Resolve(string(run.Dir)), path))
	}
	return "Add " + phrase.Quoted(string(shell.Quote(words))) + " to restore the rest. "
}
