package install

import (
	"cmp"
	"slices"

	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// PlanUninstall plans to take back what harness added to a site, or with
// gatesOnly just the gates. The manifest may be nil: it only helps to recognise
// entries when the snapshot is lost.
func PlanUninstall(site Site, m *manifest.Manifest, gatesOnly bool, options Options) (*Plan, error) {
	p := newPlan(site, options)
	p.mode.uninstall, p.mode.gatesOnly = true, gatesOnly
	last, next, err := p.begin(m)
	if err != nil {
		return nil, err
	}

	remaining, err := last.policyWithoutGates()
	if err != nil {
		return nil, err
	}

	next.Policy = remaining
	err = cmp.Or(p.planHosts(&project.Tree{Site: site}, last, m, next),
		p.planTexts(last, nil, next), p.planLauncher(last, nil))
	switch {
	case len(next.Hosts)+len(next.Texts) == 0:
		err = cmp.Or(err, p.planBaseFiles(last, nil, next))
		next = nil
	case last.snapshot != nil:
		// The hooks and sections that remain may need them.
		next.BaseFiles = last.snapshot.BaseFiles
	}

	if err = cmp.Or(err, p.planForGit(next != nil)); err != nil {
		return nil, err
	}

	p.planSnapshot(last, next)
	p.planLocalCopy(nil)
	p.Findings = append(p.Findings, p.local.faults...)
	p.Policy = slices.DeleteFunc(manifest.Diff(last.policy(), remaining), func(c manifest.Change) bool {
		return c.Action != manifest.Removed
	})
	return p, nil
}
