// Package git asks the git program about a repository. Only [Repo.CreateRef] and [Repo.StoreStash] write to one.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/process"
)

// queryTimeout limits a query that has no other limit.
const queryTimeout = 20 * time.Second

// Repo is the repository that git finds from a directory.
type Repo struct {
	Dir string
	// Env holds extra variables as NAME=value, such as GIT_DIR.
	Env []string
	// Patience, if set, replaces the time limit of a query.
	Patience time.Duration
	// Client may be nil. Its deadline, if it has one, replaces the time limit too.
	Client *Client
	// MadeByHarness says that the git folder is one of harness's own, whose configuration can be trusted.
	MadeByHarness bool

	unfiltered bool
	// standsFor is the folder that was asked for, where Dir is the client's stand-in.
	standsFor string
}

// ExitError is git's own failure, as opposed to a failure to run it.
type ExitError struct {
	Status int
	Stderr string
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("git exited with status %d: %s", e.Status, strings.Join(strings.Fields(e.Stderr), " "))
}

// Run returns the output of a git command that is given input. It starts no program that a clone can have named.
func (r Repo) Run(input []byte, args ...string) ([]byte, error) {
	var options []string
	var out []byte
	var err error
	if r.unfiltered || r.isForeign() {
		r, options, err = r.disarmed()
	}
	if err == nil {
		out, err = r.start(input, append(options, args...))
	}
	if err != nil {
		r.noteFailure(err)
	}
	return out, err
}

func (r Repo) startProcess(input []byte, args []string) ([]byte, error) {
	deadline := time.Now().Add(cmp.Or(r.Patience, queryTimeout))
	hasDeadline := r.Client != nil && !r.Client.Deadline.IsZero()
	if hasDeadline {
		deadline = r.Client.Deadline
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	// A file system monitor is a program named by the repository's configuration.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir = r.Dir
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	cmd.Env = slices.Concat(os.Environ(),
		[]string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1"}, r.Env)
	if hasDeadline {
		// What git has started, such as a filter, ends with it.
		process.OwnGroup(cmd)
	}
	out, err := cmd.Output()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return out, nil
	case ran && exit.Exited():
		return nil, &ExitError{exit.ExitCode(), strings.TrimSpace(stderr.String())}
	case ctx.Err() != nil:
		return nil, ErrTimeout
	}
	return nil, fmt.Errorf("running git: %w", err)
}

// Text returns the output of a git command without its final newline.
func (r Repo) Text(args ...string) (string, error) {
	out, err := r.Run(nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Commit returns the id of the commit that a revision names, or "".
func (r Repo) Commit(revision string) string {
	id, _ := r.Text("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return id
}

// Branch returns the current branch's short name, or "" on a detached HEAD. It starts git only where HEAD's file
// doesn't name the branch.
func (r Repo) Branch() string {
	if r.Client != nil && r.Client.AssumedBranch != nil {
		return r.Client.AssumedBranch(cmp.Or(r.standsFor, r.Dir))
	}
	return r.remembered("branch", func() string {
		if branch, isNamed := r.branchInFile(); isNamed {
			return branch
		}
		branch, _ := r.Text("symbolic-ref", "--quiet", "HEAD") // a detached HEAD has none
		return strings.TrimPrefix(branch, "refs/heads/")
	})
}

func (r Repo) branchInFile() (string, bool) {
	const longest = 4096
	if len(r.Env) > 0 {
		return "", false
	}
	// Most calls are made at the top of a main checkout.
	head, err := disk.Read(r.Dir+"/.git/HEAD", longest)
	if err != nil {
		top, inGit := TopLevel(disk.Resolve(r.Dir))
		if !inGit || !disk.Exists(r.Dir) {
			return "", false
		}
		head, _ = disk.Read(filepath.Join(OwnDir(top), "HEAD"), longest) // then git is asked
	}
	branch, isNamed := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	// A repository with a reftable keeps the name .invalid there.
	return branch, isNamed && branch != ".invalid"
}

// Config returns a configuration value, or "".
func (r Repo) Config(key string) string {
	// Git lists a key in lower case, but for the part between its first dot and its last.
	first, last := strings.IndexByte(key, '.')+1, strings.LastIndexByte(key, '.')+1
	key = strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
	var value string
	for entry := range strings.SplitSeq(r.lookUp("config", "--list", "-z"), "\x00") {
		if name, text, _ := strings.Cut(entry, "\n"); name == key {
			value = text
		}
	}
	return value
}

// Blob returns the file that a name such as HEAD:./README stands for, if it has
// at most limit bytes. Where there is none, the error is [fs.ErrNotExist].
func (r Repo) Blob(name string, limit int) ([]byte, error) {
	out, err := r.Run([]byte(name+"\n"), "cat-file", "--follow-symlinks",
		"--batch-check=%(objecttype) %(objectsize) %(objectname)")
	var size int
	var id string
	if _, scanErr := fmt.Sscanf(string(out), "blob %d %s", &size, &id); err != nil || scanErr != nil {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	if size > limit {
		return nil, fmt.Errorf("it is %w: the limit is %d MiB", disk.ErrTooLarge, limit>>20)
	}
	return r.Run(nil, "cat-file", "blob", id)
}

// Ignored returns those of the files that git would leave out of a commit.
func (r Repo) Ignored(files []string) []string {
	if len(files) == 0 {
		return nil
	}
	// It fails if there are none.
	out, _ := r.Run([]byte("./"+strings.Join(files, "\x00./")), "check-ignore", "-z", "--stdin")
	return strings.FieldsFunc(strings.ReplaceAll("\x00"+string(out), "\x00./", "\x00"), func(r rune) bool {
		return r == 0
	})
}

// Unrunnable returns those of the files that the index has without a run bit.
func (r Repo) Unrunnable(files []string) []string {
	if len(files) == 0 {
		return nil
	}
	// Outside git there are none.
	out, _ := r.Run(nil, append([]string{"--literal-pathspecs", "ls-files", "-z", "--stage", "--"}, files...)...)
	var found []string
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "100644") {
			found = append(found, name)
		}
	}
	return found
}

// TopLevel returns the root of the work tree that holds dir, without running git.
func TopLevel(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// CheckoutAt is [TopLevel], but a repository at the home or above it is none: every file would be in that.
func CheckoutAt(dir string) (string, bool) {
	top, inGit := TopLevel(dir)
	return top, inGit && !disk.HoldsHome(top)
}

// MainWorktree returns the main checkout of a linked work tree, and any other
// directory as it is.
func MainWorktree(root string) string {
	if info, err := os.Lstat(filepath.Join(root, ".git")); err != nil || info.IsDir() {
		return root
	}
	common := CommonDir(root)
	if filepath.Base(common) != ".git" {
		return root
	}
	return filepath.Dir(common)
}

// OwnDir returns the git folder of one work tree, given its top, without running git.
func OwnDir(top string) string {
	return followPointer(filepath.Join(top, ".git"), filepath.Join(top, ".git"))
}

// CommonDir is [OwnDir] for the folder that all work trees of the repository share.
func CommonDir(top string) string {
	own := OwnDir(top)
	if own == filepath.Join(top, ".git") {
		return own
	}
	return followPointer(filepath.Join(own, "commondir"), own)
}

// followPointer returns the folder that one of git's files names. Where there is no such file, it returns the fallback.
func followPointer(file, fallback string) string {
	content, err := disk.Read(file, 1<<20)
	if err != nil {
		return disk.Resolve(fallback)
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return disk.Resolve(target)
}

// IgnoresDir reports whether git ignores the directory itself, and tracks no file in it.
func (r Repo) IgnoresDir() bool {
	return r.lookUp("check-ignore", "--", ".") != "" && r.lookUp("ls-files") == ""
}
