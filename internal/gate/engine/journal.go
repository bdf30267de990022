package engine

import (
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

// writeJournal records a new session, the gates that failed open, and the decisions or the pass.
func (e *Engine) writeJournal(f *Facts, result Result) {
	if f.Project().StartSession(f.Session) {
		session := journal.Record{Kind: journal.Session, Host: manifest.Host(f.HostName)}
		if filepath.IsAbs(f.Transcript) && len(f.Transcript) < 4096 {
			session.Transcript = f.Transcript
		}
		f.record(session)
	}
	for _, r := range result.Rulings {
		if r.Fault != nil && r.Decision.Verdict() != event.Block {
			f.record(journal.Record{Kind: journal.Fault, Event: f.Kind, Rule: event.Rule(r.Gate.Name), Detail: r.Fault.Error()})
		}
	}
	micros := e.Clock().Sub(f.Time).Microseconds()
	answer := result.Answer
	if answer.Decision.Verdict() == event.Allow {
		if f.Kind == event.BeforeTool && !e.SkipsPasses {
			f.record(journal.Record{Kind: journal.Pass, Micros: micros})
		}
		return
	}
	for _, r := range result.Rulings {
		isGiven := r.Decision == answer.Decision || slices.Contains(answer.Others, r.Decision)
		// A rule that is being tried out is recorded whatever the others decide.
		if !isGiven && !r.Decision.Verdict().IsUnseen() {
			continue
		}
		f.record(journal.Record{
			Kind:    journal.Decision,
			Event:   f.Kind,
			Verdict: r.Decision.Verdict(),
			Rule:    r.Decision.Rule(),
			Agent:   f.Agent.Type,
			Detail:  subjectOf(f, r),
			Micros:  micros,
		})
		// Of several decisions on one event, the first has the time.
		micros = 0
	}
}

// subjectOf returns what the journal says that a decision was about.
func subjectOf(f *Facts, r Ruling) string {
	call := f.Call
	switch {
	case f.Unreadable != nil:
		return f.Unreadable.Error()
	case r.objection != nil && r.objection.About != nil:
		return string(shell.Quote(shell.Strings(r.objection.About.Args)))
	case r.objection != nil && r.objection.Detail != "":
		return r.objection.Detail
	case call.Tool == "":
		return r.Decision.What()
	case call.Action == event.Run:
		return call.Command
	case call.Action == event.Launch:
		return call.HostTool + " " + call.AgentType + " " + call.Model
	case len(call.Paths) > 0:
		return call.HostTool + " " + f.Repository.Shown(call.Paths[0])
	}
	return call.Tool
}
