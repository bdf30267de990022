package install

import (
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/manifest"
)

// CheckRoot refuses a project whose settings file is the person's own, where its hooks would run in every other
// project.
//
// Deprecated: [Apply] and [PlanApply] make this check themselves.
func CheckRoot(site Site) error { return hosts.CheckRoot(site) }

// PlanEdit plans to change only the manifest.
//
// Deprecated: This is how `harness adopt` writes. Use [Apply] with [ApplyOptions.Edit].
func PlanEdit(site Site, before, after []byte) (*Plan, error) {
	p := newPlan(site, Options{})
	p.editsOnlyManifest = true
	return p, p.editManifest(before, after)
}

// EditManifest adds a change of the manifest itself to the plan.
//
// Deprecated: Use [Apply] with [ApplyOptions.Edit].
func (p *Plan) EditManifest(before, after []byte) error { return p.editManifest(before, after) }

// Survey is [PlanApply] for its [Plan.Sightings].
//
// Deprecated: This is how package migrate finds hooks. Use migrate.Adopt.
func Survey(site Site, m *manifest.Manifest) (*Plan, error) {
	return planApply(site, m, Options{FollowLinks: true}, planMode{surveys: true})
}

// Sightings returns those in the files that the plan has read.
//
// Deprecated: Use migrate.Adopt.
func (p *Plan) Sightings() []Sighting { return p.sightings }

// Sighting is a hook that the manifest doesn't account for: someone else's, or
// one of its own that has drifted.
//
// Deprecated: Use migrate.Adopt.
type Sighting struct {
	Target host.Target
	// Entry is as it stands in the file. A removed hook has none.
	Entry host.Wired
	Place finding.Place
	// Hook and Drift are set for one of the manifest's own.
	Hook  manifest.Name
	Drift Drift
}

// StaleSections returns the sections whose text in a file is not their source's.
//
// Deprecated: This is how package verify checks them. Use verify.Contracts.
func StaleSections(site Site, m *manifest.Manifest) finding.List { return staleSections(site, m) }
