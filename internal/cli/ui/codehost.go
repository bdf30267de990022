package ui

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/manifest"
)

// annotations prints findings as the commands that GitHub Actions shows in a pull request.
func (p Printer) annotations(findings finding.List, locate func(string) string) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	levels := map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "notice"}
	for _, f := range findings {
		var place string
		if f.File != "" {
			place = "file=" + property.Replace(locate(f.File)) + ","
		}
		if f.Line > 0 {
			place += fmt.Sprintf("line=%d,col=%d,", f.Line, f.Column)
		}
		p.say("::%s %stitle=%s::%s", levels[f.Severity], place, f.ID, data.Replace(f.Message+"\nfix: "+f.Fix))
	}
}

// The part of SARIF 2.1.0 that findings need.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID    finding.ID `json:"id"`
		Short sarifText  `json:"shortDescription"`
		Full  sarifText  `json:"fullDescription"`
		Help  sarifText  `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		Rule      finding.ID `json:"ruleId"`
		Level     string     `json:"level"`
		Message   sarifText  `json:"message"`
		Locations [1]struct {
			Physical struct {
				Artifact struct {
					URI string `json:"uri"`
				} `json:"artifactLocation"`
				Region struct {
					Line   int `json:"startLine"`
					Column int `json:"startColumn"`
				} `json:"region"`
			} `json:"physicalLocation"`
		} `json:"locations"`
	}
)

// sarif puts a finding without a file at the manifest, since code scanning needs a place for each.
func (p Printer) sarif(findings finding.List, locate func(string) string) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name = "harness"
	driver.Version = release.Version
	driver.Rules = []sarifRule{}
	levels := map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "note"}

	// In a message, brackets would make a link and braces a placeholder.
	text := strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	for _, f := range findings {
		meaning := sarifText{f.Meaning}
		help := sarifText{meaning.Text + " Each result says how to fix it, and `harness doctor` shows it on your machine."}
		if rule := (sarifRule{f.ID, meaning, meaning, help}); !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}

		result := sarifResult{Rule: f.ID, Level: levels[f.Severity]}
		uri := url.URL{Path: locate(cmp.Or(f.File, manifest.FileName))}
		if fspath.IsAbs(uri.Path) {
			uri.Scheme = "file"
		}
		place := &result.Locations[0].Physical
		result.Message.Text = text.Replace(f.Message + "\nfix: " + f.Fix)
		place.Artifact.URI = uri.String()
		place.Region.Line = max(f.Line, 1)
		place.Region.Column = max(f.Column, 1)
		run.Results = append(run.Results, result)
	}
	p.json(jsonedit.Marshal(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}))
}

// code returns text as a Markdown code span, in which nothing is markup.
func code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
