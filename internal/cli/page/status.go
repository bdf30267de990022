package page

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/phrase"
)

// This file answers the page's first question: is it working, and does anything need the reader?

// tone is how good or bad something is. It is also a class of the style.
type tone string

const (
	bad     tone = "bad"
	caution tone = "caution"
	neutral tone = "neutral"
	good    tone = "good"
)

func (t tone) rank() int { return slices.Index([]tone{bad, caution, neutral, good}, t) }

// status is the answer for one project, or for all.
type status struct {
	Tone     tone
	Headline string
	// Short is the headline in a word or two.
	Short string
}

// item is something for the reader to see to.
type item struct {
	finding.Finding
	Project string
	// Call, if set, is a recorded one with which the message starts.
	Call     string
	Commands []string
}

// IsOnlyToRun reports whether the fix says no more than to run its one command.
func (i item) IsOnlyToRun() bool {
	lines := commandLinesIn(i.Fix)
	return len(i.Commands) == 1 && len(lines) == 1 && strings.ReplaceAll(i.Fix, "`", "") == "run "+lines[0]
}

// Tone returns that of the item's severity.
func (i item) Tone() tone {
	return map[finding.Severity]tone{finding.Error: bad, finding.Warning: caution, finding.Info: neutral}[i.Severity]
}

func statusOf(items []item, gates int, lastRun time.Time) status {
	counts := map[tone]int{}
	for _, i := range items {
		counts[i.Tone()]++
	}

	switch {
	case counts[bad] > 0:
		return status{bad, "Not working as written: " + phrase.Count(counts[bad], "error") + " to fix", "Needs a fix"}
	case gates == 0:
		return status{neutral, "No rule is in force yet", "No rules"}
	case counts[caution] > 0:
		return status{caution, "In force, with " + phrase.Count(counts[caution], "thing") + " to look at", "Needs a look"}
	case lastRun.IsZero():
		return status{neutral, "In force, and waiting for an agent's first call", "Hasn't run"}
	}
	return status{good, "Working, and nothing needs you", "Working"}
}

// summary is the page's first screen.
type summary struct {
	status
	Gates   int
	LastRun time.Time
	// Foremost are the items that show at once.
	Foremost []item
	Others   list[item]
}

// Summary returns the status of all projects together, with their items by severity.
func (v view) Summary() summary {
	var s summary
	var items []item
	for _, project := range v.Statuses {
		items = append(items, v.itemsOf(project)...)
	}

	for _, total := range v.Projects {
		if total.LastRun.After(s.LastRun) {
			s.LastRun = total.LastRun
		}
		for _, rule := range total.Rules {
			if rule.Armed {
				s.Gates++
			}
		}
	}

	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.Tone().rank(), b.Tone().rank()) })
	s.status = statusOf(items, s.Gates, s.LastRun)
	const onFirstScreen = 4
	s.Foremost = items[:min(len(items), onFirstScreen, v.room)]
	s.Others = first(items[len(s.Foremost):], v.room/10)
	return s
}

// itemsOf returns doctor's findings in a project, the lost work that is still missing, and the rules that stand out.
func (v view) itemsOf(project app.ProjectStatus) []item {
	var items []item
	add := func(f finding.Finding, call string) {
		next := item{Finding: f, Project: v.projectName(cmp.Or(project.Root, project.Dir)), Call: call}
		for _, command := range commandsFor(f, project.Root != "") {
			next.Commands = append(next.Commands, v.commandIn(project.Root, command))
		}
		items = append(items, next)
	}

	for _, f := range project.Findings {
		add(f, "")
	}

	if project.IsRepeated {
		return items
	}

	for _, point := range project.Points {
		if point.WasSurprise && len(point.Missing) > 0 {
			add(finding.Finding{
				Severity: finding.Warning,
				Message:  "lost earlier work: " + phrase.FirstFew(point.Missing),
				Fix:      fmt.Sprintf("unless it was meant to go, run `harness restore %s`", point.ID),
			}, point.Call)
		}
	}

	for _, rule := range v.totalOf(project).Rules {
		if rule.Armed && rule.StandsOut() {
			add(finding.Finding{
				Severity: finding.Warning,
				Message:  fmt.Sprintf("rule %s refused an agent %d times in one session", rule.Rule, rule.MostInSession),
				Fix:      fmt.Sprintf("see with `harness why --rule %s` whether it needs a hint or an exception", rule.Rule),
			}, "")
		}
	}
	return items
}

// commandsFor returns the commands that a finding's fix names. A fix without one is an edit, so it gets the command
// that opens the file, or else the one that checks again.
func commandsFor(f finding.Finding, isInProject bool) []string {
	var commands []string
	for _, line := range commandLinesIn(f.Fix) {
		// A fix may hold a file's name, so only a plain command is offered, and in words that are quoted anew.
		parsed, err := shell.Read(line, shell.Context{Dir: "/"})
		if err != nil || len(parsed.Commands) != 1 {
			continue
		}
		words := parsed.Commands[0].Args
		if !slices.ContainsFunc(words, func(word shell.Word) bool { return !word.Known() }) {
			commands = append(commands, string(shell.Quote(shell.Strings(words))))
		}
	}

	switch {
	case len(commands) > 0 || !isInProject:
		return commands
	case f.File == "":
		return []string{"harness doctor"}
	}

	// An editor would take a name that starts with + or - for an option.
	file := f.File
	if !filepath.IsAbs(file) {
		file = "./" + file
	}
	return []string{fmt.Sprintf("${EDITOR:-vi} +%d %s", max(f.Line, 1), shell.Quote([]string{file}))}
}

var lastCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[^'\x60]*\brun ((?:chmod|git) .*)`)
})

// commandLinesIn finds a command for one file, which a fix ends in, or else those that it has in backquotes.
func commandLinesIn(fix string) []string {
	if found := lastCommand().FindStringSubmatch(fix); found != nil {
		return found[1:]
	}
	var lines []string
	for _, piece := range proseOf(fix) {
		if piece.IsCode && (strings.HasPrefix(piece.Text, "harness ") || piece.Text == "git init") {
			lines = append(lines, piece.Text)
		}
	}
	return lines
}
