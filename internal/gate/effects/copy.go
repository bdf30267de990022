package effects

import (
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// CopiedBefore reports whether the line has first copied the file or the folder, goes on only if that succeeds, and
// keeps the copy.
func (f File) CopiedBefore() bool { return f.By != nil && f.effects.CopiedBefore(f.By, f.Entry()) }

// CopiedBefore is [File.CopiedBefore] for what a command of the line does to a path.
func (e *Effects) CopiedBefore(command *shell.Command, path fspath.Path) bool {
	return slices.ContainsFunc(e.copies(), func(source File) bool {
		isWhole := source.Tree == nil || source.Tree.Whole()
		return isWhole && source.Resolved().Holds(path) && command.Follows(source.By) && e.keepsCopy(source)
	})
}

// copies returns the sources of the line's copies.
func (e *Effects) copies() []File {
	if e.copied == nil {
		e.copied = slices.DeleteFunc(slices.Clone(e.knownFiles()), func(file File) bool { return file.CopiesTo == "" })
	}
	return e.copied
}

// keepsCopy reports whether a copy is really made, and outlasts the line or is copied on before it goes.
func (e *Effects) keepsCopy(source File) bool {
	copied := e.locate(source.CopiesTo).Resolved
	if copied == "" || e.gitMayDiscard(copied) {
		return false
	}

	for _, write := range e.knownFiles() {
		reachesCopy := write.Resolved().Holds(copied) || copied.Holds(write.Resolved())
		if !write.Writes() || write.Position < source.Position || !reachesCopy {
			continue
		}

		switch {
		case write.By == source.By:
			// As with cp -n, it leaves a file that is there.
			if !write.Replaces && disk.Exists(copied) {
				return false
			}
		case write.MovesTo != "" || e.Git().Call(write.By) != nil || (write.Fate() != Deleted && !write.Replaces):
		case write.By == nil || !e.isCopiedOn(copied, source, write):
			return false
		}
	}
	return true
}

// isCopiedOn reports whether a copy is itself copied, between its making and a write that takes it.
func (e *Effects) isCopiedOn(copied fspath.Path, made, taken File) bool {
	return slices.ContainsFunc(e.copies(), func(next File) bool {
		return next.Position > made.Position && next.Resolved().Holds(copied) && taken.By.Follows(next.By)
	})
}

// gitMayDiscard reports whether a run of git in the line may take a file that is written into a work tree.
func (e *Effects) gitMayDiscard(path fspath.Path) bool {
	if e.setting.Repository.CheckoutAt(path.Dir()).Top == "" {
		return false
	}
	return slices.ContainsFunc(e.Git().Calls, func(run *gitcmd.Call) bool {
		loss, _ := e.Loss(run.Command) // the git gate has the error
		// A file that is there may be a tracked one.
		return loss != nil && (disk.Exists(path) || run.MayTakeUntracked(loss))
	})
}
