package gitcmd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
)

func (j *Judge) reset(c *Call) *Loss {
	switch args := c.Parsed; {
	case args.Has("hard"):
		return &Loss{
			What: "discards uncommitted changes, and can drop commits",
			Instead: "Run `git stash push -- PATH` to set changes aside, " +
				"`git reset --soft` to undo a commit and keep its changes, or `git revert`.",
			options: []string{"hard"},
		}
	case args.Has("merge"):
		// During a merge it is the older spelling of --abort.
		if repo, known := c.Repo(); known && (repo.Unfinished() || c.anyChange(nil, git.Change.Conflicted)) {
			return nil
		}
		return &Loss{What: "discards staged changes", Instead: stashFirst, options: []string{"merge"}}
	case args.Has("keep") && c.verb() != "":
		return j.moveBranch(c, "", c.verb(), "keep")
	}
	return nil
}

func (j *Judge) checkout(c *Call) *Loss {
	source, paths := c.CheckoutPaths(j.Line.Dir)
	switch args := c.Parsed; {
	case len(paths) > 0 || args.Has("patch", "pathspec-from-file"):
		loss := j.overwrite(c, source, paths, true)
		if loss != nil && args.Dashes >= 0 {
			loss.verb = "--"
		}
		return loss
	case args.Has("force"):
		return &Loss{
			What:    "discards uncommitted changes",
			Instead: "Switch without --force. " + stashFirst,
			options: []string{"force"},
		}
	case args.Has("B"):
		name, _ := args.Value("B")
		return j.moveBranch(c, name, c.verb(), "B")
	}
	return nil
}

// CheckoutPaths tells a checkout's revision from its paths, as git does. Where
// the call's directory can't be known, the one in which the line starts stands in.
func (c *Call) CheckoutPaths(start shell.Word) (source shell.Word, paths []shell.Word) {
	operands := c.Parsed.Operands
	switch {
	case len(operands) == 0 || c.Parsed.Has("b", "B", "orphan", "detach", "track"):
		return "", nil
	case c.Parsed.Dashes == 0:
		return "", operands
	case c.Parsed.Dashes > 0:
		return operands[0], operands[c.Parsed.Dashes:]
	}
	first := operands[0]
	repo, known := c.Repo()
	if c.WorkDir().Known() {
		start = c.WorkDir()
	}
	mayBePath := isOnDisk(first, start) || isSpelledAsPath(first) || (!known && hasFileExtension(first))
	if mayBePath && (!known || !first.Known() || repo.Commit(string(first)) == "") {
		return "", operands
	}
	return first, operands[1:]
}

// isOnDisk reports whether a word names something in a folder or, if it is only partly known, starts with a folder
// there.
func isOnDisk(word, dir shell.Word) bool {
	named := word
	for !named.Known() {
		named = shell.Word(filepath.Dir(string(named)))
	}
	_, err := os.Lstat(string(named.In(dir)))
	return err == nil && (named == word || named != ".")
}

// isSpelledAsPath reports whether a word has a form that no branch's name has.
func isSpelledAsPath(word shell.Word) bool {
	text := string(word)
	return word.ListsFiles() || strings.ContainsAny(text, "*?[") ||
		strings.HasPrefix(text, ":") || strings.HasPrefix(text, ".") || strings.HasSuffix(text, "/")
}

// hasFileExtension tells a.go from a version such as v1.2.
func hasFileExtension(word shell.Word) bool {
	extension := filepath.Ext(string(word))
	return extension != "" && !strings.ContainsAny(extension, "0123456789")
}

func (j *Judge) switchBranch(c *Call) *Loss {
	if options := c.present("force", "discard-changes"); len(options) > 0 {
		return &Loss{
			What:    "discards uncommitted changes",
			Instead: "Switch without that option. " + stashFirst,
			options: options,
		}
	}
	if name, ok := c.Parsed.Value("force-create"); ok {
		return j.moveBranch(c, name, c.verb(), "force-create")
	}
	return nil
}

func (j *Judge) restore(c *Call) *Loss {
	if c.Parsed.Has("staged") && !c.Parsed.Has("worktree") {
		return nil
	}
	source, _ := c.Parsed.Value("source")
	if source == "" && c.Parsed.Has("staged") {
		source = "HEAD"
	}
	return j.overwrite(c, source, c.Parsed.Operands, c.Parsed.Has("staged"))
}

// overwrite judges writing paths from a revision, or from the index if source
// is empty. With index, the revision's content replaces what is staged too.
func (j *Judge) overwrite(c *Call, source shell.Word, paths []shell.Word, index bool) *Loss {
	loss := &Loss{
		What:    "overwrites uncommitted changes in those files",
		Instead: "Run `git stash push -- PATH` to set them aside where they can be recovered, or edit the files.",
		targets: paths,
	}
	replacesStaged := index && source != ""
	isFromOtherRevision := source != "" && source != "HEAD" && source != "@"
	atRisk := func(change git.Change) bool {
		return change.Unstaged() || (replacesStaged && change.Staged()) || (isFromOtherRevision && change.Untracked())
	}
	changes, checked := c.changes(paths)
	if tracked, untracked := j.setAside(c, paths); tracked {
		changes = slices.DeleteFunc(changes, func(change git.Change) bool { return untracked || !change.Untracked() })
	}
	if checked {
		// Taking a file from HEAD also drops how a conflict in it has been settled so far.
		isDropped := func(change git.Change) bool { return atRisk(change) || change.Conflicted() }
		loss.Discard = j.discard(c, paths, changes, isDropped)
	}
	// Taking one side of a conflict is routine, and harms only files that aren't in conflict.
	if c.Parsed.Has("ours", "theirs", "merge", "conflict") {
		if !checked && !c.anyChange(nil, git.Change.Conflicted) && !slices.ContainsFunc(j.earlier, (*Call).mayConflict) {
			changes, _ = c.changes(nil)
		}
		if !slices.ContainsFunc(changes, atRisk) {
			return nil
		}
		loss.What = "also overwrites uncommitted changes in files that have no conflict"
		loss.Instead = "Name only the files that `git diff --name-only --diff-filter=U` lists."
		return loss
	}
	if slices.ContainsFunc(changes, atRisk) {
		return loss
	}
	loss.What = "would overwrite any uncommitted changes in those files"
	if !checked || len(paths) == 0 {
		return loss
	}
	// With nothing at risk, it is useful to bring back a deleted file, to settle a
	// conflict or to take a file from another revision. What is left only discards.
	useful := func(change git.Change) bool {
		return change.Worktree == 'D' || change.Index == 'D' || change.Conflicted()
	}
	if isFromOtherRevision || slices.ContainsFunc(changes, useful) {
		return nil
	}
	loss.What = "can only discard changes, and git shows none for it to discard at the moment"
	loss.Instead = "Go on without it. " + stashFirst
	return loss
}

func (c *Call) mayConflict() bool {
	return listed(" merge rebase pull cherry-pick revert stash am ", c.Subcommand)
}

// setAside reports whether c runs only after the line has stashed or committed
// the tracked changes under paths, and the untracked files too.
func (j *Judge) setAside(c *Call, paths []shell.Word) (tracked, untracked bool) {
	covers := func(named []shell.Word) bool {
		return !slices.ContainsFunc(paths, func(path shell.Word) bool {
			return !slices.ContainsFunc(named, func(folder shell.Word) bool {
				return disk.Holds(filepath.Clean(string(folder.In(c.WorkDir()))), filepath.Clean(string(path.In(c.WorkDir()))))
			})
		})
	}
	var added *Call
	for _, call := range j.earlier {
		args := call.Parsed
		switch {
		case call.Effect() == Inspects:
		case call.Subcommand == "stash" && call.verb() != "" && call.verb() != "push" && args.Dashes != 0:
			tracked = false
			untracked = false
		case !c.Follows(call.Command) || call.WorkDir() != c.WorkDir() || args.Has("patch", "staged", "keep-index"):
		case call.Subcommand == "stash":
			named := slices.DeleteFunc(slices.Clone(args.Operands), func(word shell.Word) bool { return word == "push" })
			tracked = len(named) == 0 || covers(named)
			untracked = args.Has("include-untracked", "all")
		case call.Subcommand == "add" && (covers(args.Operands) || (len(args.Operands) == 0 && args.Has("all", "update"))):
			added = call
		case call.Subcommand == "commit" && len(args.Operands) == 0:
			tracked = added != nil || args.Has("all")
			untracked = added != nil && !added.Parsed.Has("update")
		}
	}
	return tracked, untracked
}

// changes returns the uncommitted changes under paths, unless they can't be known.
func (c *Call) changes(paths []shell.Word) ([]git.Change, bool) {
	repo, known := c.Repo()
	if !known || c.Parsed.Has("pathspec-from-file") ||
		slices.ContainsFunc(paths, func(path shell.Word) bool { return !path.Known() }) {
		return nil, false
	}
	changes, err := repo.Status(shell.Strings(paths)...)
	return changes, err == nil
}

func (c *Call) anyChange(paths []shell.Word, matches func(git.Change) bool) bool {
	changes, _ := c.changes(paths)
	return slices.ContainsFunc(changes, matches)
}

// forcedFiles judges rm -f and mv -f, which skip git's own check for changes.
func (j *Judge) forcedFiles(c *Call) *Loss {
	paths := c.Parsed.Operands
	if !c.Parsed.Has("force") || c.Parsed.Has("cached") {
		return nil
	}
	moves := c.Subcommand == "mv" && len(paths) > 1
	if moves {
		paths = c.moveTargets()
	}
	changes, checked := c.changes(paths)
	atRisk := func(change git.Change) bool {
		return change.Staged() || change.Unstaged() || (moves && change.Untracked())
	}
	if checked && !slices.ContainsFunc(changes, atRisk) {
		return nil
	}
	loss := &Loss{
		What:    "destroys uncommitted changes in those files",
		Instead: "Run it without --force, after committing or stashing the changes.",
		options: []string{"force"},
		targets: paths,
	}
	if checked {
		loss.Discard = j.discard(c, paths, changes, atRisk)
	}
	return loss
}

func (j *Judge) clean(c *Call) *Loss {
	paths := c.Parsed.Operands
	loss := &Loss{
		What: "deletes untracked files, which git can't bring back",
		Instead: "List them with `git clean -n` and remove the ones you made by name, " +
			"or set them aside with `git stash push -u -- PATH`.",
		options: c.present("force", "interactive", "d", "x", "X"),
		targets: paths,
	}
	// Git status doesn't list the ignored files that these two take.
	if len(paths) == 0 || c.Parsed.Has("x", "X") {
		return loss
	}
	if changes, checked := c.changes(paths); checked {
		loss.Discard = j.discard(c, paths, changes, git.Change.Untracked)
	}
	return loss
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

func (j *Judge) worktree(c *Call) *Loss {
	operands := c.Parsed.Operands
	if name, ok := c.Parsed.Value("B"); ok && c.verb() == "add" {
		return j.moveBranch(c, name, operand(operands, 2), "B")
	}
	if c.verb() != "remove" || !c.Parsed.Has("force") || c.worktreeIsClean(operand(operands, 1)) {
		return nil
	}
	return &Loss{
		What:    "deletes a work tree along with its uncommitted changes",
		Instead: "Commit or stash them there, then remove it without --force.",
		options: []string{"force"},
		targets: operands[1:],
	}
}

func (c *Call) worktreeIsClean(name shell.Word) bool {
	if _, known := c.Repo(); !known || !name.Known() {
		return false
	}
	changes, err := c.client.At(string(c.worktreeNamed(name))).Status()
	return err == nil && len(changes) == 0
}

// worktreeNamed finds a work tree by its path or, as git allows, the end of its path.
func (c *Call) worktreeNamed(name shell.Word) shell.Word {
	if repo, known := c.Repo(); known {
		for _, path := range repo.Worktrees() {
			if strings.HasSuffix(path, "/"+string(name)) {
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
