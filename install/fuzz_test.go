package install

import (
	"testing"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

// FuzzPlan plans with any snapshot and any settings file, both of which a clone chooses.
func FuzzPlan(f *testing.F) {
	const text = sample + `settings: {claude: {"": {"-": [1]}, env: {A: b}}}`
	p := scratch.New(f)
	site := Site{Root: p.Root}
	p.Write(settings, `{"env": {}, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "chime"}]}]}}`)
	must(f, tryApply(p, text))
	f.Add(p.Read(site.Snapshot()), p.Read(settings))
	m, _ := manifest.Parse(manifest.FileName, []byte(text))
	f.Fuzz(func(t *testing.T, snapshot, file string) {
		p := scratch.In(t, p.Root)
		p.Write(site.Snapshot(), snapshot)
		p.Write(settings, file)
		apply, _ := PlanApply(site, m, Options{Force: true})
		uninstall, _ := PlanUninstall(site, m, false, Options{Force: true})
		for _, plan := range []*Plan{apply, uninstall} {
			if plan == nil || plan.Findings.Has(finding.Error) {
				continue
			}
			for _, planned := range plan.Files {
				if _, inside := fspath.Of(p.Root).NameOf(fspath.Of(planned.path)); !inside || project.InGit(planned.Name) {
					t.Errorf("the plan writes %s", planned.path)
				}
			}
		}
	})
}
