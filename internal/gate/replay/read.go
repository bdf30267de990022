package replay

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/jsonl"
	"github.com/harness/harness/manifest"
)

// call is a past call of the project's, ready to be judged.
type call struct {
	event.Event
	// order counts the calls as they are read, from 1.
	order int
	// root is the project's, in the work tree in which the call is judged.
	root fspath.Path
	// branch is the one that the host noted for that work tree, at branchTime. It may be empty.
	branch     string
	branchTime time.Time
	// goneStart is the folder in which its session was started, or the work tree in which it was made, if that is gone.
	goneStart fspath.Path
}

// transcript is one of the project's.
type transcript struct {
	host host.Host
	path string
	// start is where its session was started.
	start string
	info  fs.FileInfo
}

// reader finds the project's calls, counts them, and hands each on once.
type reader struct {
	Request
	result *Result
	calls  chan<- call
	places *places
	// seen holds a hash of each call.
	seen     map[uint64]bool
	seed     maphash.Seed
	sessions map[session]bool
}

type session struct {
	host manifest.Host
	id   string
}

func newReader(request Request, result *Result, calls chan<- call) *reader {
	return &reader{
		Request:  request,
		result:   result,
		calls:    calls,
		places:   placesOf(request.Roots),
		seen:     map[uint64]bool{},
		seed:     maphash.MakeSeed(),
		sessions: map[session]bool{},
	}
}

func (r *reader) readAll() {
	var transcripts []transcript
	for _, h := range hosts.All() {
		transcripts = append(transcripts, r.find(h)...)
	}

	// A call counts for the session that it was made in, which ended before its copies did.
	slices.SortStableFunc(transcripts, func(a, b transcript) int { return a.info.ModTime().Compare(b.info.ModTime()) })
	var done, all int64
	for _, t := range transcripts {
		all += t.info.Size()
	}

	progress := newProgress(all, r.Progress)
	for _, t := range transcripts {
		file := jsonl.File{Path: t.path}
		r.result.Unknown += t.host.Transcripts.ReadCalls(t.path, file.Records, func(past host.PastCall) {
			r.take(t, past)
			progress(done + file.Offset)
		})
		r.result.Damaged += file.Damaged
		r.noteError(file.Err)
		done += t.info.Size()
		progress(done)
	}
	r.result.Sessions = len(r.sessions)
}

// newProgress returns a function that is given a count of bytes, and tells of each whole megabyte once.
func newProgress(all int64, tell func(done, all int)) func(done int64) {
	megabytes := func(bytes int64) int { return int((bytes + 999_999) / 1_000_000) }
	told := 0
	tell(told, megabytes(all))
	return func(done int64) {
		// A file may have grown since it was found.
		if now := megabytes(min(done, all)); now != told {
			told = now
			tell(told, megabytes(all))
		}
	}
}

func (r *reader) noteError(err error) {
	if err != nil && !disk.IsAbsent(err) {
		r.result.Files = append(r.result.Files, err.Error())
	}
}

// find returns a host's transcripts of the project that were written to in the period.
func (r *reader) find(h host.Host) []transcript {
	home := h.Layout().Home()
	if h.Transcripts == nil || !fspath.IsAbs(home) {
		return nil
	}

	var found []transcript
	for _, name := range glob.Find(errorNotingFS{os.DirFS(home), r.noteError}, h.Transcripts.Glob) {
		path := fspath.Join(home, name)
		info, err := os.Stat(path)
		r.noteError(err)
		if err != nil || !info.Mode().IsRegular() || info.ModTime().Before(r.Since) {
			continue
		}

		start := h.Transcripts.StartOf(path)
		if start == "" {
			r.noteError(openError(path))
		}
		switch {
		case !r.places.at(start).isOwn:
		case filepath.Ext(path) != ".jsonl":
			r.noteError(fmt.Errorf("%s is in the form of an older %s", path, h.Product))
		default:
			found = append(found, transcript{h, path, start, info})
		}
	}
	return found
}

// errorNotingFS is a file system that tells of each folder which can't be listed. A glob passes over those.
type errorNotingFS struct {
	fs.FS
	note func(error)
}

func (n errorNotingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(n.FS, name)
	n.note(err)
	return entries, err
}

// openError returns why a file can't be opened, or nil.
func openError(path string) error {
	file, _, err := disk.OpenRegular(path)
	if err != nil {
		return err
	}
	return file.Close()
}

// take hands a call on, unless it is older than the period, another project's, or a copy.
func (r *reader) take(t transcript, past host.PastCall) {
	past.Start = cmp.Or(past.Start, t.start)
	past.Dir = host.PathFrom(past.Start, past.Dir)
	start := r.places.at(past.Start)
	isOld := !past.Time.IsZero() && past.Time.Before(r.Since)
	if isOld || !start.isOwn {
		return
	}

	c := call{root: start.root, branch: past.Branch, branchTime: past.BranchTime}
	if start.isGone {
		c.goneStart = start.dir
	}
	if here := r.places.at(past.Dir); here.removed != "" {
		past = here.move(past)
		c.root = here.root
		c.goneStart = here.removed
		// The host may still note the branch of the work tree that the session came from.
		if start.removed != here.removed {
			c.branch = ""
		}
	}
	var err error
	if c.Event, err = t.host.ReadPast(past); err != nil {
		r.result.UnreadCalls++
		return
	}
	if r.isCopy(past.ID, c.Event) {
		return
	}

	r.sessions[session{t.host.Name(), strings.Clone(cmp.Or(past.Session, t.path))}] = true
	r.result.Calls++
	r.result.CallsByHost[t.host.Name()]++
	c.order = r.result.Calls
	r.calls <- c
}

// isCopy reports whether a call was met before. An id alone doesn't tell, since some models count theirs from 1 in each
// session, and the input's own text doesn't, since a copy may have its keys in another order.
func (r *reader) isCopy(id string, ev event.Event) bool {
	identity := maphash.Comparable(r.seed,
		[...]string{ev.HostName, id, ev.Call.Tool, ev.Call.Command, strings.Join(ev.Call.Paths, "\x00")})
	isCopy := r.seen[identity]
	r.seen[identity] = true
	return isCopy
}
