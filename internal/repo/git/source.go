package git

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// Source says what state work trees are in for the call that is judged. History always comes from the repository as it
// is now.
type Source interface {
	// Locate returns the directory in which git is asked about a directory.
	Locate(dir fspath.Path) fspath.Path
	// Branch returns the current branch's short name, or "" on a detached HEAD.
	Branch(Repo) (string, error)
	// Config returns the repository's settings, the person's own included.
	Config(Repo) (Config, error)
	// Status lists all that differs from HEAD in the whole work tree, and what git ignores there.
	Status(Repo) (Listing, error)
	// Unfinished reports whether a merge, rebase, cherry-pick or revert awaits its end.
	Unfinished(Repo) (bool, error)
}

// Real is the work trees as they are now.
type Real struct {
	// IndexCopies, if set, is a private folder in which git status may refresh a copy of each index.
	IndexCopies string
}

// Locate returns the directory itself.
func (Real) Locate(dir fspath.Path) fspath.Path { return dir }

// Branch starts git only where HEAD's file doesn't name the branch.
func (Real) Branch(r Repo) (string, error) {
	if branch, isNamed := r.branchInFile(); isNamed {
		return branch, nil
	}

	branch, err := r.lookUp(nil, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(branch, "refs/heads/"), err
}

func (r Repo) branchInFile() (string, bool) {
	const longest = 4096
	if len(r.Env) > 0 {
		return "", false
	}

	// Most calls are made at the top of a main checkout.
	head, err := disk.Read(r.Dir.Join(".git", "HEAD"), longest)
	if err != nil {
		top, inGit := r.top()
		if !inGit {
			return "", false
		}
		head, _ = disk.Read(OwnDir(top).Join("HEAD"), longest) // then git is asked
	}

	branch, isNamed := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	// A repository with a reftable keeps the name .invalid there.
	return branch, isNamed && branch != ".invalid"
}

// Status is the only place that runs git status. It asks the same question from any directory of a work tree, so a
// client runs it once. It blanks the filters, which may be slow and may write into the repository.
func (s Real) Status(r Repo) (Listing, error) {
	top, inGit := r.top()
	if inGit = inGit && len(r.Env) == 0; inGit {
		r.Dir = top
	}

	r, options, err := r.disarmed()
	if err != nil {
		return "", err
	}
	status := slices.Concat(options, []string{
		"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none",
		"--ignored=matching",
	})

	if inGit && s.IndexCopies != "" {
		if out, isAnswer, err := r.startOnIndexCopy(s.IndexCopies, status); isAnswer {
			return Listing(out), err
		}
	}
	out, err := r.start(nil, status)
	return Listing(out), err
}

// Unfinished looks into the git directory.
func (Real) Unfinished(r Repo) (bool, error) {
	gitDir, err := r.lookUp(nil, "rev-parse", "--absolute-git-dir")
	if gitDir == "" {
		return false, err
	}
	has := func(name string) bool { return disk.Exists(fspath.Join(gitDir, name)) }

	// REBASE_HEAD can outlast its rebase, so the directories tell.
	marks := []string{"MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD"}
	if isMarked := slices.ContainsFunc(marks, has); isMarked || !has("reftable") {
		return isMarked, nil
	}

	// The last two are refs, which a repository that uses reftable doesn't keep as files.
	found, err := r.Find(marks[3:])
	return len(found) > 0, err
}

// Assumed is for a call that is only imagined, as in a manifest's test. Nothing is changed, staged or half merged.
type Assumed struct {
	Real
	// CheckedOut, if set, is the branch of every work tree.
	CheckedOut string
	// IsUnconfigured leaves git's configuration out, so that the answer is the same on every machine.
	IsUnconfigured bool
}

// Config returns the real settings, or none.
func (a Assumed) Config(r Repo) (Config, error) {
	if a.IsUnconfigured {
		return nil, nil
	}
	return a.Real.Config(r)
}

// Branch returns the assumed branch, or else the real one.
func (a Assumed) Branch(r Repo) (string, error) {
	if a.CheckedOut != "" {
		return a.CheckedOut, nil
	}
	return a.Real.Branch(r)
}

// Status lists nothing. A directory outside git has no work tree to assume that of.
func (Assumed) Status(r Repo) (Listing, error) {
	if _, inGit := TopLevel(r.Dir); !inGit {
		return "", ErrNoRepository
	}
	return "", nil
}

// Unfinished reports false.
func (Assumed) Unfinished(Repo) (bool, error) { return false, nil }

// Past is for a call that was made earlier. Its work trees are taken for clean, since nothing recorded them.
type Past struct {
	Assumed
	// Root is where git is asked about a directory that is gone.
	Root fspath.Path
	// BranchAt returns the branch that was checked out in a directory.
	BranchAt func(dir fspath.Path) string
}

// Locate returns Root for a directory that is gone.
func (p *Past) Locate(dir fspath.Path) fspath.Path {
	if !disk.Exists(dir) {
		return p.Root
	}
	return dir
}

// Branch returns the branch of the time.
func (p *Past) Branch(r Repo) (string, error) { return p.BranchAt(r.askedFor), nil }

func (r Repo) source() Source {
	if r.client == nil {
		return Real{}
	}
	return r.client.source
}

// Branch is [Source.Branch].
func (r Repo) Branch() (string, error) { return r.source().Branch(r) }

// Config is [Source.Config].
func (r Repo) Config() (Config, error) { return r.source().Config(r) }

// Status is [Source.Status]. A file that has a filter may look changed in it, which [Repo.Changes] corrects.
func (r Repo) Status() (Listing, error) { return r.source().Status(r) }

// Unfinished is [Source.Unfinished].
func (r Repo) Unfinished() (bool, error) { return r.source().Unfinished(r) }
