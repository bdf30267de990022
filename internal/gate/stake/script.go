package stake

import (
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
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

	top := a.logTopOf(path)
	if top != "" {
		if survey, _ := a.QuickSurvey(top, true); survey == nil {
			return "", false
		}
	}
	record, err := a.recordAt(top)
	if err != nil || record.OfVersion(stamp.Sum()).Session != a.sessionKey() {
		return "", false
	}

	text, err := disk.ReadText(path, longestScript)
	return text, err == nil
}
