package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/store/state"
)

// This file tells the journal what an agent did after a gate had stopped it. All of it is only for the record, so what
// can't be stored or read is passed over, as a journal that can't be written is.

// stoppedFolder, in a session's state, has a mark for each thing that an agent was stopped at and hasn't got through
// with, and one for an agent whose next call is yet to come. A mark holds the time of the decision.
const stoppedFolder = "stopped"

// stops are the marks of the agent that acts in an event.
type stops struct {
	*Facts
	folder state.Folder
}

func (s stops) markFor(subject string) string { return state.Key(s.Agent.ID + "\x00" + subject) }

// nextCall is the subject of the mark that waits for whatever the agent does next.
const nextCall = ""

// recordSequels journals how earlier stops have gone on, and marks the event if it is stopped itself.
func recordSequels(f *Facts, result Result) {
	s := stops{f, f.Memory.Sub(stoppedFolder)}
	isEnd := f.Kind == event.Stop || f.Kind == event.AgentStop
	if s.folder == "" || f.Unreadable != nil || (!f.Kind.IsOfCall() && !isEnd) {
		return
	}
	verdict := result.Answer.Decision.Verdict()
	switch {
	case f.Kind == event.BeforeTool && verdict.Stops():
		s.conclude(s.markFor(nextCall), journal.StoppedAgain)
		s.mark(nextCall)
		s.markObjections(result)
	case isEnd && verdict.Stops():
		s.markObjections(result)
	case isEnd && verdict == event.Warn:
		// The gate has given up, and the agent hasn't met it.
	default:
		s.concludePassed()
	}
}

func (s stops) mark(subject string) {
	_ = s.folder.Save(s.markFor(subject), []byte(s.Time.Format(time.RFC3339Nano)))
}

func (s stops) markObjections(result Result) {
	for _, r := range result.Rulings {
		if !result.isGiven(r) {
			continue
		}
		if r.objection != nil && r.objection.About != nil && s.Kind == event.BeforeTool {
			s.mark(wordsOf(r.objection.About))
		} else {
			s.mark(s.wholeSubject())
		}
	}
}

func wordsOf(command *shell.Command) string { return string(shell.Quote(shell.Strings(command.Args))) }

// wholeSubject is the same for two tries at one thing: the line, the tool on its file, or the end of the turn.
func (s stops) wholeSubject() string {
	call := s.Call
	subject := cmp.Or(call.Command, call.Tool+call.AgentType, string(event.Stop))
	if len(call.Paths) > 0 {
		subject += " " + call.Paths[0]
	}
	return subject
}

// concludePassed deals with an event that nothing stops. The end of a call is one, which shows that a question got a
// yes.
func (s stops) concludePassed() {
	marks, _ := s.folder.Names()
	if len(marks) == 0 {
		return
	}
	if s.Kind == event.BeforeTool && slices.Contains(marks, s.markFor(nextCall)) {
		s.conclude(s.markFor(nextCall), journal.WentOn)
	}
	subjects := []string{s.wholeSubject()}
	for _, command := range s.Effects.Line().Commands {
		subjects = append(subjects, wordsOf(command))
	}
	for _, subject := range subjects {
		if mark := s.markFor(subject); slices.Contains(marks, mark) {
			s.conclude(mark, journal.GotThrough)
		}
	}
}

// conclude takes a mark away, and journals the sequel of its decision.
func (s stops) conclude(mark string, then journal.Sequel) {
	text, _ := s.folder.Read(mark)
	decided, err := time.Parse(time.RFC3339Nano, string(text))
	if err == nil && s.folder.Remove(mark) == nil {
		s.record(journal.Record{Kind: journal.FollowUp, Decided: decided, Then: then})
	}
}
