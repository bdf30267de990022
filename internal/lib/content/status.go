package content

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/harness/harness/internal/lib/jsonedit"
)

// The modes that git stores.
const (
	plainFile  = "100644"
	executable = "100755"
	link       = "120000"
	submodule  = "160000"
)

// status is what one git status says.
type status struct {
	now Content
	// files lead from the commit to the work tree, and index to the index.
	files, index changeSet
	untracked    map[Path]bool
}

// Now returns the content of the work tree.
func (w *Worktree) Now() (Content, error) {
	if w.status != nil {
		return w.status.now, nil
	}
	var head Content
	var lookUp sync.WaitGroup
	lookUp.Go(func() { head, _ = w.At("HEAD") })
	out, err := w.repo.Run(nil, append([]string{
		"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none",
	}, w.scope()...)...)
	if lookUp.Wait(); err == nil && head.Commit == "" {
		head.Tree, err = w.repo.Text("hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return Content{}, err
	}
	s := &status{now: head, files: changeSet{}, index: changeSet{}, untracked: map[Path]bool{}}
	if err := w.hash(s, w.parse(s, string(out))); err != nil {
		return Content{}, err
	}
	s.now.Changes, w.status = s.files.sorted(), s
	return s.now, nil
}

// parse fills in what git's output tells, and returns the files that are left to
// hash, each with its mode where git knows that.
func (w *Worktree) parse(s *status, out string) map[Path]string {
	unhashed := map[Path]string{}
	for record := range strings.SplitSeq(out, "\x00") {
		switch kind, rest, _ := strings.Cut(record, " "); {
		case kind == "1":
			f := strings.SplitN(rest, " ", 8)
			letters, modeNow, change := f[0], f[4], Change{w.path(f[7]), entryOf(f[2], f[5]), entryOf(f[3], f[6])}
			if s.files[change.Path], s.index[change.Path] = change, change; letters[1] != '.' {
				unhashed[change.Path] = modeNow
			}
		case kind == "u":
			f := strings.SplitN(rest, " ", 10)
			ours := Change{Path: w.path(f[9]), From: entryOf(f[3], f[7])}
			s.files[ours.Path], unhashed[ours.Path] = ours, f[5]
		// A name with a final slash is another repository, such as a work tree kept inside this one.
		case kind == "?" && !strings.HasSuffix(rest, "/"):
			unhashed[w.path(rest)], s.untracked[w.path(rest)] = "", true
		}
	}
	return unhashed
}

// hash has git hash the regular files, since it applies the filters that a commit would.
func (w *Worktree) hash(s *status, unhashed map[Path]string) error {
	keepsRunBit := sync.OnceValue(func() bool {
		value, _ := w.repo.Config("core.fileMode")
		return value != "false"
	})
	var regular []Change
	var names strings.Builder
	for name, mode := range unhashed {
		change, path := Change{Path: name}, filepath.Join(w.Root, string(name))
		switch info, err := os.Lstat(path); {
		case err != nil || mode != "" && entryOf(mode, "") == "":
		case mode == submodule:
			change.To = submoduleEntry(path)
		case info.Mode()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(path)
			change.To = entryOf(link, blobID(target, len(s.now.Tree)))
		case info.Mode().IsRegular():
			if mode == "" && info.Mode()&0o100 != 0 && keepsRunBit() {
				mode = executable
			} else if mode == "" {
				mode = plainFile
			}
			change.To = entryOf(mode, "")
			regular = append(regular, change)
			names.WriteString(`"` + gitQuoting.Replace(w.prefix+string(name)) + "\"\n")
		}
		s.files.then(change)
	}
	if len(regular) == 0 {
		return nil
	}
	out, err := w.repo.Run([]byte(names.String()), "hash-object", "--stdin-paths")
	for i, id := range strings.Fields(string(out)) {
		regular[i].To += Entry(id)
	}
	s.files.then(regular...)
	return err
}

var gitQuoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// blobID returns git's id for text, in a repository whose ids have that length.
func blobID(text string, length int) string {
	object := fmt.Appendf(nil, "blob %d\x00%s", len(text), text)
	if length == 2*sha1.Size {
		return fmt.Sprintf("%x", sha1.Sum(object))
	}
	return fmt.Sprintf("%x", sha256.Sum256(object))
}

// submoduleEntry returns a submodule's commit, with a mark for any changes in it.
func submoduleEntry(path string) Entry {
	var inner Content
	if w, err := Open(path); err == nil {
		inner, _ = w.Now() // one that can't be read matches no commit
	}
	if len(inner.Changes) > 0 {
		inner.Commit += fmt.Sprintf("+%x", sha256.Sum256(jsonedit.Marshal(inner.Changes)))
	}
	return entryOf(submodule, inner.Commit)
}

// Committed returns what a commit would hold after some files were added, by
// their names from the top of the work tree, and with all every tracked file.
func (w *Worktree) Committed(added []string, all bool) (Content, error) {
	now, err := w.Now()
	if err != nil {
		return now, err
	}
	index := maps.Clone(w.status.index)
	for name, change := range w.status.files {
		if all && !w.status.untracked[name] {
			index[name] = change
		}
	}
	for _, name := range added {
		if change, ok := w.status.files[w.path(name)]; ok && strings.HasPrefix(name, w.prefix) {
			index[change.Path] = change
		}
	}
	now.Changes = index.sorted()
	return now, nil
}
