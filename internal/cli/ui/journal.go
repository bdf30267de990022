package ui

import (
	"fmt"
	"slices"
	"time"

	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/host/event"
)

const notMeasured = "not measured"

func moment(t time.Time) string { return t.Local().Format(time.DateTime) }

func verdictStyle(verdict event.Verdict) style {
	return map[event.Verdict]style{
		event.Allow: green, event.Audit: faint, event.Advise: cyan, event.Warn: yellow, event.Ask: cyan, event.Block: red,
	}[verdict]
}

// Account prints the result of why.
func Account(p Printer, account app.Account) {
	var rows [][]span
	for _, r := range account.Decisions {
		what := span{plain, string(r.Kind)}
		switch r.Kind {
		case journal.Decision:
			what = span{verdictStyle(r.Verdict), string(r.Verdict)}
		case journal.Fault:
			what = span{yellow, "failed open"}
		case journal.Loss:
			what = span{red, "lost"}
		case journal.Notice:
			what.style = yellow
		case journal.Pause, journal.Resume:
			r.Event = "by hand"
		default:
		}
		if r.Agent != "" {
			r.Detail += " (" + r.Agent + ")"
		}
		rows = append(rows,
			[]span{{faint, moment(r.Time)}, {plain, string(r.Event)}, what, {bold, ruleName(r.Rule)}, {plain, r.Detail}})
	}
	p.table(rows)
	passed := count(account.Passed, "call") + " passed"
	switch {
	case slices.ContainsFunc(account.Decisions, func(r journal.Record) bool { return r.Kind == journal.Decision }):
		p.say("%s.", passed)
	case !account.LastRun.IsZero() && len(rows) > 0:
		p.say("harness didn't intervene in these: %s. The gate last ran at %s.", passed, moment(account.LastRun))
	case !account.LastRun.IsZero():
		p.say("harness didn't intervene: %s. The gate last ran at %s.", passed, moment(account.LastRun))
	case account.Armed == 0:
		p.say("The gate has never run here: no gate is in force in this project.")
	default:
		p.say("The gate has never run in this project on this machine. If an agent has worked here, run `harness doctor`.")
	}
}

// Report prints the result of report.
func Report(p Printer, report app.Report) {
	p.say("Since %s, %s passed.", moment(report.Since), count(report.Passed, "call"))
	if report.Trimmed {
		p.say("The journal was full, so the oldest of that time are %s.", notMeasured)
	}
	var heading []span
	for _, title := range []string{"rule", "block", "ask", "warn", "advise", "audit", "failed open"} {
		heading = append(heading, span{bold, title})
	}
	rows := [][]span{heading}
	for _, t := range report.Rules {
		row := []span{{plain, string(t.Rule)}}
		for _, number := range []int{t.Block, t.Ask, t.Warn, t.Advise, t.Audit, t.Failed} {
			row = append(row, plain.of("%d", number))
		}
		rows = append(rows, row)
	}
	if len(rows) > 1 {
		p.table(rows)
	}
	spent, tokens := notMeasured, notMeasured
	if t := report.Time; t != nil {
		spent = fmt.Sprintf("median %.2f ms, slowest %.2f ms, %.0f ms in all, without starting the process",
			t.Median, t.Slowest, t.Total)
	}
	if t := report.Tokens; t != nil {
		tokens = fmt.Sprintf("%d input, %d output, %d cache read, %d cache write, in %s",
			t.Input, t.Output, t.CacheRead, t.CacheWrite, count(t.Messages, "message"))
		if report.Unmeasured > 0 {
			tokens += fmt.Sprintf("; %s %s", count(report.Unmeasured, "session"), notMeasured)
		}
	}
	p.say("Gate time: %s.", spent)
	p.say("Tokens: %s.", tokens)
}
