package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(*manifest.SelfProtectGate) engine.Rule { return selfProtectRule{} })
}

// selfProtectRule refuses changes to the files that keep the gates in force, and has the user asked before an apply.
type selfProtectRule struct{}

func (selfProtectRule) guardsPolicy() {}

const changesOwnFile = "%s would change %s, which keeps this project's gates in force."

// personalVerbs are those of harness that only a person may run.
var personalVerbs = []shell.Word{"undo", "uninstall", "approve", "pause", "gate", "lay-gate"}

func (r selfProtectRule) Judge(f *engine.Facts) (*engine.Objection, error) {
	files, err := f.Effects.Files()
	editsManifest := false
	for _, file := range files {
		if !file.Writes() {
			continue
		}
		if name, ok := r.ownFileReachedBy(f, file); ok {
			return &engine.Objection{
				What: fmt.Sprintf(changesOwnFile, file.Actor(), phrase.Quoted(name)),
				Instead: file.NarrowingAdvice(name) + "To change a hook or a gate, edit " + manifest.FileName +
					" and run `harness apply`; for anything else in that file, ask the user.",
				About: file.By,
			}, nil
		}
		editsManifest = editsManifest || r.mayBeManifest(f, string(file.Path))
	}
	if objection := r.judgeGit(f); objection != nil {
		return objection, nil
	}
	return r.judgeHarness(f, editsManifest), cmp.Or(err, f.Effects.CheckReadable("harness"))
}

// judgeGit objects to a git command that would stash or remove one of the files, or take it from another commit.
func (r selfProtectRule) judgeGit(f *engine.Facts) *engine.Objection {
	runs, _ := f.Effects.GitCalls() // Judge has the error
	for _, run := range runs {
		for _, path := range run.Sweeps() {
			name, inProject := disk.Within(f.Repository.RootFor(path), path)
			if inProject && slices.Contains(r.projectFiles(f), name) {
				return &engine.Objection{
					What: fmt.Sprintf(changesOwnFile, phrase.Quoted(run.String()), phrase.Quoted(name)),
					Instead: "Name only the paths that you mean, as in `git stash push -- PATH`. " +
						"If harness's files aren't committed yet, commit them first.",
					About: run.Command,
				}
			}
		}
	}
	return nil
}

func (r selfProtectRule) judgeHarness(f *engine.Facts, editsManifest bool) *engine.Objection {
	var question *engine.Objection
	runs, _ := f.Effects.HarnessRuns() // Judge has the error
	for _, run := range runs {
		switch {
		case !run.Verb.Known() || slices.Contains(personalVerbs, run.Verb):
			return &engine.Objection{
				What:    phrase.Quoted(run.Command.String()) + " is for a person to run.",
				Instead: "Tell the user what you need, and why.",
				About:   run.Command,
			}
		case run.Verb == "init":
			editsManifest = true
		case changesPolicy(run) && editsManifest:
			return &engine.Objection{
				What:    "the line edits " + manifest.FileName + " and applies it, so the user can't be shown the change.",
				Instead: "Edit it first, and apply it in a call of its own.",
			}
		case changesPolicy(run):
			question = r.questionAbout(run)
		}
	}
	return question
}

func changesPolicy(run effects.HarnessRun) bool {
	if run.Verb == "config" {
		return len(run.Operands) > 0 && run.Operands[0] != "get"
	}
	return (run.Verb == "apply" || run.Verb == "adopt") && !run.IsOn("dry-run") && !run.IsOn("check")
}

func (r selfProtectRule) questionAbout(run effects.HarnessRun) *engine.Objection {
	what := phrase.Quoted(run.Command.String()) + " changes the hooks and gates that agents run under."
	if run.IsOn("update") {
		what += " With --update it also takes the latest of each base, whatever that holds."
	}
	if run.IsOn("force") {
		what += " With --force it also overwrites hand edits of harness's entries, which `harness diff` shows."
	}
	return &engine.Objection{What: what, Instead: r.pendingChanges(run), AtMost: event.Ask, About: run.Command}
}

// pendingChanges says what a run would change. This is the one time that the gate reads a manifest, and only to show
// it.
func (selfProtectRule) pendingChanges(run effects.HarnessRun) string {
	if !run.Dir.Known() {
		return "Its manifest can't be found from here."
	}
	if run.Verb == "adopt" {
		return "It takes hand-written hooks and hand edits, which `harness diff` shows, into the manifest."
	}
	scope := project.Shared
	for _, personal := range []project.Scope{project.Local, project.User} {
		if run.IsOn(string(personal)) {
			scope = personal
		}
	}
	site := scope.At(project.Around(disk.Resolve(string(run.Dir))))
	m, err := site.Load(project.Offline)
	if words := shell.Strings(run.Operands); err == nil && run.Verb == "config" && len(words) == 3 {
		var edit project.Edit
		edit, err = site.Edit(nil, project.Offline, func(m *manifest.Manifest) ([]byte, error) {
			return m.Set(words[1], words[2])
		})
		m = edit.Manifest
	}
	if err != nil {
		return "The manifest can't be read: " + phrase.Quoted(err.Error()) + "."
	}
	changes := policy.Pending(site, m)
	if len(changes) == 0 {
		return "The manifest holds no change of policy."
	}
	const mostShown = 20
	text := "The changes:"
	for _, change := range changes[:min(len(changes), mostShown)] {
		text += "\n" + phrase.Printable(change.String(), 400)
	}
	if len(changes) > mostShown {
		text += fmt.Sprintf("\nand %d more, which `harness diff` shows", len(changes)-mostShown)
	}
	return text + "\n"
}

// mayBeManifest reports whether a file has the name of a manifest, or of a base of the one in force.
func (selfProtectRule) mayBeManifest(f *engine.Facts, path string) bool {
	names := []string{project.Site{}.Manifest(), project.Site{Scope: project.Local}.Manifest()}
	for _, base := range f.Policy.Bases {
		names = append(names, filepath.Base(string(base.Path)))
	}
	return slices.Contains(names, filepath.Base(path))
}

// projectFiles returns the names of the project's files that keep its gates in force.
func (selfProtectRule) projectFiles(f *engine.Facts) []string {
	shared, local := project.Site{}, project.Site{Scope: project.Local}
	names := []string{shared.Snapshot(), shared.Launcher(), shared.Attributes(), local.Snapshot(), local.Launcher()}
	var inStartDirs []string
	for _, h := range hosts.All() {
		layout := h.Layout()
		names = append(names, layout.Files()...)
		if layout.RootOnly {
			inStartDirs = append(inStartDirs, layout.Files()...)
		}
	}
	for _, dir := range f.Policy.StartDirs {
		for _, name := range inStartDirs {
			names = append(names, string(dir)+"/"+name)
		}
	}
	return names
}

// personalPaths returns the files and folders outside the project that keep its gates in force.
func (selfProtectRule) personalPaths(f *engine.Facts) []string {
	paths := []string{state.GateBinary(), state.HarnessBinary(), state.Dir()}
	if user := project.User.At(f.Repository.Root); filepath.IsAbs(user.Root) {
		paths = append(paths, user.Path(user.Folder()))
	}
	for _, h := range hosts.All() {
		paths = append(paths, h.Layout().User)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// ownFileReachedBy returns the name of a file of harness's, or of a host's hook file, that a write reaches.
func (r selfProtectRule) ownFileReachedBy(f *engine.Facts, file effects.File) (string, bool) {
	var inProject effects.FileSet
	paths := r.personalPaths(f)
	for _, name := range r.projectFiles(f) {
		inProject.Paths = append(inProject.Paths, manifest.Glob("/"+name))
		paths = append(paths, filepath.Join(f.Repository.Root, name))
	}
	// A whole tree holds a file if it is above it, which needs no walk.
	wholeTree := file.Tree != nil && file.Tree.Whole()
	if wholeTree {
		file.Tree = nil
	}
	if name, ok := file.Reaches(inProject); ok {
		return name, true
	}
	written, known := file.Resolved()
	if !known {
		return "", false
	}
	for _, path := range paths {
		own := disk.Resolve(path)
		_, writesWithin := disk.Within(own, written)
		_, writesAbove := disk.Within(written, own)
		if writesWithin || (writesAbove && wholeTree && disk.Exists(path)) {
			return f.Repository.Shown(path), true
		}
	}
	return "", false
}
