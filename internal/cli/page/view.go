package page

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/release"
)

// mostRows is the length of the longest list, unless the page would get too large by that.
const mostRows = 2000

// view is an overview as the templates take it.
type view struct {
	app.Overview
	Title, Version string
	// Folder is the project's, on a page for one.
	Folder string
	// HasMany says that the page is for any number of projects, so that each thing names its own.
	HasMany bool
	// room is how long a list may be.
	room int
	// folders has those of all projects and work trees, by their own names.
	folders map[string][]string
}

func viewOf(overview app.Overview, room int) view {
	v := view{Overview: overview, Version: release.Version, HasMany: overview.IsForAll || overview.IsFleet, room: room}
	switch {
	case overview.IsForAll:
		v.Title = "All projects on this machine"
	case overview.IsFleet:
		v.Title = "A fleet of " + phrase.Count(len(overview.Statuses), "project")
	default:
		v.Folder = overview.Statuses[0].Root
		v.Title = filepath.Base(v.Folder)
	}

	v.folders = map[string][]string{}
	for _, project := range overview.Projects {
		for _, folder := range project.Worktrees {
			v.folders[filepath.Base(folder)] = append(v.folders[filepath.Base(folder)], folder)
		}
	}
	return v
}

// list is the first items of some, and how many more there are.
type list[T any] struct {
	Items   []T
	LeftOut int
}

func first[T any](items []T, room int) list[T] {
	kept := min(len(items), room)
	return list[T]{items[:kept], len(items) - kept}
}

// projectName returns what the page calls the project in a folder. On a page for one project, that is nothing.
func (v view) projectName(dir string) string {
	if !v.HasMany {
		return ""
	}
	return v.folderName(cmp.Or(dir, "not known"))
}

// folderName returns a folder's own name, with as many of those above it as tell it from the page's others.
func (v view) folderName(dir string) string {
	name := filepath.Base(dir)
	isAlike := func(other string) bool {
		return other != dir && strings.HasSuffix(other, "/"+name)
	}
	for above := fspath.Dir(dir); above != fspath.Dir(above); above = fspath.Dir(above) {
		if !slices.ContainsFunc(v.folders[filepath.Base(dir)], isAlike) {
			break
		}
		name = fspath.Join(filepath.Base(above), name)
	}
	return name
}

// commandIn returns a command as it is run for the project at root.
func (v view) commandIn(root, command string) string {
	if !v.HasMany || root == "" {
		return command
	}
	// PowerShell 5.1 has no &&.
	joiner := " && "
	if fspath.Local.IsWindows {
		joiner = "; "
	}
	return fmt.Sprint("cd ", shell.Quote([]string{root}), joiner, command)
}

// phraseOrCode is a piece of a sentence.
type phraseOrCode struct {
	Text   string
	IsCode bool
}

// proseOf splits a message at its backquotes.
func proseOf(text string) []phraseOrCode {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return []phraseOrCode{{Text: text}}
	}
	pieces := make([]phraseOrCode, len(parts))
	for i, part := range parts {
		pieces[i] = phraseOrCode{part, i%2 == 1}
	}
	return pieces
}

// projectRow is one project among many.
type projectRow struct {
	app.ProjectStatus
	Name  string
	State status
	Total app.ProjectTotal
}

// ProjectRows returns the projects, those in the worst state first.
func (v view) ProjectRows() list[projectRow] {
	var rows []projectRow
	for _, project := range v.Statuses {
		row := projectRow{ProjectStatus: project, Name: v.projectName(cmp.Or(project.Root, project.Dir))}
		row.Total = v.totalOf(project)
		row.State = v.standingOf(project).answer(v.Made, isAllPaused(project))
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b projectRow) int { return cmp.Compare(a.State.Tone.rank(), b.State.Tone.rank()) })
	return first(rows, v.room)
}

func (v view) totalOf(project app.ProjectStatus) app.ProjectTotal {
	at := slices.IndexFunc(v.Projects, func(p app.ProjectTotal) bool { return p.Root == project.MainRoot })
	if at < 0 {
		return app.ProjectTotal{}
	}
	return v.Projects[at]
}

// workflowCard is a workflow of one project.
type workflowCard struct {
	app.WorkflowStatus
	Project string
}

// WorkflowCards returns the workflows of all projects. One may have a hundred steps, so it takes the room of ten rows.
func (v view) WorkflowCards() list[workflowCard] {
	var cards []workflowCard
	for _, project := range v.Statuses {
		for _, w := range project.Workflows {
			cards = append(cards, workflowCard{w, v.projectName(project.Root)})
		}
	}
	return first(cards, v.room/10)
}

// RuleRows returns the rules, those with the most decisions first.
func (v view) RuleRows() list[app.RuleTotal] {
	rules := slices.Clone(v.Rules)
	slices.SortStableFunc(rules, func(a, b app.RuleTotal) int {
		return cmp.Compare(b.Decisions()+b.Failed, a.Decisions()+a.Failed)
	})
	return first(rules, v.room)
}

// Stops returns the numbers of refusals and of questions.
func (v view) Stops() (stops struct{ Refused, Asked int }) {
	for _, rule := range v.Rules {
		stops.Refused += rule.Block
		stops.Asked += rule.Ask
	}
	return stops
}

// UnaskedLosses returns the number of calls that lost something which they didn't plainly ask for.
func (v view) UnaskedLosses() int {
	isExpected := func(entry app.Entry) bool { return entry.State == string(recovery.Expected) }
	return len(slices.DeleteFunc(slices.Clone(v.Losses), isExpected))
}
