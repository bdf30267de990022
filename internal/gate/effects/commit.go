package effects

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
)

// Commit is a run of git commit in one of the project's work trees.
type Commit struct {
	*gitcmd.Call
	// Root is the project's root in that work tree.
	Root string

	effects *Effects
}

// Commits returns the commits that the line would make in the project. One whose folder can't be told counts as made
// where the call is.
func (e *Effects) Commits() ([]Commit, error) {
	runs, err := e.GitCalls()
	var commits []Commit
	for _, run := range runs {
		if run.Subcommand != "commit" || run.DryRun() || e.Line().CannotRun(run.Command) {
			continue
		}
		if root, inProject := e.rootOf(run); inProject {
			commits = append(commits, Commit{run, root, e})
		}
	}
	return commits, cmp.Or(err, e.CheckReadable("git"))
}

// rootOf returns the project's root in the work tree in which git runs, unless that is another repository's.
func (e *Effects) rootOf(run *gitcmd.Call) (string, bool) {
	repository := e.setting.Repository
	if !run.WorkDir().Known() {
		return repository.RootAt(e.setting.Dir), true
	}
	dir := disk.Resolve(string(run.WorkDir()))
	root := repository.RootFor(dir)
	top, inGit := git.TopLevel(root)
	if !inGit {
		top = root
	}
	return root, disk.Holds(top, dir) && !repository.IsElsewhere(dir)
}

// CommittedFile is a file of the project that a commit would change.
type CommittedFile struct {
	Name worktree.Path
	// Before is the id of its version in HEAD, and Staged that of the version to commit if the index has it. Either may be
	// empty. Without Staged, the commit takes the file from the work tree, or deletes it.
	Before, Staged string
	Deleted        bool
	// WrittenInLine says that the line first writes the file, so that its content can't be read yet.
	WrittenInLine bool
	// IsAsInHead says that nothing but the line changes it. Before is then empty.
	IsAsInHead bool
}

// Files returns what the commit would change, sorted by name: what is staged, and what the line stages before it.
func (c Commit) Files() ([]CommittedFile, error) {
	e := c.effects
	if files, isKnown := e.committed[c.Command]; isKnown {
		return files, nil
	}
	repo, top, err := c.Checkout()
	if top == "" {
		return nil, err
	}
	plan := commitPlan{Commit: c, top: top, files: map[string]CommittedFile{}}
	if own, _ := c.Selection(); len(own.Pathspecs) == 0 || c.Parsed.Has("i", "include") {
		err = plan.takeIndex(repo)
	} else {
		err = plan.take(c.Call)
	}
	if err != nil {
		return nil, err
	}
	var files []CommittedFile
	for _, path := range slices.Sorted(maps.Keys(plan.files)) {
		if name, inProject := disk.Within(c.Root, path); inProject {
			file := plan.files[path]
			file.Name = worktree.Path(name)
			files = append(files, file)
		}
	}
	if e.committed == nil {
		e.committed = map[*shell.Command][]CommittedFile{}
	}
	e.committed[c.Command] = files
	return files, nil
}

// commitPlan collects the files of a commit, by their absolute paths.
type commitPlan struct {
	Commit
	top   string
	files map[string]CommittedFile
}

// takeIndex adds what is staged now, and plays the line's runs of git up to the commit.
func (p commitPlan) takeIndex(repo git.Repo) error {
	changes, err := repo.Status()
	if err != nil {
		return err
	}
	for _, change := range changes {
		if change.Index != ' ' && !change.Untracked() && !change.IsRepository() {
			file := CommittedFile{Before: change.InHead.IDIfAny(), Staged: change.InIndex.IDIfAny()}
			file.Deleted = change.Index == 'D'
			p.files[filepath.Join(p.top, change.Path)] = file
		}
	}
	return p.playLine()
}

func (p commitPlan) playLine() error {
	for _, run := range gitcmd.Calls(p.effects.git(), p.effects.Line()) {
		if _, top, _ := run.Checkout(); top != p.top {
			continue
		}
		p.leaveOut(run)
		if err := p.take(run); err != nil || run.Command == p.Command {
			return err
		}
		// What an earlier commit has taken is no part of this one.
		if run.Subcommand == "commit" && !run.DryRun() && !p.Parsed.Has("amend") {
			clear(p.files)
		}
	}
	return nil
}

// leaveOut drops the files that a run takes out of the index again.
func (p commitPlan) leaveOut(run *gitcmd.Call) {
	for _, unstaged := range run.Unstages(p.top) {
		maps.DeleteFunc(p.files, func(path string, _ CommittedFile) bool { return disk.Holds(unstaged, path) })
	}
}

// take adds what a run stages.
func (p commitPlan) take(run *gitcmd.Call) error {
	for _, file := range p.effects.knownFiles() {
		path, isKnown := file.Entry()
		if isKnown && file.By == run.Command && file.Writes() && (run.Subcommand == "rm" || run.Subcommand == "mv") {
			p.takeWritten(path, file)
		}
	}
	selection, stages := run.Selection()
	if !stages {
		return nil
	}
	if err := p.takeSelected(selection); err != nil {
		return err
	}
	for _, file := range p.effects.writesBefore(run.Command) {
		if path, _ := file.Entry(); selection.MayTake(path) {
			p.takeWritten(path, file)
		}
	}
	return nil
}

// takeWritten adds a file that the line writes.
func (p commitPlan) takeWritten(path string, write File) {
	file, hasChanged := p.files[path]
	file.Staged = ""
	file.Deleted = write.Fate() == Deleted
	file.WrittenInLine = !file.Deleted
	file.IsAsInHead = file.IsAsInHead || !hasChanged
	p.files[path] = file
}

func (p commitPlan) takeSelected(selection gitcmd.Selection) error {
	if p.effects.git().AssumesClean {
		for _, path := range selection.Named() {
			if !disk.IsFolder(path) {
				p.files[disk.Resolve(path)] = CommittedFile{WrittenInLine: true, IsAsInHead: true}
			}
		}
		return nil
	}
	changes, err := selection.Changes()
	for _, change := range changes {
		if path := filepath.Join(p.top, change.Path); !change.IsRepository() {
			p.files[path] = CommittedFile{Before: change.InHead.IDIfAny(), Deleted: !disk.Exists(path)}
		}
	}
	return err
}
