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

	"github.com/harness/harness/internal/lib/git"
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
	changes, err := w.repo.StatusWithSubmodules(w.pathspecs()...)
	lookUp.Wait()
	if err == nil && head.Commit == "" {
		head.Tree, err = w.repo.Text("hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return Content{}, err
	}
	s := &status{now: head, files: changeSet{}, index: changeSet{}, untracked: map[Path]bool{}}
	if err := w.hash(s, w.fill(s, changes)); err != nil {
		return Content{}, err
	}
	s.now.Changes = s.files.sorted()
	w.status = s
	return s.now, nil
}

// fill takes in what git status tells. It returns the files that are left to hash, each with its mode where git knows
// that.
func (w *Worktree) fill(s *status, changes []git.Change) map[Path]string {
	unhashed := map[Path]string{}
	for _, reported := range changes {
		change := Change{
			Path: w.path(reported.Path),
			From: entryOf(reported.InHead.Mode, reported.InHead.ID),
			To:   entryOf(reported.InIndex.Mode, reported.InIndex.ID),
		}
		switch {
		case reported.Untracked() && strings.HasSuffix(reported.Path, "/"):
			// It is another repository, such as a work tree kept inside this one.
			continue
		case reported.Untracked():
			s.untracked[change.Path] = true
		case reported.Conflicted():
			s.files[change.Path] = change
		default:
			s.files[change.Path] = change
			s.index[change.Path] = change
		}
		if reported.Worktree != ' ' {
			unhashed[change.Path] = reported.WorktreeMode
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
		case err != nil || (mode != "" && entryOf(mode, "") == ""):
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
