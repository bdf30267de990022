package ui

import (
	"github.com/harness/harness/internal/app"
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
// none, the sentence given.
func Verdict(healthy string) func(Printer, app.Check) {
	return func(p Printer, check app.Check) {
		Findings(p, check)
		faults, warnings := len(check.Findings.Only(finding.Error)), len(check.Findings.Only(finding.Warning))
		if faults+warnings > 0 {
			p.say("%s, %s", count(faults, "error"), count(warnings, "warning"))
		} else if len(check.Findings) == 0 {
			p.say("%s", healthy)
		}
	}
}
