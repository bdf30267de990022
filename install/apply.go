package install

import (
	"cmp"

	"github.com/harness/harness/internal/apply/gatebin"
	"github.com/harness/harness/internal/check/validate"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// ApplyOptions say how to apply. The zero value is `harness apply`.
type ApplyOptions struct {
	// With Force, Apply also goes on despite unmet requires, and replaces a newer gate binary.
	Options
	// Update takes the latest commit of each base, in place of the pinned one.
	Update bool
	// Edit, if set, returns the manifest's next text, as [manifest.Manifest.Set] does. That is what is applied, and it is
	// written in the same transaction.
	Edit func(*manifest.Manifest) ([]byte, error)
	// Harness is the harness program that supplies the gate binary, where this machine has none or an older one. It must
	// be of this release or a later one. By default it is looked up on PATH. A gate binary that answers with this
	// release's version stays, even with Force: only harness itself has the bytes to compare it with.
	Harness string
	// Project is the root in which the hosts' trust and switches are checked. By default, it is the site's.
	Project string
}

// Applied is the result of [Apply].
type Applied struct {
	// Plan is what was written. Its findings also hold the warnings about the manifest, and what the hosts have yet to
	// trust.
	*Plan
	Manifest *manifest.Manifest
	// GateBinary is its path, if it was laid down.
	GateBinary string
}

// Apply does all that `harness apply` does: it checks the site's manifest, lays down the gate binary, and writes the
// hosts' files, the launcher and the snapshot as one transaction.
//
// With an error, no file of the project has changed. Where something stands in the way of a sound manifest, as drift
// does, the result comes with the error, and has the plan that wasn't written.
func Apply(site Site, options ApplyOptions) (*Applied, error) {
	site, err := project.Resolve(site)
	if err != nil {
		return nil, err
	}
	edit, warnings, err := validate.ForApply(site, options.Update, options.Edit)
	if err != nil {
		return nil, err
	}
	if err := hosts.CheckRoot(site); err != nil {
		return nil, err
	}
	applied := &Applied{Manifest: edit.Manifest}
	warnings = append(warnings, unmetRequirements(site, edit.Manifest, options.Force)...)
	applied.Plan, err = Run(site, func() (*Plan, error) {
		plan, err := PlanApply(site, edit.Manifest, options.Options)
		if err == nil && options.Edit != nil {
			err = plan.editManifest(edit.Before, edit.After)
		}
		if err != nil {
			return nil, err
		}
		plan.Findings = append(plan.Findings, warnings...)
		// The binary comes first, so that no entry is ever wired without it.
		if !plan.Findings.Has(finding.Error) && len(gate.Events(edit.Manifest)) > 0 {
			applied.GateBinary, err = plan.layGate(options.Harness)
		}
		return plan, err
	})
	if err != nil {
		return nil, err
	}
	if applied.Findings.Has(finding.Error) {
		applied.warnOf(obstacles(edit.Manifest, cmp.Or(options.Project, site.Root)))
		return applied, finding.Refusal(applied.Findings.Only(finding.Error))
	}
	for i, f := range applied.Findings {
		if f.ID == finding.SnapshotUnreadable {
			applied.Findings[i] = f.ID.In(f.File,
				"the snapshot couldn't be read, and was rebuilt", "commit it").With(finding.Info)
		}
	}
	if len(applied.Files) > 0 {
		applied.warnOf(validate.Committable(site, edit.Manifest))
	}
	applied.warnOf(obstacles(edit.Manifest, cmp.Or(options.Project, site.Root)))
	return applied, nil
}

func unmetRequirements(site Site, m *manifest.Manifest, force bool) finding.List {
	findings := validate.Requires(site.Root, m)
	for i := range findings {
		if force {
			findings[i].Severity = finding.Warning
		} else {
			findings[i].Fix += ", or apply anyway with --force"
		}
	}
	return findings
}

func obstacles(m *manifest.Manifest, root string) finding.List {
	var findings finding.List
	for _, h := range hosts.Listed(m) {
		findings = append(findings, h.Obstacles(root)...)
	}
	return findings
}

// warnOf adds what keeps the hooks from working, and doesn't keep them from being wired.
func (a *Applied) warnOf(findings finding.List) {
	for _, f := range findings {
		a.Findings = append(a.Findings, f.With(finding.Warning))
	}
}

// layGate lays down the gate binary if that is needed, and then returns its path.
func (p *Plan) layGate(harness string) (string, error) {
	condition, theirs := gatebin.Inspect(p.options.Force)
	if condition == gatebin.Current {
		return "", nil
	}
	if condition == gatebin.Newer && !p.options.Force {
		p.Findings = append(p.Findings, gatebin.NewerFinding(theirs))
		return "", nil
	}
	path := state.GateBinary()
	if release.IsHarness {
		if err := gatebin.Lay(); err != nil {
			return "", finding.WriteFailed.In(path, "the gate binary can't be written, so nothing was changed: "+err.Error(),
				"free some space, or point XDG_DATA_HOME at a folder that you can write to")
		}
	} else if err := gatebin.LayFrom(cmp.Or(harness, "harness")); err != nil {
		return "", finding.GateMissing.In(path,
			"no harness could supply the gate binary, so nothing was changed: "+err.Error(),
			"put harness "+release.Version+" or later on PATH, or name it in ApplyOptions.Harness")
	}
	return path, nil
}
