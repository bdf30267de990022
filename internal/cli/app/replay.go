package app

import (
	"time"

	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/replay"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/templates"
)

// Replayed is the result of replay.
type Replayed struct {
	replay.Result
	// Manifest names the one that judged. Without one, that was what init would write, and this is empty.
	Manifest string `json:"manifest"`
	// Changed says that only the calls are listed which the policy in force decides otherwise, and Applied that there is
	// such a policy.
	Changed bool `json:"changed"`
	Applied bool `json:"applied"`
	// Scope is the manifest's.
	Scope project.Scope `json:"-"`
}

// Replay judges the project's past calls by the manifest, applied or not. With changed, it keeps only those that the
// policy in force decides otherwise.
func (a App) Replay(since time.Time, changed bool, progress func(done, all int)) (Replayed, error) {
	inForce := policy.Load(a.site)
	replayed := Replayed{Changed: changed, Applied: inForce.Exists(), Scope: a.site.Scope}

	load := a.starterManifest
	if a.site.Has(a.site.Manifest()) {
		replayed.Manifest = a.site.Manifest()
		load = func() (*manifest.Manifest, error) { return a.site.Load(project.Pinned) }
	}
	m, err := load()
	if err != nil {
		return Replayed{}, err
	}

	request := replay.Request{
		Roots:    state.Home().Roots(a.root),
		Since:    since,
		Policy:   policy.Of(m),
		Scope:    a.site.Scope,
		Progress: progress,
	}

	if changed {
		request.InForce = inForce
	}

	replayed.Result = replay.Run(request)
	return replayed, nil
}

// starterManifest returns what init would write.
func (a App) starterManifest() (*manifest.Manifest, error) {
	starter, err := templates.StarterNamed("starter", a.site)
	if err != nil {
		return nil, err
	}
	content, _, err := withFittingRecipes(a.site, starter.Manifest)
	if err != nil {
		return nil, err
	}
	return a.site.Parse(content, project.Pinned)
}
