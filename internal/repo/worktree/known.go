package worktree

import (
	"bytes"
	"cmp"
	"io/fs"
	"iter"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/harness/harness/internal/lib/disk"
)

// knownID is the id that a file has for as long as its stamp has that sum.
type knownID struct {
	path Path
	sum  uint64
	id   string
	// mode isn't stored. It is from the file's present stamp.
	mode fs.FileMode
}

// idsFile names the file in the repository's folder with a work tree's known ids: a path, a sum and an id each.
func (l *look) idsFile() string { return "ids-" + partName([]byte(l.tree.Root)) }

// recall reads the ids of the last look, and keeps those whose files are unchanged. A list that is lost or damaged only
// has the files read again.
func (l *look) recall() {
	stored, err := l.tree.repository.load(l.idsFile())
	if err != nil {
		return
	}

	ids := make([]knownID, 0, bytes.Count(stored, []byte{0})/3)
	for fields := range triples(stored) {
		if sum, err := strconv.ParseUint(fields[1], 16, 64); err == nil {
			ids = append(ids, knownID{path: Path(fields[0]), sum: sum, id: fields[2]})
		}
	}

	// Asking the system for the stamps takes most of a look's time, so all processors share it.
	const fewestShared = 500
	var checking sync.WaitGroup
	for share := range slices.Chunk(ids, max(fewestShared, len(ids)/runtime.GOMAXPROCS(0)+1)) {
		checking.Go(func() { l.forgetChanged(share) })
	}
	checking.Wait()

	l.recalled = slices.DeleteFunc(ids, func(known knownID) bool { return known.id == "" })
	l.outdated = len(l.recalled) < len(ids)
}

// forgetChanged empties the id of each file that has changed, and gives the others their modes.
func (l *look) forgetChanged(ids []knownID) {
	for len(ids) > 0 {
		// The system finds a file sooner from its own folder than from the root.
		folder, _ := path.Split(string(ids[0].path))
		dir, dirErr := disk.Open(string(l.tree.Root.Join(folder)), os.O_RDONLY)
		for ; len(ids) > 0; ids = ids[1:] {
			known := &ids[0]
			in, name := path.Split(string(known.path))
			if in != folder {
				break
			}

			var stamp disk.Stamp
			err := dirErr
			if err == nil {
				stamp, err = disk.StampIn(dir, name)
			}
			known.mode = stamp.Mode
			if err != nil || stamp.Sum() != known.sum {
				known.id = ""
			}
		}
		_ = dir.Close() // it was only read, if it was opened
	}
}

// triples yields the records of a file in the repository's folder. Each has three fields that end in a zero byte.
func triples(stored []byte) iter.Seq[[3]string] {
	return func(yield func([3]string) bool) {
		for rest, whole := string(stored), true; ; {
			var fields [3]string
			for i := range fields {
				fields[i], rest, whole = strings.Cut(rest, "\x00")
			}
			if !whole || !yield(fields) {
				return
			}
		}
	}
}

// keep stores the ids for the next look. A failure decides nothing, since that look then reads the files again.
func (l *look) keep(ids []knownID) {
	if !l.tree.repository.KeepsIDs {
		return
	}
	slices.SortFunc(ids, func(a, b knownID) int { return cmp.Compare(a.path, b.path) })
	var text []byte
	for _, known := range ids {
		text = append(append(text, known.path...), 0)
		text = append(strconv.AppendUint(text, known.sum, 16), 0)
		text = append(append(text, known.id...), 0)
	}
	_ = l.tree.repository.save(l.idsFile(), text)
}
