package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/finding"
)

// Fleet prints a row for each repository, with its first error.
func Fleet(p Printer, fleet app.Fleet) {
	answer := map[bool]string{true: "yes", false: "no"}
	rows := [][]span{heading("repository", "applied", "drifted", "baseline", "findings")}
	for _, m := range fleet.Repositories {
		var commits []string
		for _, pin := range m.Baselines {
			commits = append(commits, fmt.Sprintf("%.12s", pin.Commit))
		}
		findings := span{yellow, tally(m.Check)}
		if faults := m.Findings.Only(finding.Error); len(faults) > 0 {
			findings = red.of("%s: %s", findings.text, faults[0].ID)
		} else if findings.text == "" {
			findings = span{green, "none"}
		}
		rows = append(rows,
			[]span{
				{plain, m.Dir},
				{plain, answer[m.Applied]},
				{plain, answer[m.Drifted]},
				{plain, cmp.Or(strings.Join(slices.Compact(commits), " "), "-")},
				findings,
			})
	}
	p.table(rows)
	if fleet.Fails() {
		p.say("For one repository's findings, run `harness doctor -C DIR`.")
	}
}
