package authorship

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// Record is what a log adds up to.
type Record struct {
	// Files are the uncommitted ones.
	Files map[fspath.Path]listed `json:"files"`
	// Versions has the author of each version of a file that has one, by the sum of its stamp.
	Versions map[uint64]version `json:"versions"`
	Commits  map[string]Author  `json:"commits"`
	// Calls are the latest, oldest first.
	Calls   []*call `json:"calls"`
	Listing listing `json:"listing"`
}

// listed is the sum of a file's stamp, and its inode, which a move keeps. A record has thousands.
type listed [2]uint64

func listedOf(stamp disk.Stamp) listed { return listed{stamp.Sum(), stamp.Inode} }

func (l listed) sum() uint64   { return l[0] }
func (l listed) inode() uint64 { return l[1] }

// version is remembered for a while after it is gone, since a call that ran meanwhile may have lost it.
type version struct {
	Author
	Gone time.Time `json:"gone,omitzero"`
}

// listing is the last time that the whole work tree was listed.
type listing struct {
	Top      fspath.Path   `json:"top,omitempty"`
	Time     time.Time     `json:"time,omitzero"`
	Unlisted []fspath.Path `json:"unlisted,omitempty"`
	Head     string        `json:"head,omitempty"`
	Stashes  []git.Stash   `json:"stashes,omitempty"`
}

// covers reports whether a file that isn't among the listed ones was clean or absent.
func (l listing) covers(path fspath.Path) bool { return l.Top.Holds(path) && !path.IsInAny(l.Unlisted) }

// call is one that has started.
type call struct {
	Start
	// From and Until are when it ran. Until it has ended, Until is the latest that it is taken to run.
	From     time.Time `json:"from"`
	Until    time.Time `json:"until"`
	HasEnded bool      `json:"ended,omitempty"`
	// MovesCommitted says that all that it moves is committed, so that nobody's work arrives with it.
	MovesCommitted bool `json:"moves_committed,omitempty"`
	// Claims has who the author of each named file will be, if the call changes it.
	Claims map[fspath.Path]Author `json:"claims,omitempty"`
}

func (c *call) author() Author {
	if c.TakesIn {
		return Author{}
	}
	return Author{Session: c.Session, Since: c.Time, Script: c.Script}
}

// OfVersion returns the author of a version of a file, given the sum of its stamp.
func (r *Record) OfVersion(stampSum uint64) Author { return r.Versions[stampSum].Author }

// OfListed returns the author of a file as it was last seen, and reports whether it was.
func (r *Record) OfListed(path fspath.Path) (Author, bool) {
	file, isListed := r.Files[path]
	return r.OfVersion(file.sum()), isListed
}

// OfCommits returns the author of all of some commits, if they have one.
func (r *Record) OfCommits(ids []string) Author {
	var authors []Author
	for _, id := range ids {
		authors = append(authors, r.Commits[id])
	}
	return joint(authors)
}

// joint returns the author of something that is made of parts.
func joint(parts []Author) Author {
	if len(parts) == 0 {
		return Author{}
	}

	whole := parts[0]
	for _, part := range parts[1:] {
		if part.Session != whole.Session {
			return Author{}
		}
		if part.Since.Before(whole.Since) {
			whole.Since = part.Since
		}
		if part.Script != whole.Script {
			whole.Script = ""
		}
	}
	return whole
}

// OfFolder returns the author of a folder that a script has made. It says nothing of the files in that.
func (r *Record) OfFolder(folder fspath.Path) Author {
	born, isKnown := disk.Birth(folder)
	if maker := r.callAt(born, time.Time{}); isKnown && maker != nil {
		return maker.author()
	}
	return Author{}
}

// OfUnlisted returns the author of a file that no listing has covered. Only a new folder shows that such a file is new,
// and not one that a script wrote anew.
func (r *Record) OfUnlisted(path fspath.Path, stamp disk.Stamp) Author {
	writer := r.callAt(stamp.Changed, time.Time{})
	maker := r.callAt(stamp.Arrival(path), time.Time{})
	if writer == nil || maker == nil {
		return Author{}
	}
	return joint([]Author{r.OfFolder(path.Dir()), maker.author(), writer.author()})
}

// callAt returns the script that was running at a time of the file system, among those that ended after another. It
// returns nil if there was none, or if another session's may have been running too.
func (r *Record) callAt(fileTime int64, endedAfter time.Time) *call {
	earliest := time.Unix(0, fileTime)
	latest := earliest
	if earliest.Nanosecond() == 0 {
		// This clock counts in whole seconds, or in two.
		latest = earliest.Add(2 * time.Second)
	}

	var found *call
	var session string
	for _, c := range r.Calls {
		if !c.IsWide || c.Until.Before(endedAfter) || earliest.After(c.Until) || c.From.After(latest) {
			continue
		}
		if session = cmp.Or(session, c.Session); session != c.Session {
			return nil
		}
		if c.HasEnded && !c.IsBlind && !latest.After(c.Until) {
			found = c
		}
	}
	return found
}

// forgetOld keeps the record small.
func (r *Record) forgetOld(now time.Time) {
	const mostCalls, versionLife, commitLife = 200, 15 * time.Minute, 30 * 24 * time.Hour

	r.Calls = slices.DeleteFunc(r.Calls, func(c *call) bool { return !c.IsWide && (c.HasEnded || c.Until.Before(now)) })
	r.Calls = r.Calls[max(0, len(r.Calls)-mostCalls):]
	for _, c := range r.Calls {
		if c.HasEnded {
			c.Call, c.Claims, c.Deletes = "", nil, nil
		}
	}
	maps.DeleteFunc(r.Commits, func(_ string, author Author) bool { return now.Sub(author.Since) > commitLife })

	isPresent := make(map[uint64]bool, len(r.Files))
	for _, file := range r.Files {
		isPresent[file.sum()] = true
	}
	for sum, v := range r.Versions {
		switch {
		case isPresent[sum]:
			r.Versions[sum] = version{Author: v.Author}
		case v.Gone.IsZero():
			r.Versions[sum] = version{v.Author, now}
		case now.Sub(v.Gone) > versionLife:
			delete(r.Versions, sum)
		}
	}
}
