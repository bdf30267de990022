package gitcmd

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

func (j *judge) reset(c *Call) *Loss {
	switch args := c.Parsed; {
	case args.Has("hard"):
		return &Loss{Kind: ResetsHard, Reach: j.resetTo(c, c.verb()), options: []string{"hard"}}
	case args.Has("merge") && !j.isMerging(c):
		// During a merge it is the older spelling of --abort.
		return &Loss{Kind: DiscardsStaged, Reach: j.resetTo(c, c.verb()), options: []string{"merge"}}
	case args.Has("keep") && c.verb() != "":
		return j.moveBranch(c, "", c.verb(), "keep")
	}
	return nil
}

// resetTo returns the reach of taking the branch and its files to a revision, by default HEAD.
func (j *judge) resetTo(c *Call, revision shell.Word) *Reach {
	// Today's refs say nothing of a past call.
	if revision == "" || isHead(revision) || j.line.IsPast {
		return j.wholeTree(c, "")
	}

	// Git takes a name such as HEAD~1 from where the line has gone by then.
	isRelative := strings.Contains(string(revision), "HEAD") || strings.Contains(string(revision), "@")
	if !revision.Known() || !disk.Exists(c.WorkDir()) || (isRelative && j.ranEarlier(switchesBranch)) {
		return nil
	}

	branches, err := j.line.checkedOut(c.Command)
	for _, branch := range branches {
		if branch == "" {
			j.kept(c, "HEAD", revision)
		} else {
			j.kept(c, heads+branch, revision)
		}
	}
	if !j.answered(err) {
		return nil
	}
	return j.withDropped(c, j.wholeTree(c, revision))
}

// forcedSwitch returns the reach of a switch that discards changes, and that may also reset the branch that it names.
func (j *judge) forcedSwitch(c *Call) *Reach {
	if name, resets := c.Parsed.Value("B", "force-create"); resets {
		j.kept(c, heads+name, cmp.Or(c.verb(), "HEAD"))
	}
	return j.withDropped(c, j.wholeTree(c, c.verb()))
}

func (j *judge) isMerging(c *Call) bool {
	repo, isKnown := c.Repo()
	if !isKnown {
		return false
	}

	isUnfinished, err := repo.Unfinished()
	return j.answered(err) && (isUnfinished || j.anyChange(c, nil, git.Change.Conflicted))
}

func (j *judge) checkout(c *Call) *Loss {
	switch args := c.Parsed; {
	case len(c.paths) > 0 || args.Has("patch", "pathspec-from-file"):
		loss := j.overwrite(c, c.source, true)
		if args.Dashes >= 0 {
			return withVerb("--", loss)
		}
		return loss
	case args.Has("force"):
		return &Loss{Kind: CheckoutByForce, Reach: j.forcedSwitch(c), options: []string{"force"}}
	case args.Has("B"):
		name, _ := args.Value("B")
		return j.moveBranch(c, name, c.verb(), "B")
	}
	return nil
}

func (j *judge) switchBranch(c *Call) *Loss {
	if options := c.present("force", "discard-changes"); len(options) > 0 {
		return &Loss{Kind: SwitchesByForce, Reach: j.forcedSwitch(c), options: options}
	}
	if name, ok := c.Parsed.Value("force-create"); ok {
		return j.moveBranch(c, name, c.verb(), "force-create")
	}
	return nil
}

func (j *judge) restore(c *Call) *Loss {
	switch {
	case c.KeepsWorktree():
		return nil
	case c.Parsed.Has("staged"):
		return j.overwrite(c, cmp.Or(c.source, "HEAD"), true)
	}
	return j.overwrite(c, c.source, false)
}

// overwrite judges writing a call's paths from a revision, or from the index if source is empty. With index, the
// revision's content replaces what is staged too.
func (j *judge) overwrite(c *Call, source shell.Word, index bool) *Loss {
	replacesStaged := index && source != ""
	isFromOtherRevision := source != "" && !isHead(source)
	atRisk := func(change git.Change) bool {
		return change.Unstaged() || (replacesStaged && change.Staged()) || (isFromOtherRevision && change.Untracked())
	}

	changes, checked := j.changes(c, c.paths)
	if tracked, untracked := savedBy(j.earlier, c.Command, c.WorkDir(), c.paths); tracked {
		changes = slices.DeleteFunc(changes, func(change git.Change) bool { return untracked || !change.Untracked() })
	}

	// Taking a file from HEAD also drops how a conflict in it has been settled so far.
	isDropped := func(change git.Change) bool { return atRisk(change) || change.Conflicted() }
	loss := &Loss{Reach: j.discard(c, c.paths, isDropped), targets: c.paths}

	// With nothing at risk, it is useful to bring back a deleted file or to settle a conflict.
	isUseful := func(change git.Change) bool {
		return change.Worktree == 'D' || change.Index == 'D' || change.Conflicted()
	}
	switch {
	case c.Parsed.Has("ours", "theirs", "merge", "conflict"):
		// Taking one side of a conflict is routine, and harms only files that aren't in conflict.
		if !checked && !j.mayBeInConflict(c) {
			changes, _ = j.changes(c, nil)
		}
		if !slices.ContainsFunc(changes, atRisk) {
			return nil
		}
		loss.Kind = OverwritesUnconflicted
	case slices.ContainsFunc(changes, atRisk):
		loss.Kind = OverwritesFiles
	case !checked || len(c.paths) == 0:
		loss.Kind = MayOverwriteFiles
	case isFromOtherRevision || slices.ContainsFunc(changes, isUseful):
		return nil
	case loss.Reach == nil || j.line.IsPast:
		loss.Kind = MayOverwriteFiles
	default:
		loss.Kind = OnlyDiscards
	}
	return loss
}

func (j *judge) mayBeInConflict(c *Call) bool {
	return j.anyChange(c, nil, git.Change.Conflicted) || j.ranEarlier(mayConflict)
}

// ranEarlier reports whether an earlier call has one of some traits.
func (j *judge) ranEarlier(wanted traits) bool {
	return slices.ContainsFunc(j.earlier, func(call *Call) bool { return call.is(wanted) })
}

// changes returns the uncommitted changes under paths, unless they can't be known.
func (j *judge) changes(c *Call, paths []shell.Word) ([]git.Change, bool) {
	repo, isKnown := c.Repo()
	if !isKnown || c.Parsed.Has("pathspec-from-file") || !shell.AllKnown(paths) {
		return nil, false
	}

	changes, err := repo.Changes(shell.Strings(paths)...)
	return changes, j.answered(err)
}

func (j *judge) anyChange(c *Call, paths []shell.Word, matches func(git.Change) bool) bool {
	changes, _ := j.changes(c, paths)
	return slices.ContainsFunc(changes, matches)
}

// forcedFiles judges rm -f and mv -f, which skip git's own check for changes.
func (j *judge) forcedFiles(c *Call) *Loss {
	paths := c.Parsed.Operands
	if !c.Parsed.Has("force") || c.Parsed.Has("cached") {
		return nil
	}
	moves := c.row.files == Moves && len(paths) > 1
	if moves {
		paths = c.moveTargets()
	}

	changes, checked := j.changes(c, paths)
	takesUntracked := moves || stagesNew(j.earlier)
	atRisk := func(change git.Change) bool {
		return change.Staged() || change.Unstaged() || (takesUntracked && change.Untracked())
	}
	if checked && !slices.ContainsFunc(changes, atRisk) {
		return nil
	}
	return &Loss{Kind: ForcesFiles, Reach: j.discard(c, paths, atRisk), options: []string{"force"}, targets: paths}
}

func (j *judge) clean(c *Call) *Loss {
	options := c.present("force", "interactive", "d", "x", "X")
	return &Loss{Kind: Cleans, Reach: j.cleaned(c), options: options, targets: c.Parsed.Operands}
}

func (c *Call) moveTargets() []shell.Word {
	last := len(c.Parsed.Operands) - 1
	target := c.Parsed.Operands[last]
	if info, err := os.Stat(string(target.In(c.WorkDir()))); err != nil || !info.IsDir() {
		return []shell.Word{target}
	}
	targets := make([]shell.Word, last)
	for i, source := range c.Parsed.Operands[:last] {
		targets[i] = target + "/" + shell.Word(filepath.Base(string(source)))
	}
	return targets
}

func (j *judge) worktree(c *Call) *Loss {
	operands := c.Parsed.Operands
	if name, ok := c.Parsed.Value("B"); ok && c.verb() == "add" {
		return j.moveBranch(c, name, operand(operands, 2), "B")
	}
	if c.verb() != "remove" || !c.Parsed.Has("force") || j.worktreeIsClean(c, operand(operands, 1)) {
		return nil
	}
	reach := j.removedWorktree(c, operand(operands, 1))
	return &Loss{Kind: RemovesWorktree, Reach: reach, options: []string{"force"}, targets: operands[1:]}
}

func (j *judge) worktreeIsClean(c *Call, name shell.Word) bool {
	if _, isKnown := c.Repo(); !isKnown || !name.Known() {
		return false
	}

	changes, err := j.line.client.At(fspath.Resolve(c.worktreeNamed(name))).Changes()
	return j.answered(err) && len(changes) == 0
}

// worktreeNamed finds a work tree by its path or, as git allows, the end of its path.
func (c *Call) worktreeNamed(name shell.Word) shell.Word {
	if _, top, _ := c.Checkout(); top != "" {
		for _, path := range git.WorktreesOf(top) {
			if strings.HasSuffix(string(path), "/"+string(name)) {
				return shell.Word(path)
			}
		}
	}
	return name.In(c.WorkDir())
}

func operand(operands []shell.Word, index int) shell.Word {
	if index < len(operands) {
		return operands[index]
	}
	return ""
}
