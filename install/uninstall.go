package install

import (
	"slices"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/snapshot"
	"github.com/harness/harness/manifest"
)

// PlanUninstall plans to take back what harness added to the project at root,
// or with gatesOnly all but the manifest's own hooks. The manifest may be nil: it
// only helps to recognise entries when the snapshot is lost.
func PlanUninstall(root string, m *manifest.Manifest, gatesOnly bool, options Options) (*Plan, error) {
	last, err := readRecord(root)
	if err != nil {
		return nil, err
	}
	p := newPlan(root, options)
	next := &snapshot.Snapshot{Version: snapshot.Version, Policy: last.policyWithoutGates(), Hosts: map[manifest.Host]snapshot.File{}}
	for _, h := range host.All() {
		if err := p.planHost(h, last, goal{declared: entriesOf(h, m), uninstall: true, keepHooks: gatesOnly}, next); err != nil {
			return nil, err
		}
	}
	if err := p.planLauncher(last, nil, true); err != nil {
		return nil, err
	}
	if len(next.Hosts) == 0 {
		next = nil
	}
	if err := p.planAttributes(next != nil); err != nil {
		return nil, err
	}
	p.planSnapshot(last, next)
	p.Policy = slices.DeleteFunc(manifest.Diff(last.policy(), last.policyWithoutGates()), func(c manifest.Change) bool { return c.Action != manifest.Removed })
	return p, nil
}
