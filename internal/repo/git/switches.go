package git

import (
	"regexp"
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

// Switches returns those that a work tree's reflog still has, oldest first. A new name for the branch counts as one.
func (r Repo) Switches() ([]Switch, error) {
	// Git refuses HEAD before the first commit.
	out, err := r.Ask("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %gs", "HEAD", "--")

	entry := regexp.MustCompile(`(?m)^HEAD@\{(\d+)\} (?:checkout: moving from|Branch: renamed) (\S+) to (\S+)$`)
	var switches []Switch
	for _, found := range slices.Backward(entry.FindAllStringSubmatch(out, -1)) {
		seconds, _ := strconv.ParseInt(found[1], 10, 64) // they are digits
		from, to := strings.TrimPrefix(found[2], "refs/heads/"), strings.TrimPrefix(found[3], "refs/heads/")
		switches = append(switches, Switch{time.Unix(seconds+1, 0), from, to})
	}
	return switches, err
}
