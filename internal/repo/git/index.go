package git

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// Git reads a file again whenever its times differ from those in the index, until it may write the index. harness never
// lets it write the repository's own, since an agent's command would fail on the lock. So it gives git a copy.

// startOnIndexCopy runs a command at the top of a work tree, and lets it refresh a copy of the index in a private
// folder. It reports false if there is no such copy, and the command has to be run on the index itself.
func (r Repo) startOnIndexCopy(folder string, args []string) (out []byte, isAnswer bool, err error) {
	copied, isThere := indexCopy(OwnDir(r.Dir).Join("index"), folder)
	if !isThere {
		return nil, false, nil
	}

	r.Env = append(slices.Clip(r.Env), "GIT_INDEX_FILE="+copied, "GIT_OPTIONAL_LOCKS=1")
	out, err = r.start(nil, append([]string{"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + os.DevNull}, args...))
	// A git that is killed leaves its lock, and one that fails may have met a damaged copy.
	if err != nil {
		_ = os.Remove(copied + ".lock") // most have none
	}
	if _, hasFailed := errors.AsType[*ExitError](err); hasFailed {
		_ = os.Remove(copied) // if it stays, the next run fails on it too
	}
	// Git takes an index that was removed meanwhile for an empty one.
	return out, disk.Exists(copied), err
}

// copyIndex keeps the index's time, by which git tells the files that it must read since they are as new.
func copyIndex(index fspath.Path, stamp disk.Stamp, copied string) error {
	const largest = 1 << 30
	content, err := disk.Read(index, largest)
	if err != nil {
		return err
	}
	if err := disk.CreatePrivate(fspath.Dir(copied)); err != nil {
		return err
	}

	part := fmt.Sprint(copied, "-", os.Getpid())
	defer os.Remove(part)
	if err := os.WriteFile(part, content, 0o600); err != nil {
		return err
	}
	return errors.Join(os.Chtimes(part, time.Time{}, time.Unix(0, stamp.Modified)), disk.Rename(part, copied))
}

// removeOldCopies removes those of an index as it was before, as far as it can.
func removeOldCopies(prefix, current string) {
	folder, start := filepath.Split(prefix)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), start) && !strings.HasPrefix(folder+entry.Name(), current) {
			_ = os.Remove(folder + entry.Name())
		}
	}
}

// Hidden returns the tracked files whose changes git status doesn't show, since they are marked assume-unchanged or
// skip-worktree. The second mark is left out in a sparse checkout, where it is git's own.
func (r Repo) Hidden() ([]string, error) {
	config, err := r.Config()
	if err != nil {
		return nil, err
	}
	isSparse := IsOn(config.Value("core.sparseCheckout"))

	out, err := r.Text("ls-files", "-z", "-v")
	var hidden []string
	for record := range strings.SplitSeq(out, "\x00") {
		tag, name, _ := strings.Cut(record, " ")
		if tag == "h" || (!isSparse && (tag == "S" || tag == "s")) {
			hidden = append(hidden, name)
		}
	}
	return hidden, err
}

// Tracked returns the tracked files at some paths, or below them.
func (r Repo) Tracked(paths []string) ([]string, error) {
	out, err := r.Text(append([]string{"--literal-pathspecs", "ls-files", "-z", "--"}, paths...)...)
	return Names(out), err
}

// Holding returns those of some texts that a line of a tracked file holds, at some paths or below them.
func (r Repo) Holding(paths, texts []string) ([]string, error) {
	isNoLine := func(text string) bool { return text == "" || strings.ContainsAny(text, "\r\n\x00") }
	texts = slices.DeleteFunc(slices.Clone(texts), isNoLine)
	slices.Sort(texts)
	texts = slices.Compact(texts)
	if len(texts) == 0 {
		return nil, nil
	}

	args := strings.Fields("--literal-pathspecs grep --no-color --no-line-number --no-column --text -h -o -F -f - --")
	out, err := r.lookUp(oneEachLine(texts), append(args, paths...)...)

	// Where one text holds another, git prints only the longer.
	return slices.DeleteFunc(texts, func(text string) bool { return !strings.Contains(out, text) }), err
}

// indexCopy returns the copy in a folder of an index as that is now, and makes it if need be.
func indexCopy(index fspath.Path, folder string) (path string, isThere bool) {
	stamp, err := disk.StampOf(index)
	if err != nil {
		return "", false
	}

	prefix := fspath.Join(folder, fmt.Sprintf("index-%x-", crc32.ChecksumIEEE([]byte(index))))
	path = fmt.Sprintf("%s%x", prefix, stamp.Sum())
	if disk.Exists(path) {
		return path, true
	}
	removeOldCopies(prefix, path)
	return path, copyIndex(index, stamp, path) == nil
}
