// Package git asks the git program about a repository. Nothing here writes to one.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/disk"
)

// queryTimeout keeps a slow repository well inside a gate entry's 60 seconds.
const queryTimeout = 20 * time.Second

// Repo is the repository that git finds from a directory.
type Repo struct {
	Dir string
	// Env holds extra variables as NAME=value, such as GIT_DIR.
	Env []string
}

// ExitError is git's own failure, as opposed to a failure to run it.
type ExitError struct {
	Status int
	Stderr string
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("git exited with status %d: %s", e.Status, e.Stderr)
}

// Run returns the output of a git command that is given input.
func (r Repo) Run(input []byte, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	// A file system monitor is a program named by the repository's configuration.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = r.Dir, bytes.NewReader(input), &stderr, time.Second
	cmd.Env = slices.Concat(os.Environ(), []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1"}, r.Env)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return nil, &ExitError{exit.ExitCode(), strings.TrimSpace(stderr.String())}
	}
	if err != nil {
		return nil, fmt.Errorf("running git: %w", err)
	}
	return out, nil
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

// Branch returns the current branch's short name, or "" on a detached HEAD.
func (r Repo) Branch() string {
	name, _ := r.Text("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(name, "refs/heads/")
}

// Config returns a configuration value.
func (r Repo) Config(key string) (string, bool) {
	value, err := r.Text("config", "--get", "--", key)
	return value, err == nil
}

// FileAt returns a file of a commit, by its path from Dir. It reports false
// where the commit has no such file.
func (r Repo) FileAt(commit, path string) ([]byte, bool, error) {
	listed, err := r.Text("ls-tree", "--name-only", commit, "--", path)
	if err != nil || listed == "" {
		return nil, false, err
	}
	content, err := r.Run(nil, "cat-file", "blob", commit+":./"+path)
	return content, err == nil, err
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

// CommonDir returns the folder that all work trees of a repository share, given
// the top of one of them, without running git.
func CommonDir(top string) string {
	dir := filepath.Join(top, ".git")
	for _, file := range []string{"", "commondir"} {
		content, err := disk.Read(filepath.Join(dir, file), 1<<20)
		if err != nil {
			break
		}
		target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
		if file == "" {
			dir = top
		}
		if dir = filepath.Join(dir, target); filepath.IsAbs(target) {
			dir = target
		}
	}
	return disk.Resolve(dir)
}
