package stake

import (
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// longestScript is the size of the longest script that is read, in bytes.
const longestScript = 16 << 10

// OwnScript returns the text of a short file that the session has written. In doubt it has none: the file is then run
// as any other script is, with a recovery point before it. It doesn't use the call's effects, which are made from it.
func (a *Assessment) OwnScript(path fspath.Path) (string, bool) {
	stamp, err := disk.StampOf(path)
	if err != nil || !stamp.Mode.IsRegular() || stamp.Size > longestScript {
		return "", false
	}
	// Most scripts are older than the session, and cost no more than this.
	started, isSeen := a.State.Project(a.Root).SessionStart(a.Event.Session)
	if !isSeen || stamp.IsSettled(started) || a.IsInGenerated(path.Dir()) {
		return "", false
	}

	if !a.hasWritten(path, stamp) {
		return "", false
	}
	text, err := disk.ReadText(path, longestScript)
	return text, err == nil
}

// hasWritten reports whether the session has made a version of a file. For a clean one, which git may only have put
// back, that goes by its last commit.
func (a *Assessment) hasWritten(path fspath.Path, stamp disk.Stamp) bool {
	top, isClean := a.logTopOf(path), false
	if top != "" {
		survey, _ := a.QuickSurvey(top, true) // the recovery gate tells of a slow git
		if survey == nil {
			return false
		}
		isClean = top.Holds(path) && len(survey.below(path)) == 0 && !path.IsInAny(survey.Unlisted)
	}

	record, err := a.recordAt(top)
	if err != nil || !isBySession(record.OfVersion(stamp.Sum()), a.sessionKey()) {
		return false
	}
	if !isClean {
		return true
	}
	commit, err := a.Git.At(top).Ask("rev-list", "--max-count=1", "HEAD", "--", git.Literal(top.Shown(path)))
	return err == nil && isBySession(record.OfCommits([]string{commit}), a.sessionKey())
}
