package app

import (
	"cmp"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
)

// Report is the totals of a period. What couldn't be measured is nil.
type Report struct {
	Since time.Time `json:"since"`
	// Trimmed says that the journal may have dropped the oldest records of the period.
	Trimmed bool        `json:"trimmed"`
	Passed  int         `json:"passed"`
	Rules   []RuleTotal `json:"rules"`
	Time    *GateTime   `json:"gate_time"`
	Tokens  *TokenUse   `json:"tokens"`
	// Unmeasured is the number of sessions whose transcripts can't be read.
	Unmeasured int `json:"unmeasured_sessions"`
}

// RuleTotal counts one rule's decisions, and the calls that it failed to judge.
type RuleTotal struct {
	Rule   event.Rule `json:"rule"`
	Block  int        `json:"block"`
	Ask    int        `json:"ask"`
	Warn   int        `json:"warn"`
	Advise int        `json:"advise"`
	Audit  int        `json:"audit"`
	Failed int        `json:"failed"`
}

// GateTime is the time spent within the gate, without starting its process.
type GateTime struct {
	Calls   int     `json:"calls"`
	Median  float64 `json:"median_ms"`
	Slowest float64 `json:"slowest_ms"`
	Total   float64 `json:"total_ms"`
}

// TokenUse is the sum over the messages of the gate's sessions.
type TokenUse struct {
	event.Tokens
	Messages int `json:"messages"`
}

// Report returns the totals since a time.
func (a App) Report(since time.Time) Report {
	log, report := a.journal(), Report{Since: since, Rules: []RuleTotal{}}
	var micros []int64
	reachesBack := false
	for record := range log.Passes() {
		if record.Time.Before(since) {
			reachesBack = true
		} else if record.Kind == journal.Pass {
			report.Passed++
			micros = append(micros, record.Micros)
		}
	}
	for record := range log.Decisions() {
		switch {
		case record.Time.Before(since):
		case record.Kind == journal.Decision:
			// Of several decisions on one event, the first has the time.
			if record.Micros > 0 {
				micros = append(micros, record.Micros)
			}
			report.total(record.Rule).add(record.Verdict)
		case record.Kind == journal.Fault:
			report.total(record.Rule).Failed++
		}
	}
	slices.SortFunc(report.Rules, func(a, b RuleTotal) int { return cmp.Compare(a.Rule, b.Rule) })
	report.Trimmed = log.Trimmed() && !reachesBack
	report.Time = gateTime(micros)
	report.countTokens(log)
	return report
}

func (r *Report) total(rule event.Rule) *RuleTotal {
	at := slices.IndexFunc(r.Rules, func(t RuleTotal) bool { return t.Rule == rule })
	if at < 0 {
		at = len(r.Rules)
		r.Rules = append(r.Rules, RuleTotal{Rule: rule})
	}
	return &r.Rules[at]
}

func (t *RuleTotal) add(verdict event.Verdict) {
	switch verdict {
	case event.Block:
		t.Block++
	case event.Ask:
		t.Ask++
	case event.Warn:
		t.Warn++
	case event.Advise:
		t.Advise++
	case event.Audit:
		t.Audit++
	case event.Allow:
	}
}

func gateTime(micros []int64) *GateTime {
	if len(micros) == 0 {
		return nil
	}
	slices.Sort(micros)
	var total int64
	for _, each := range micros {
		total += each
	}
	ms := func(micros int64) float64 { return float64(micros) / 1000 }
	return &GateTime{len(micros), ms(micros[len(micros)/2]), ms(micros[len(micros)-1]), ms(total)}
}

// countTokens reads the transcripts of earlier sessions too, since they may have gone on.
func (r *Report) countTokens(log journal.Journal) {
	messages, read := map[string]event.Tokens{}, map[string]bool{}
	for record := range log.Sessions() {
		h, ok := hosts.Named(record.Host)
		if record.Kind != journal.Session || read[record.Transcript] {
			continue
		}
		read[record.Transcript] = record.Transcript != ""
		if (!ok || h.Usage(record.Transcript, r.Since, messages) != nil) && !record.Time.Before(r.Since) {
			r.Unmeasured++
		}
	}
	if len(messages) == 0 {
		return
	}
	r.Tokens = &TokenUse{Messages: len(messages)}
	for _, m := range messages {
		r.Tokens.Input += m.Input
		r.Tokens.Output += m.Output
		r.Tokens.CacheRead += m.CacheRead
		r.Tokens.CacheWrite += m.CacheWrite
	}
}
