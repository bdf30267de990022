package ui

import (
	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/cli/options"
	"github.com/harness/harness/internal/finding"
)

// Findings prints each finding with its fix.
func Findings(p Printer, check app.Check) {
	colors := map[finding.Severity]style{finding.Error: red, finding.Warning: yellow, finding.Info: cyan}
	for _, f := range check.Findings {
		var place span
		if f.File != "" {
			place = bold.of("%s: ", f.Place)
		}
		p.line(place, colors[f.Severity].of("%s: ", f.Severity), plain.of("%s ", f.Message), faint.of("[%s]", f.ID))
		p.say("  fix: %s", f.Fix)
	}
}

// Verdict returns the text of a check: its findings and their count or, with
// none, the sentence given. A code host gets each file as locate names it.
func Verdict(healthy string, locate func(file string) string) func(Printer, app.Check) {
	return func(p Printer, check app.Check) {
		switch p.format {
		case options.SARIF:
			p.sarif(check.Findings, locate)
			return
		case options.GitHub:
			p.annotations(check.Findings, locate)
		default:
			Findings(p, check)
		}

		if summary := tally(check); summary != "" {
			p.say("%s", summary)
		} else {
			p.say("%s", healthy)
		}
	}
}

func tally(check app.Check) string {
	faults, warnings := len(check.Findings.Only(finding.Error)), len(check.Findings.Only(finding.Warning))
	if faults+warnings == 0 {
		return ""
	}
	return count(faults, "error") + ", " + count(warnings, "warning")
}
