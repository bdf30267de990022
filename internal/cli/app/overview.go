package app

import (
	"slices"
	"time"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/store/state"
)

// Overview is all that the page shows: a report, and where each of its projects stands now.
type Overview struct {
	Report
	Time      time.Time
	Standings []Standing
	// IsFleet says that it is of some folders that the person has named.
	IsFleet bool
}

// Standing is where a project stands in one work tree.
type Standing struct {
	Member
	// Root is empty for a folder that isn't there.
	Root string
	// Gates is the number in force.
	Gates     int
	Workflows []WorkflowStatus
	// Points are those of all its work trees, newest first.
	Points []Point
}

// Overview is [App.Report] with where each project stands. It tells progress how many have been looked at.
func (a App) Overview(since time.Time, all bool, progress func(done, all int)) Overview {
	overview := Overview{Report: a.Report(since, all), Time: time.Now()}
	roots := []string{a.root}
	if all {
		roots = nil
		for _, project := range overview.Projects {
			candidates := append([]string{project.Root}, project.Worktrees...)
			if at := slices.IndexFunc(candidates, disk.IsFolder); at >= 0 {
				roots = append(roots, candidates[at])
			}
		}
	}
	overview.Standings = inParallel(roots, a.standing, progress)
	return overview
}

// FleetOverview is [App.Overview] for the projects in some folders.
func (a App) FleetOverview(dirs []string, since time.Time, progress func(done, all int)) Overview {
	overview := Overview{Standings: inParallel(dirs, a.standing, progress), Time: time.Now(), IsFleet: true}
	var repositories []repository
	isListed := map[string]bool{}
	for _, standing := range overview.Standings {
		if standing.Root == "" || isListed[state.MainRoot(standing.Root)] {
			continue
		}
		isListed[state.MainRoot(standing.Root)] = true
		repositories = append(repositories, a.at(standing.Root).repository())
	}
	overview.Report = a.report(since, repositories)
	return overview
}

// Fails reports whether any of its projects has an error.
func (o Overview) Fails() bool {
	return slices.ContainsFunc(o.Standings, func(s Standing) bool { return s.Fails(false) })
}

func (a App) standing(dir string) Standing {
	standing := Standing{Member: a.member(dir)}
	one, err := a.in(dir)
	if err != nil {
		return standing
	}
	standing.Root = one.root
	standing.Gates = len(armedIn(one.inForce()))
	// Where there is no policy to be read, doctor has said why.
	if p, err := one.policy(); err == nil && standing.Gates > 0 {
		standing.Workflows = workflowStatuses(p, engine.Live(one.root))
	}
	listed, err := one.Points()
	standing.Points = listed.Points
	if err != nil {
		standing.Findings = append(standing.Findings, finding.Unreadable.In("",
			"the recovery points can't be listed: "+err.Error(), "see `harness restore`").With(finding.Warning))
	}
	return standing
}

// SavePage keeps a page where only the person can read it, in place of the last one of its subject, and returns its
// path.
func SavePage(overview Overview, content []byte) (string, error) {
	subject := "all"
	if overview.IsFleet {
		subject = "fleet"
	} else if !overview.IsForAll {
		subject = state.Key(overview.Standings[0].Root)
	}
	folder, name := state.Home().Pages(), "report-"+subject+".html"
	if err := folder.Save(name, content); err != nil {
		return "", finding.WriteFailed.In("", "the page can't be saved: "+err.Error(),
			"print it with --format html, into a file of your choice")
	}
	return folder.Path(name), nil
}
