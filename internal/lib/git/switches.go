package git

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Switch is one change of the branch that is checked out. A detached HEAD has a revision in place of a branch.
type Switch struct {
	// Time is the end of the second in which it happened, so a call that is dated within that second comes before it.
	Time     time.Time
	From, To string
}

// Switches returns those that a work tree's reflog still has, oldest first.
func (r Repo) Switches() []Switch {
	// A repository without a commit has no reflog.
	out, _ := r.Text("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %gs", "HEAD", "--")
	var switches []Switch
	for line := range strings.Lines(out) {
		date, move, isSwitch := strings.Cut(strings.TrimSpace(line), "} checkout: moving from ")
		seconds, err := strconv.ParseInt(strings.TrimPrefix(date, "HEAD@{"), 10, 64)
		if from, to, isWhole := strings.Cut(move, " to "); isSwitch && isWhole && err == nil {
			switches = append(switches, Switch{time.Unix(seconds+1, 0), from, to})
		}
	}
	slices.Reverse(switches)
	return switches
}
