package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/phrase"
)

// Fleet prints a row for each repository, with its first error. Below them, it says which pins are behind and what is
// loosened.
func Fleet(p Printer, fleet app.Fleet) {
	answer := map[bool]string{true: "yes", false: "no"}
	rows := [][]span{heading("repository", "applied", "drifted", "baseline", "findings")}
	for _, m := range fleet.Repositories {
		var commits []string
		for _, pin := range m.Baselines {
			commits = append(commits, fmt.Sprintf("%.12s", pin.Commit))
		}

		// What is loosened is listed below the table.
		others := m.Findings.Without(finding.BaseLoosened)
		findings := span{yellow, tally(app.Check{Findings: others})}
		if faults := m.Findings.Only(finding.Error); len(faults) > 0 {
			findings = red.of("%s: %s", findings.text, faults[0].ID)
		} else if findings.text == "" {
			findings = span{green, "none"}
		}

		baseline := cmp.Or(strings.Join(slices.Compact(commits), " "), "-")
		rows = append(rows,
			[]span{{plain, m.Dir}, {plain, answer[m.Applied]}, {plain, answer[m.Drifted]}, {plain, baseline}, findings})
	}

	p.table(rows)
	for _, m := range fleet.Repositories {
		p.departures(m)
	}

	if fleet.Fails() {
		p.line()
		p.say("For one repository's findings, run `harness doctor -C DIR`.")
	}
}

// departures prints where a repository is not what its bases say today.
func (p Printer) departures(m app.Member) {
	var rows [][]span
	for _, baseline := range m.Baselines {
		if baseline.Behind > 0 {
			source := strings.TrimSuffix(baseline.String(), ":"+string(baseline.Path))
			rows = append(rows, []span{yellow.of("  is %s behind %s, as last fetched (%.12s)",
				phrase.Count(baseline.Behind, "commit"), source, baseline.Latest)})
		}
	}

	// The files of one ref share a pin.
	rows = slices.CompactFunc(rows, slices.Equal)
	for _, change := range m.Loosens {
		rows = append(rows, []span{yellow.of("  loosens its base: %s", change)})
	}

	if len(rows) > 0 {
		p.line()
	}
	p.tableUnder(span{bold, m.Dir}, rows)
}
