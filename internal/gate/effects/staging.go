package effects

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/disk"
)

// Staged returns the files whose content the line would put into git's index, or straight into a commit. A deletion
// isn't among them.
func (e *Effects) Staged() ([]File, error) {
	runs, err := e.GitCalls()
	var staged []File
	for _, run := range runs {
		selection, stages := run.Selection()
		if !stages {
			continue
		}
		paths, selectionErr := e.pathsStagedBy(run, selection)
		err = cmp.Or(err, selectionErr)
		for _, path := range paths {
			staged = append(staged, File{access.Access{Path: shell.Word(path), By: run.Command}, e})
		}
	}
	return staged, cmp.Or(err, e.CheckReadable("git"))
}

func (e *Effects) pathsStagedBy(run *gitcmd.Call, selection gitcmd.Selection) ([]string, error) {
	if e.git().AssumesClean {
		return slices.DeleteFunc(selection.Named(), disk.IsFolder), nil
	}
	var paths, deleted []string
	_, top, _ := run.Checkout() // Changes has the error
	changes, err := selection.Changes()
	for _, change := range changes {
		if path := filepath.Join(top, change.Path); disk.Exists(path) {
			paths = append(paths, path)
		} else {
			deleted = append(deleted, path)
		}
	}
	// A name that isn't there is one that something in the line makes.
	for _, path := range selection.Named() {
		if !disk.Exists(path) && !slices.Contains(deleted, disk.Resolve(path)) {
			paths = append(paths, path)
		}
	}
	for _, file := range e.writesBefore(run.Command) {
		path, _ := file.Entry()
		if file.Fate() == Deleted {
			paths = slices.DeleteFunc(paths, func(other string) bool { return disk.Holds(path, other) })
		} else if selection.MayTake(path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// writesBefore returns the writes of known files that the line makes before a command, in order.
func (e *Effects) writesBefore(command *shell.Command) []File {
	position := slices.Index(e.Line().Commands, command)
	writes := slices.DeleteFunc(slices.Clone(e.knownFiles()), func(file File) bool {
		return !file.Writes() || file.Position >= position || !file.Path.Known() || file.MakesFolder()
	})
	slices.SortStableFunc(writes, func(a, b File) int { return cmp.Compare(a.Position, b.Position) })
	return writes
}

// writesTo returns the writes of one file that the line makes before a command, in order.
func (e *Effects) writesTo(path shell.Word, before *shell.Command) []File {
	if !path.Known() {
		return nil
	}
	resolved := e.locate(path).resolved
	return slices.DeleteFunc(e.writesBefore(before), func(write File) bool {
		written, _ := write.Resolved()
		return written != resolved
	})
}
