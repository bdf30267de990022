package install

import (
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/manifest"
)

// Sighting is a hook that the manifest doesn't account for: someone else's, or one of its own that has drifted.
type Sighting struct {
	Target host.Target
	// Entry is as it stands in the file. A removed hook has none.
	Entry host.Wired
	Place finding.Place
	// Hook and Drift are set for one of the manifest's own.
	Hook  manifest.Name
	Drift Drift
}

// Survey returns the hooks in a site's files that its manifest doesn't account for, and what an apply would change.
// Package migrate adopts from these.
func Survey(site Site, m *manifest.Manifest) ([]Sighting, []Change, error) {
	plan := newPlan(site, Options{FollowLinks: true})
	plan.mode.surveys = true
	if _, err := plan.planApply(m); err != nil {
		return nil, nil, err
	}
	return plan.sightings, plan.Changes, nil
}

func (m *merge) survey(claims []*claim) {
	if !m.goal.surveyed {
		return
	}

	for _, c := range claims {
		if change := m.change(c, Update); change.Drift != "" && c.want != nil && c.want.Hook != "" {
			seen := Sighting{Target: m.target, Place: change.Place, Hook: change.Hook, Drift: change.Drift}
			if c.slot != nil {
				seen.Entry = c.slot.Wired
			}
			m.seen = append(m.seen, seen)
		}
	}

	for _, event := range host.Events(m.doc) {
		for _, s := range m.slotsOf(event) {
			if !s.taken {
				m.seen = append(m.seen, Sighting{Target: m.target, Entry: s.Wired, Place: host.PlaceOf(m.file.Name, s.Node)})
			}
		}
	}
}
