package app

import (
	"cmp"
	"slices"
	"time"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/store/state"
)

// Overview is all that the page shows: a report, and where each of its projects stands now.
type Overview struct {
	Report
	// Made is when it was made.
	Made     time.Time
	Statuses []ProjectStatus
	// IsFleet says that it is of some folders that the person has named.
	IsFleet bool
}

// ProjectStatus is where a project stands in one work tree.
type ProjectStatus struct {
	Member
	// Root is empty for a folder that isn't there.
	Root string
	// MainRoot is the same for all work trees of a repository.
	MainRoot string
	// IsRepeated says that an earlier one is of the same repository, and so has the same journals and points.
	IsRepeated bool
	// Gates is the number in force.
	Gates     int
	Workflows []WorkflowStatus
	// Points are those of all its work trees, newest first.
	Points []PointStatus
}

// PointStatus is a recovery point, with how its losses stand now.
type PointStatus struct {
	Point
	// WasSurprise says that the call didn't plainly say what it would lose, so that the user was told.
	WasSurprise bool
	// Missing is what a restore would bring back now. IsRestored says that all is as the point has it.
	Missing    []string
	IsRestored bool
}

// Overview is [App.Report] with where each project stands. It tells progress how many have been looked at.
func (a App) Overview(since time.Time, all bool, progress func(done, all int)) (Overview, error) {
	report, err := a.Report(since, all)
	if err != nil {
		return Overview{}, err
	}

	overview := Overview{Report: report, Made: time.Now()}
	roots := []string{string(a.root)}
	if all {
		roots = nil
		for _, project := range overview.Projects {
			candidates := append([]string{project.Root}, project.Worktrees...)
			if at := slices.IndexFunc(candidates, disk.IsFolder); at >= 0 {
				roots = append(roots, candidates[at])
			}
		}
	}
	overview.Statuses = inParallel(roots, appAt(a.root).projectStatus, progress)
	return overview, nil
}

// FleetOverview is [App.Overview] for the projects in some folders.
func (a App) FleetOverview(dirs []string, since time.Time, progress func(done, all int)) Overview {
	overview := Overview{Statuses: inParallel(dirs, a.projectStatus, progress), Made: time.Now(), IsFleet: true}
	var repositories []repository
	isListed := map[string]bool{}
	for i, status := range overview.Statuses {
		overview.Statuses[i].measureLags()
		overview.Statuses[i].IsRepeated = isListed[status.MainRoot]
		if status.Root != "" && !isListed[status.MainRoot] {
			isListed[status.MainRoot] = true
			repositories = append(repositories, appAt(fspath.Of(status.Root)).repository())
		}
	}
	overview.Report = reportOn(since, repositories)
	return overview
}

// Fails reports whether any of its projects has an error.
func (o Overview) Fails() bool {
	return slices.ContainsFunc(o.Statuses, func(s ProjectStatus) bool { return s.Fails(false) })
}

func (a App) projectStatus(dir string) ProjectStatus {
	status := ProjectStatus{Member: a.member(dir)}
	one, err := a.in(dir)
	if err != nil {
		return status
	}

	status.Root = string(one.root)
	status.MainRoot = string(state.MainRoot(one.root))
	one = appAt(one.root)
	inForce := one.inForce()
	status.Gates = len(inForce.armed)
	if status.Gates > 0 {
		status.Workflows = workflowStatuses(inForce.Policy, engine.Live(one.root))
	}

	status.Points, err = one.pointStatuses()
	if err != nil {
		status.Findings = append(status.Findings, finding.Unreadable.In("",
			"the recovery points can't be listed: "+err.Error(), "see `harness restore`").With(finding.Warning))
	}
	return status
}

func (a App) pointStatuses() ([]PointStatus, error) {
	finder := a.finder()
	all, err := finder.All()
	lacksOf := finder.Lacks()
	var statuses []PointStatus
	for _, found := range all {
		status := PointStatus{Point: a.pointOf(found, lacksOf(found)), WasSurprise: found.End != nil && found.End.Told}
		if len(status.Lost) > 0 {
			plan, planErr := finder.PlanRestore(found, recovery.Choice{})
			err = cmp.Or(err, planErr)
			status.Missing, status.IsRestored = missingIn(plan, a.root)
		}
		statuses = append(statuses, status)
	}
	return statuses, err
}

// missingIn names what a restore would bring back, from root. It also reports whether all is in place.
func missingIn(plan *recovery.Plan, root fspath.Path) (names []string, isInPlace bool) {
	isInPlace = true
	take := func(name string, progress recovery.Progress) {
		isInPlace = isInPlace && progress.IsInPlace
		if progress.IsDue() {
			names = append(names, name)
		}
	}

	for _, step := range plan.Files {
		take(root.Shown(step.File.Path), step.Progress)
	}

	for _, step := range plan.Refs {
		take(step.Ref.String(), step.Progress)
	}
	return slices.Compact(names), isInPlace
}

// SavePage keeps a page where only the person can read it, in place of the last one of its subject, and returns its
// path.
func SavePage(overview Overview, content []byte) (string, error) {
	subject := "all"
	if overview.IsFleet {
		subject = "fleet"
	} else if !overview.IsForAll {
		subject = state.Key(overview.Statuses[0].Root)
	}
	folder, name := state.Home().Pages(), "report-"+subject+".html"
	if err := folder.Save(name, content); err != nil {
		return "", finding.WriteFailed.In("", "the page can't be saved: "+err.Error(),
			"print it with --format html, into a file of your choice")
	}
	return folder.Path(name), nil
}
