package app

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/apply/gatebin"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/verify"
)

// Outcome is a plan, and what became of it.
type Outcome struct {
	*install.Plan
	// Written says that the plan was carried out.
	Written bool `json:"written"`
	// GateBinary is its path, if it was laid down.
	GateBinary string `json:"gate_binary,omitempty"`
	// Derived are the gates of the workflows' steps.
	Derived []Derived `json:"derived"`
	// Purged lists what was removed from this machine.
	Purged []string     `json:"purged,omitempty"`
	Site   project.Site `json:"-"`
	// Elsewhere says that the person doesn't stand in the site's root, from which files are named.
	Elsewhere bool `json:"-"`
}

func (a App) outcome(plan *install.Plan, derived []Derived) Outcome {
	return Outcome{Plan: plan, Derived: append([]Derived{}, derived...), Site: a.site, Elsewhere: a.dir != a.site.Root}
}

// Refused reports whether something keeps the plan from being carried out.
func (o Outcome) Refused() bool { return o.Findings.Has(finding.Error) }

// Pending reports whether a committed file would change, or has drifted.
func (o Outcome) Pending() bool { return len(o.Files) > 0 || o.Refused() }

// Request is how a person asks for an apply.
type Request struct {
	install.Options
	// Update takes the latest commit of each base, in place of the pinned one.
	Update bool
}

// manifest returns a manifest that can be applied, with its warnings.
func (a App) manifest(request Request) (*manifest.Manifest, finding.List, error) {
	if request.Update {
		m, err := a.site.Load(project.Latest)
		if err != nil {
			return nil, nil, err
		}
		return a.applicable(m, verify.Check(a.site, m))
	}
	return a.applicable(verify.Validate(a.site))
}

// applicable adds the package check to a manifest's findings, and fails on any error.
func (a App) applicable(m *manifest.Manifest, findings finding.List) (*manifest.Manifest, finding.List, error) {
	if findings.Has(finding.Error) {
		return nil, nil, findings
	}
	for _, f := range verify.Package(a.site, m) {
		// The run bit is there by now, and git learns of it with the next commit.
		if f.ID == finding.NotExecutable {
			f.Severity = finding.Warning
		}
		findings = append(findings, f)
	}
	return m, findings, nil
}

// Preview returns what Apply would do. It writes nothing and runs nothing.
func (a App) Preview(request Request) (Outcome, error) {
	m, warnings, err := a.manifest(request)
	if err != nil {
		return Outcome{}, err
	}
	plan, err := install.PlanApply(a.site, m, request.Options)
	if err != nil {
		return Outcome{}, err
	}
	plan.Findings = append(plan.Findings, warnings...)
	return a.outcome(plan, derived(m)), nil
}

// Apply makes the project agree with its manifest, and lays down the gate binary.
func (a App) Apply(request Request) (Outcome, error) {
	m, warnings, err := a.manifest(request)
	if err != nil {
		return Outcome{}, err
	}
	return a.apply(m, warnings, request.Options, func(*install.Plan) error { return nil })
}

// apply lets extend add to the plan before it is written.
func (a App) apply(m *manifest.Manifest, warnings finding.List, options install.Options, extend func(*install.Plan) error) (Outcome, error) {
	if err := hosts.CheckRoot(a.site); err != nil {
		return Outcome{}, err
	}
	for _, unmet := range verify.Requires(a.site.Root, m) {
		if options.Force {
			unmet.Severity = finding.Warning
		} else {
			unmet.Fix += ", or apply anyway with --force"
		}
		warnings = append(warnings, unmet)
	}
	outcome := a.outcome(nil, derived(m))
	var err error
	outcome.Plan, err = install.Run(a.site, func() (*install.Plan, error) {
		plan, err := install.PlanApply(a.site, m, options)
		if err == nil {
			err = extend(plan)
		}
		if err != nil {
			return nil, err
		}
		// The binary comes first, so that no entry is ever wired without it.
		if plan.Findings = append(plan.Findings, warnings...); !plan.Findings.Has(finding.Error) {
			outcome.GateBinary, err = layGate(m, plan, options.Force)
		}
		return plan, err
	})
	if err != nil {
		return Outcome{}, err
	}
	outcome.Written = !outcome.Refused()
	for i, f := range outcome.Findings {
		if f.ID == finding.SnapshotUnreadable && outcome.Written {
			outcome.Findings[i] = f.ID.In(f.File, "the snapshot couldn't be read, and was rebuilt", "commit it").With(finding.Info)
		}
	}
	var obstacles finding.List
	if outcome.Written && len(outcome.Files) > 0 {
		obstacles = verify.Committable(a.site, m)
	}
	for _, h := range hosts.Listed(m) {
		obstacles = append(obstacles, h.Obstacles(a.root)...)
	}
	for _, obstacle := range obstacles {
		outcome.Findings = append(outcome.Findings, obstacle.With(finding.Warning))
	}
	return outcome, nil
}

// layGate lays down the gate binary if that is needed, and then returns its path.
func layGate(m *manifest.Manifest, plan *install.Plan, force bool) (string, error) {
	if len(gate.Events(m)) == 0 {
		return "", nil
	}
	switch condition, theirs := gatebin.Inspect(force); {
	case condition == gatebin.Current:
		return "", nil
	case condition == gatebin.Newer && !force:
		plan.Findings = append(plan.Findings, verify.NewerGate(theirs))
		return "", nil
	}
	if err := gatebin.Lay(); err != nil {
		return "", finding.WriteFailed.In(state.GateBinary(), "the gate binary can't be written, so nothing was changed: "+err.Error(),
			"free some space, or point XDG_DATA_HOME at a folder that you can write to")
	}
	return state.GateBinary(), nil
}

// Undo takes back the last apply or uninstall.
func (a App) Undo() (Outcome, error) {
	return a.run(func() (*install.Plan, error) { return install.PlanUndo(a.site) })
}

func (a App) run(plan func() (*install.Plan, error)) (Outcome, error) {
	done, err := install.Run(a.site, plan)
	if err != nil {
		return Outcome{}, err
	}
	outcome := a.outcome(done, nil)
	outcome.Written = !outcome.Refused()
	return outcome, nil
}

// Removal says how much Uninstall takes back.
type Removal struct {
	install.Options
	// GatesOnly leaves the manifest's own hooks, and Purge also clears this machine.
	GatesOnly, Purge bool
}

// Uninstall takes back what harness added. It needs no sound manifest.
func (a App) Uninstall(removal Removal) (Outcome, error) {
	m, err := a.site.Load(project.Offline)
	if err != nil {
		m = nil
	}
	outcome, err := a.run(func() (*install.Plan, error) {
		return install.PlanUninstall(a.site, m, removal.GatesOnly, removal.Options)
	})
	if err != nil || !removal.Purge || outcome.Refused() {
		return outcome, err
	}
	outcome.Purged = slices.DeleteFunc([]string{state.GateBinary(), state.Dir()}, func(path string) bool { return !disk.Exists(path) })
	for _, path := range outcome.Purged {
		if err := os.RemoveAll(path); err != nil {
			return Outcome{}, err
		}
	}
	_ = os.Remove(filepath.Dir(state.GateBinary())) // it fails unless the folder is empty
	return outcome, nil
}
