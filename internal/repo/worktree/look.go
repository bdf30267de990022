package worktree

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
)

// One look reads no more than this. The files that are left, and those that can't be read, are known by their stamps
// until they change.
const (
	mostFilesRead = 10_000
	mostBytesRead = 128 << 20
)

// stampPrefix starts an id that is made from a stamp. Git takes it for no object's.
const stampPrefix = "stamp-"

func stampID(stamp disk.Stamp) string { return stampPrefix + strconv.FormatUint(stamp.Sum(), 16) }

// look gives an id to each file for which git has none. It reads only those that have changed since the last look.
type look struct {
	tree    *Tree
	root    *os.File
	started time.Time
	// recalled are the ids from the last look that still hold, sorted by path. outdated says that there were others.
	recalled []knownID
	outdated bool
}

// unreadFile is a regular file that has no id yet.
type unreadFile struct {
	*file
	stamp disk.Stamp
	id    string
}

func newLook(tree *Tree, root *os.File) *look {
	return &look{tree: tree, root: root, started: time.Now()}
}

// identify completes the changes of some files, in a repository whose ids have that length.
func (l *look) identify(files []file, idLength int) error {
	config, err := l.tree.repo.Config()
	if err != nil {
		return err
	}
	keepsRunBit := config.Value("core.fileMode") != "false"
	enter := func(f *file, mode fs.FileMode, id string) {
		if f.mode == "" && mode&0o100 != 0 && keepsRunBit {
			f.mode = executable
		}
		f.To = Entry(cmp.Or(f.mode, plainFile) + " " + id)
	}

	// What is still listed moves to the front of the recalled ids.
	known := l.recalled[:0]
	var unread []unreadFile
	rest := l.recalled
	for i := range files {
		f := &files[i]
		if !f.unknown {
			continue
		}
		f.To = ""
		for len(rest) > 0 && rest[0].path < f.Path {
			rest = rest[1:]
		}
		if isDeleted := f.mode != "" && entryOf(f.mode, "") == ""; isDeleted {
			continue
		}
		if len(rest) > 0 && rest[0].path == f.Path {
			enter(f, rest[0].mode, rest[0].id)
			known = append(known, rest[0])
			rest = rest[1:]
			continue
		}
		stamp, isRegular, err := l.identifyIrregular(f, idLength)
		if err != nil {
			return err
		}
		if isRegular {
			unread = append(unread, unreadFile{file: f, stamp: stamp})
		}
	}

	if err := l.read(unread); err != nil {
		return err
	}

	hasChanged := l.outdated || len(known) < len(l.recalled) || len(unread) > 0
	for _, f := range unread {
		enter(f.file, f.stamp.Mode, f.id)
		if f.To.IsStamp() || f.stamp.IsSettled(l.started) {
			known = append(known, knownID{path: f.Path, sum: f.stamp.Sum(), id: f.id})
		}
	}
	if hasChanged {
		l.keep(known)
	}
	return nil
}

// identifyIrregular completes the change of anything but a regular file, for which it returns the stamp.
func (l *look) identifyIrregular(f *file, idLength int) (stamp disk.Stamp, isRegular bool, err error) {
	stamp, err = disk.StampIn(l.root, string(f.Path))
	switch {
	case disk.IsAbsent(err):
		err = nil
	case err != nil:
		// Its folder can be listed, but not entered, so all that is known is that it is there.
		f.To = entryOf(plainFile, stampID(disk.Stamp{}))
		err = nil
	case f.mode == submodule:
		f.To, err = l.tree.submoduleEntry(f.Path)
	case stamp.Mode&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(string(l.tree.Root.Join(string(f.Path))))
		f.To = entryOf(link, git.BlobID([]byte(target), idLength))
	default:
		isRegular = stamp.Mode.IsRegular()
	}
	return stamp, isRegular, err
}

// read gives each file an id. Tracked files are read first, and then the newest, since people work on those.
func (l *look) read(files []unreadFile) error {
	slices.SortFunc(files, func(a, b unreadFile) int {
		switch {
		case a.untracked == b.untracked:
			return cmp.Or(cmp.Compare(b.stamp.Changed, a.stamp.Changed), byPath(a.Change, b.Change))
		case a.untracked:
			return 1
		}
		return -1
	})

	var chosen []*unreadFile
	var size int64
	for i := range files {
		f := &files[i]
		f.id = stampID(f.stamp)
		if len(chosen) < mostFilesRead && size+f.stamp.Size <= mostBytesRead {
			chosen = append(chosen, f)
			size += f.stamp.Size
		}
	}

	for {
		err := l.hash(chosen)
		if err == nil {
			return nil
		}
		// Git gives up at the first file that it can't open.
		tried := len(chosen)
		chosen = slices.DeleteFunc(chosen, func(f *unreadFile) bool {
			return !disk.MayRead(l.tree.Root.Join(string(f.Path)))
		})
		if len(chosen) == tried {
			return err
		}
	}
}

// hash has git hash files, since it applies the filters that a commit would.
func (l *look) hash(files []*unreadFile) error {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = l.tree.prefix + string(f.Path)
	}

	ids, err := l.tree.repo.Hash(names)
	if err != nil {
		return err
	}
	for i, id := range ids {
		files[i].id = id
	}
	return nil
}
