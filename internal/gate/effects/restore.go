package effects

import (
	"errors"
	"slices"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/lib/disk"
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
	if !run.Dir.Known() || slices.ContainsFunc(run.Operands, func(word shell.Word) bool { return !word.Known() }) {
		e.doubts = append(e.doubts, errors.New("the files of harness restore can't be told beforehand"))
		return nil
	}
	var accesses []access.Access
	var paths []string
	for _, operand := range run.Operands[1:] {
		paths = append(paths, e.entryOf(operand.In(run.Dir)))
	}
	root := project.Around(disk.Resolve(string(run.Dir)))
	finder := recovery.Finder{Store: e.setting.Points, Git: e.git(), Root: root, Now: e.setting.Time}
	// What the restore fails on too, it doesn't write.
	found, err := finder.Find(points.ID(run.Operands[0]))
	if err != nil {
		return nil
	}
	steps, _ := finder.PlanFiles(found, paths)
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
	if !known || f.effects.setting.Points.Folder() == "" {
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
