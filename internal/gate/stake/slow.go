package stake

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/generated"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

// This file keeps a slow git status from holding up every call. It is given up on for the rest of the turn, and tried
// again at the next prompt.

// slowFolder, in a session's state, has a file with the top of each work tree in which git was slow.
const slowFolder = "slow-git"

// How long git is waited for where nothing can stand in for its answer, and at a prompt.
const (
	longestWait = 5 * time.Second
	promptWait  = 10 * time.Second
)

// QuickSurvey is [View.Survey] for a call that goes on without it. It waits for git only briefly if something can
// stand in, and not at all once git has been slow in this turn.
func (a *Assessment) QuickSurvey(top fspath.Path, hasStandIn bool) (*Survey, error) {
	if known := a.surveys[top]; known != nil {
		return known, nil
	}
	if a.unlisted[top] != nil {
		return nil, a.unlisted[top]
	}

	var survey *Survey
	err := git.ErrTimeout
	if slow, name := a.Memory.Sub(slowFolder), state.Key(top); !slow.Has(name) {
		patience := longestWait
		if hasStandIn {
			patience = points.MaxTime
		}
		if survey, err = a.Until(time.Now().Add(patience)).Survey(top); isSlow(survey, err) {
			_ = slow.Save(name, []byte(top)) // without it, the next call waits too
		}
	}

	if a.unlisted == nil {
		a.unlisted = map[fspath.Path]error{}
	}
	a.unlisted[top] = err
	return survey, err
}

func isSlow(survey *Survey, err error) bool {
	return errors.Is(err, git.ErrTimeout) || (err == nil && survey.Took > points.MaxTime)
}

// IsGitSlow reports whether git has been given up on in this turn.
func (a *Assessment) IsGitSlow() bool { return a.Memory.Has(slowFolder) }

// Newest stands in for git: it returns the files of a work tree that have changed since a time, the newest first. It
// looks at the first few thousand only, and can't tell which of them git has.
func Newest(top fspath.Path, since time.Time) []File {
	const mostEntries = points.MaxFiles
	tree := generated.Tree{Top: top}
	enters := func(name string) bool {
		return !disk.Exists(top.Join(name, ".git")) && path.Base(name) != ".git" && !tree.IsFolder(name)
	}

	var files []File
	for name, entry := range top.Walk(enters) {
		if len(files) == mostEntries {
			break
		}
		if file := top.Join(name); !entry.IsDir() && !generated.File(file, false) {
			files = append(files, File{File: points.File{Path: file, Kind: points.Named}})
		}
	}

	files = slices.DeleteFunc(present(files), func(file File) bool { return !file.IsSeen() || file.Seen.IsSettled(since) })
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(b.Seen.Changed, a.Seen.Changed) })
	return files
}

// tryAfresh ends the turn's waiting for git. A run that gets to its end refreshes the copy of the index, which is often
// all that it takes.
func (a *Assessment) tryAfresh() error {
	slow := a.Memory.Sub(slowFolder)
	names, err := slow.Names()
	if len(names) == 0 {
		return err
	}

	view := a.Until(time.Now().Add(promptWait))
	for _, name := range names {
		if top, _ := slow.Read(name); fspath.Of(string(top)) != "" {
			_, _ = view.Survey(fspath.Of(string(top))) // the next call finds out how it went
		}
	}
	return slow.Remove("")
}
