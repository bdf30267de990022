package install

import (
	"encoding/json"
	"fmt"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/snapshot"
	"github.com/harness/harness/internal/state"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/templates"
)

// Options are the permissions that a person gives on the command line.
type Options struct {
	// Force overwrites or removes what was edited since the last apply.
	Force bool
	// FollowLinks permits writing through a link that leaves the project.
	FollowLinks bool
}

// Plan is what a verb would do to a project.
type Plan struct {
	// Policy is how the manifest differs from the one last applied.
	Policy []manifest.Change `json:"policy"`
	// Changes are by entry. They include drift, with what --force would do about it.
	Changes []Change `json:"changes"`
	// Files are those whose bytes would change.
	Files []File `json:"files"`
	// Findings of severity error keep the plan from being written.
	Findings finding.List `json:"findings"`

	root    string
	options Options
	// applied is the snapshot that stands once the plan is written, with today's neighbours.
	applied *snapshot.Snapshot
	// final says that the plan can't be undone, being an undo itself.
	final bool
}

// Action is what a plan does to an entry or a file.
type Action string

// The actions of a plan.
const (
	Add    Action = "add"
	Update Action = "update"
	Remove Action = "remove"
)

// Drift is what someone else did to an entry since the last apply.
type Drift string

// The kinds of drift.
const (
	Edited  Drift = "edited"
	Removed Drift = "removed"
)

// Change is one entry that a plan adds, updates or removes.
type Change struct {
	Action Action `json:"action"`
	Drift  Drift  `json:"drift,omitempty"`
	finding.Place
	// Event is empty for the launcher, and Hook for the launcher and the gate's entries.
	Event  string          `json:"event,omitempty"`
	Hook   manifest.Name   `json:"hook,omitempty"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

// String names the entry.
func (c Change) String() string {
	switch {
	case c.Event == "":
		return "the launcher"
	case c.Hook == "":
		return "the gate's " + c.Event + " entry"
	}
	return fmt.Sprintf("hook %s (%s)", c.Hook, c.Event)
}

func newPlan(root string, options Options) *Plan {
	return &Plan{Policy: []manifest.Change{}, Changes: []Change{}, Files: []File{}, Findings: finding.List{}, root: root, options: options}
}

// PlanApply plans to make the project at root, an absolute path without links,
// agree with a manifest that has no faults.
func PlanApply(root string, m *manifest.Manifest, options Options) (*Plan, error) {
	if err := CheckRoot(root); err != nil {
		return nil, err
	}
	last, err := readRecord(root)
	if err != nil {
		return nil, err
	}
	p := newPlan(root, options)
	if openBackup(state.Project(root), pendingFolder) != nil {
		p.Findings = append(p.Findings, finding.Interrupted.In("", "an apply is running, or was interrupted",
			"run `harness apply`, which finishes it or takes it back").With(finding.Warning))
	}
	p.Policy = manifest.Diff(last.policy(), m.Policy())
	next := &snapshot.Snapshot{Version: snapshot.Version, Policy: m.Policy(), Hosts: map[manifest.Host]snapshot.File{}}
	var launcher []byte
	if len(gate.Events(m)) > 0 {
		launcher = templates.Launcher(m)
		next.Launcher = snapshot.FingerprintOf(string(launcher))
	}
	if err := p.planAttributes(true); err != nil {
		return nil, err
	}
	if err := p.planLauncher(last, launcher, false); err != nil {
		return nil, err
	}
	for _, h := range host.All() {
		wanted := entriesOf(h, m)
		if err := p.planHost(h, last, goal{wanted: wanted, declared: wanted}, next); err != nil {
			return nil, err
		}
	}
	p.planSnapshot(last, next)
	for _, c := range p.Changes {
		if c.Drift != "" && !options.Force {
			p.Findings = append(p.Findings, finding.Drift.At(c.Place, fmt.Sprintf("%s was %s since the last apply", c, c.Drift), driftFix(c)))
		}
	}
	return p, nil
}

// EditManifest adds a change of the manifest itself to the plan, so that it is
// written, and undone, together with what follows from it.
func (p *Plan) EditManifest(before, after []byte) error {
	file, err := readFile(p.root, manifest.FileName, manifest.MaxSize)
	if err != nil {
		return err
	}
	if !same(file.Before, before) {
		return changedMeanwhile(file.Name)
	}
	file.After = after
	p.write(file)
	return nil
}

func driftFix(c Change) string {
	const restore = "run `harness apply --force` to restore it"
	switch {
	case c.Action == Remove:
		return "run `harness apply --force` to remove it"
	case c.Hook == "":
		return restore
	}
	return restore + ", or make the same change in " + manifest.FileName
}

// entriesOf returns what a manifest wires on a host.
func entriesOf(h host.Host, m *manifest.Manifest) []snapshot.Entry {
	if m == nil || !m.Lists(h.Name()) {
		return nil
	}
	var entries []snapshot.Entry
	for _, kind := range gate.Events(m) {
		entries = append(entries, snapshot.Entry{Entry: h.GateEntry(kind)})
	}
	for i := range m.Hooks {
		if hook := &m.Hooks[i]; hook.RunsOn(h.Name()) {
			entries = append(entries, snapshot.Entry{Hook: hook.Name, Entry: h.HookEntry(hook)})
		}
	}
	return entries
}

// planHost plans one host's settings file, and records in next what harness then owns in it.
func (p *Plan) planHost(h host.Host, last *record, g goal, next *snapshot.Snapshot) error {
	if len(g.wanted) == 0 && last.snapshot != nil && len(last.snapshot.Hosts[h.Name()].Entries) == 0 {
		return nil
	}
	file, err := readFile(p.root, h.File(), host.MaxSettings)
	if err != nil {
		return err
	}
	doc, faults := h.Load(file.Name, file.Before)
	if doc == nil {
		if len(g.wanted) == 0 && !last.exists() {
			return nil
		}
		return faults
	}
	m := &merge{host: h, file: file, doc: doc, goal: g, force: p.options.Force}
	owned, err := m.run(last)
	if err != nil {
		return err
	}
	if len(owned.Entries) > 0 {
		next.Hosts[h.Name()] = owned
	}
	if loaded, faults := h.Load(file.Name, file.After); loaded == nil {
		for i := range faults {
			faults[i].Message = "after this change, " + faults[i].Message
		}
		return faults
	}
	p.Changes, p.Findings = append(p.Changes, m.changes...), append(p.Findings, m.notes...)
	p.write(file)
	return nil
}

// planSnapshot plans to store next, or to remove the snapshot if next is nil.
func (p *Plan) planSnapshot(last *record, next *snapshot.Snapshot) {
	p.applied = next
	file := last.file
	switch {
	case next == nil:
		file.After = nil
	case last.snapshot == nil || !last.snapshot.SameClaims(next):
		file.After = next.Bytes()
	}
	if last.damage != nil && next != nil {
		p.Findings = append(p.Findings, finding.SnapshotUnreadable.In(project.Snapshot,
			fmt.Sprintf("the snapshot can't be read, since %v", last.damage), "`harness apply` rebuilds it").With(finding.Warning))
	}
	p.write(file)
}
