package worktree

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/repo/git"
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
	// files are sorted by path.
	files []file
}

// file is a path that git status lists.
type file struct {
	// Change leads from the commit to the work tree. It may come to nothing, as when a staged edit was taken back.
	Change
	// mode is that of the file in the work tree, where it is known.
	mode      string
	untracked bool
	// unknown says that git has no id for what the work tree holds.
	unknown bool
}

// Now returns the content of the work tree.
func (w *Tree) Now() (Content, error) {
	if w.status == nil && w.statusErr == nil {
		w.status, w.statusErr = w.readStatus()
	}
	if w.statusErr != nil {
		return Content{}, w.statusErr
	}
	return w.status.now, nil
}

func (w *Tree) readStatus() (*status, error) {
	root, err := disk.Open(string(w.Root), os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	look := newLook(w, root)

	var head Content
	var headErr error
	var meanwhile sync.WaitGroup
	meanwhile.Go(func() { head, headErr = w.At("HEAD") })
	meanwhile.Go(look.recall)
	changes, err := w.repo.Status()
	meanwhile.Wait()
	if err = cmp.Or(err, headErr); err == nil && head.Commit == "" {
		head.Tree, err = w.emptyTree()
	}
	if err != nil {
		return nil, err
	}

	s := w.statusOf(changes)
	if err := look.identify(s.files, len(head.Tree)); err != nil {
		return nil, err
	}

	s.now = head
	s.now.Changes = slices.Grow([]Change(nil), len(s.files))
	for _, f := range s.files {
		if !f.isNone() {
			s.now.Changes = append(s.now.Changes, f.Change)
		}
	}
	return s, nil
}

func (w *Tree) emptyTree() (string, error) {
	return w.repo.Text("hash-object", "-t", "tree", "--stdin")
}

// statusOf takes in what git status tells.
func (w *Tree) statusOf(changes git.Listing) *status {
	s := &status{files: make([]file, 0, changes.Len())}
	for reported := range changes.All() {
		if reported.Ignored() || !strings.HasPrefix(reported.Path, w.prefix) {
			continue
		}
		// Another repository, such as a work tree kept inside this one, is no part of the content.
		if reported.Untracked() && strings.HasSuffix(reported.Path, "/") {
			continue
		}
		change := Change{
			Path: w.path(reported.Path),
			From: entryOf(reported.InHead.Mode, reported.InHead.ID),
			To:   entryOf(reported.InIndex.Mode, reported.InIndex.ID),
		}
		s.files = append(s.files, file{change, reported.WorktreeMode, reported.Untracked(), reported.Worktree != ' '})
	}

	// Git lists the tracked files first, so the list is often sorted already.
	if inOrder := func(a, b file) int { return cmp.Compare(a.Path, b.Path) }; !slices.IsSortedFunc(s.files, inOrder) {
		slices.SortStableFunc(s.files, inOrder)
	}

	// A file that was removed from the index alone is listed as deleted, and then as untracked.
	for i := 1; i < len(s.files); i++ {
		if earlier := &s.files[i-1]; earlier.Path == s.files[i].Path {
			s.files[i].From = earlier.From
			*earlier = s.files[i]
		}
	}
	s.files = slices.CompactFunc(s.files, func(a, b file) bool { return a.Path == b.Path })
	return s
}

// submoduleEntry returns a submodule's commit, with a mark for any changes in it.
func (w *Tree) submoduleEntry(name Path) (Entry, error) {
	tree, err := w.repository.open(w.Root.Join(string(name)))
	if err != nil {
		return "", err
	}
	inner, err := tree.Now()
	if len(inner.Changes) > 0 {
		inner.Commit += fmt.Sprintf("+%x", sha256.Sum256(jsonedit.Marshal(inner.Changes)))
	}
	return entryOf(submodule, inner.Commit), err
}

// Version is what a commit that is yet to be made takes of one file.
type Version struct {
	Name Path
	// Staged is the version in the index. Without one, the commit takes the file as the work tree has it.
	Staged git.Object
	// Deleted says that the commit has no such file.
	Deleted bool
}

// Committed returns what HEAD would hold after it has taken some versions, of which the last for a file counts.
func (w *Tree) Committed(versions []Version) (Content, error) {
	now, err := w.Now()
	if err != nil {
		return now, err
	}
	taken := map[Path]Version{}
	for _, version := range versions {
		taken[version.Name] = version
	}

	now.Changes = nil
	for _, f := range w.status.files {
		version, isTaken := taken[f.Path]
		if version.Deleted || version.Staged.Exists() {
			f.To = entryOf(version.Staged.Mode, version.Staged.ID)
		}
		if isTaken && !f.isNone() {
			now.Changes = append(now.Changes, f.Change)
		}
	}
	return now, nil
}
