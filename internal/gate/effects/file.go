package effects

import (
	"cmp"
	"slices"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/patch"
	"github.com/harness/harness/internal/lib/phrase"
)

// File is one use of a path by a call. With a Tree, it also stands for files below that path.
type File struct {
	access.Access

	effects *Effects
}

// Files returns the files that the call reads and writes, inside the project or not. With an error, the list ends where
// a shell line could not be read further, or lacks those of a restore.
func (e *Effects) Files() ([]File, error) {
	files, err := inScope(e, e.knownFiles(), File.branches)
	return files, cmp.Or(e.lineErr, e.gitErr, e.filesErr, err)
}

func (e *Effects) knownFiles() []File {
	if e.files != nil {
		return e.files
	}

	var own []access.Access
	own, e.filesErr = e.harnessWrites()
	line := access.Of(e.Git())
	e.files, e.opaque = []File{}, line.Opaque
	for _, a := range slices.Concat(line.Accesses, own, e.toolAccesses(), e.accessesByToolName()) {
		e.files = append(e.files, File{a, e})
	}
	return e.files
}

// toolAccesses returns what one of the host's own file tools does.
func (e *Effects) toolAccesses() []access.Access {
	var accesses []access.Access
	for _, path := range e.call.Paths {
		a := access.Access{Path: e.absolute(path), Kind: program.Show}
		if e.call.Action == event.Search {
			a.Search = &access.Search{Pattern: e.call.Pattern, PrintsNoText: e.call.Partial}
		}

		switch {
		case e.call.Deletes:
			a.Kind = program.Write | program.Delete
			a.Tree = &access.Tree{}
		case e.call.Action == event.Write:
			a.Kind = program.Write
			_, a.Replaces = e.call.Input.Text("content")
		case e.call.Action == event.Search && !e.call.Partial:
			a.Tree = &access.Tree{}
			a.Tree.Filter(e.call.Filter)
			// A glob that names a file brings it in, even if git ignores it.
			a.Tree.SkipsIgnored = len(a.Tree.Include) == 0
		}
		accesses = append(accesses, a)
	}

	// The paths of a patch come first, in its order.
	for i, file := range patch.Files(e.call.Patch) {
		path := accesses[i].Path
		accesses[i] = access.OfPatch(file)
		accesses[i].Path = path
	}
	return accesses
}

// absolute returns a tool's path from the root of the file system, uncleaned.
func (e *Effects) absolute(path string) shell.Word {
	return shell.Word(fspath.ExpandHome(path)).In(shell.Word(e.setting.Dir))
}

// Reads reports whether the file's content is taken, in any way.
func (f File) Reads() bool { return f.Kind&(program.Show|program.Copy) != 0 }

// Shows reports whether the file's text is printed.
func (f File) Shows() bool { return f.Kind&program.Show != 0 }

// Writes reports whether the file is created, changed or deleted.
func (f File) Writes() bool { return f.Kind&program.Write != 0 }

// MakesFolder reports whether the use only makes a folder, which does nothing to one that is there.
func (f File) MakesFolder() bool { return f.isBy(program.OnlyDirs) && f.Kind == program.Write }

// SetsAttributes reports whether the use changes only the permissions, the owner or the time of a file that is there.
func (f File) SetsAttributes() bool { return f.isBy(program.SetsAttributes) && f.Kind == program.Write }

// OnlyAppends reports whether the use adds to a file, and leaves all that it holds.
func (f File) OnlyAppends() bool { return f.KeepsRest && f.Removed == "" && f.Kind == program.Write }

// isBy reports whether a program with one of some traits uses the file.
func (f File) isBy(traits program.Traits) bool { return f.By != nil && f.By.Row().Is(traits) }

// IsPutBack reports whether git only puts the file back as it is committed or staged, or takes one side of a conflict.
func (f File) IsPutBack() bool {
	run := f.effects.Git().Call(f.By)
	if run == nil || run.FileUse() != gitcmd.Overwrites {
		return false
	}

	source, _ := run.Paths()
	return source == "" || source == "HEAD"
}

// Fate is what becomes of a file.
type Fate string

// The fates. A file that is moved is deleted at its old path.
const (
	Kept    Fate = "kept"
	Created Fate = "created"
	Changed Fate = "changed"
	Deleted Fate = "deleted"
)

// Fate returns what becomes of the file, measured from how it is before the call. One whose path can't be known is
// taken to be there.
func (f File) Fate() Fate {
	switch {
	case !f.Writes():
		return Kept
	case f.Kind&program.Delete != 0:
		return Deleted
	case f.Path.Known() && !f.effects.locate(f.Path).Exists && !f.editsInPlace():
		return Created
	}
	return Changed
}

// editsInPlace reports whether the use can only change a file, and never makes one.
func (f File) editsInPlace() bool {
	if f.By != nil {
		return f.InPlace
	}
	old, _ := f.effects.call.Input.Text("old_string")
	return old != ""
}

// Resolved returns the absolute path with every link followed, or none if a part of it can't be known.
func (f File) Resolved() fspath.Path { return f.location().Resolved }

// Entry is [File.Resolved] for the directory entry that a deletion or a move takes. A last link isn't followed, unless
// a slash comes after it.
func (f File) Entry() fspath.Path { return f.location().Entry }

func (f File) location() location {
	if !f.Path.Known() {
		return location{}
	}
	return f.effects.locate(f.Path)
}

// IsMatch reports whether a wildcard stood for the file, so that the call doesn't name it.
func (f File) IsMatch() bool { return f.effects.Line().Matched[f.Path] }

// Names returns what the file is called from the project's root: as it is written, and where its links lead. A file
// outside the project's work trees has no name. An unknown start is taken for the root.
func (f File) Names() []string { return f.effects.locate(f.Path).names }

// ByReadTool reports whether the host's read tool shows the file or, on a host without one, a program that stands for
// it.
func (f File) ByReadTool() bool {
	if f.effects.call.Action == event.Read {
		return true
	}
	isShown := f.Kind == program.Show && f.Tree == nil
	return f.effects.setting.ReadsByShell && isShown && f.isBy(program.Pages|program.PagesPart)
}

// ShownWhole reports whether the read tool, or what stands for it, brings all of the file before the agent.
func (f File) ShownWhole() bool {
	if !f.ByReadTool() || f.effects.call.Partial {
		return false
	}
	if f.By == nil {
		return true
	}

	isPiped := slices.ContainsFunc(f.effects.Line().Commands, func(c *shell.Command) bool { return c.PipedFrom == f.By })
	return !f.isBy(program.PagesPart) && !isPiped && f.By.Replaces == ""
}

// Actor names what uses the file, to start a sentence.
func (f File) Actor() string {
	switch {
	case f.By != nil:
		return phrase.Quoted(f.By.Name())
	case f.effects.call.Action == event.Run:
		return "a redirect"
	case f.effects.call.Tool == "":
		return "this prompt"
	}
	return f.effects.call.HostTool
}
