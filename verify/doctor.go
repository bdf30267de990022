package verify

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/gatebin"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/state"
	"github.com/harness/harness/manifest"
)

const runApply = "run `harness apply`"

// checkup is what the doctor's checks look at.
type checkup struct {
	root     string
	manifest *manifest.Manifest
	// plan is what an apply would do.
	plan *install.Plan
	// armed are the gates in force, which may differ from the manifest's.
	armed []gate.Summary
}

// wiringChecks run on a project that has been applied.
var wiringChecks = []func(checkup) finding.List{
	checkup.pending, checkup.launcher, checkup.gateBinary, checkup.unwired, checkup.failures, checkup.amnesia, checkup.paused,
}

// Doctor returns what would keep hooks and gates from firing for an agent that is
// started in dir, in the project at root. The project needs no manifest.
func Doctor(root, dir string) finding.List {
	applied := disk.Exists(filepath.Join(root, project.Snapshot))
	m, findings := Validate(root)
	if len(findings) == 1 && findings[0].ID == finding.NoManifest && !applied {
		findings[0].Severity = finding.Info
	}
	hosts := host.All()
	if m != nil {
		hosts = host.Listed(m)
		findings = slices.Concat(findings, Requires(root, m), wiring(root, m, applied))
	}
	for _, h := range hosts {
		findings = slices.Concat(findings, checkSettings(root, h), h.Obstacles(root, dir))
	}
	for i := range findings {
		if findings[i].ID == finding.SettingsIgnored {
			findings[i].Severity = finding.Error
		}
	}
	return findings.Sorted()
}

func wiring(root string, m *manifest.Manifest, applied bool) finding.List {
	plan, err := install.PlanApply(root, m, install.Options{FollowLinks: true})
	switch {
	case err != nil:
		return finding.From(err)
	case !applied:
		return finding.List{finding.ManifestNotApplied.In(manifest.FileName,
			"the manifest has not been applied: there is no "+project.Snapshot, runApply)}
	}
	var findings finding.List
	for _, f := range plan.Findings {
		if f.ID != finding.WriteFailed {
			findings = append(findings, f.With(finding.Error))
		}
	}
	c := checkup{root, m, plan, gate.Armed(gate.InForce(root))}
	for _, check := range wiringChecks {
		findings = append(findings, check(c)...)
	}
	return findings
}

// planned returns the plan's change to a file, or nil.
func (c checkup) planned(name string) *install.File {
	if at := slices.IndexFunc(c.plan.Files, func(f install.File) bool { return f.Name == name }); at >= 0 {
		return &c.plan.Files[at]
	}
	return nil
}

func (c checkup) reported(id finding.ID, file string) bool {
	return slices.ContainsFunc(c.plan.Findings, func(f finding.Finding) bool { return f.ID == id && f.File == file })
}

func (c checkup) pending() finding.List {
	if c.reported(finding.SnapshotUnreadable, project.Snapshot) {
		return nil
	}
	if changes := c.plan.Policy; len(changes) > 0 {
		what := changes[0].Path
		if len(changes) > 1 {
			what += fmt.Sprintf(" and %d more", len(changes)-1)
		}
		return finding.List{finding.ManifestNotApplied.In(manifest.FileName,
			"the manifest differs from the policy in force, in "+what, "see `harness diff`, then "+runApply)}
	}
	var findings finding.List
	for _, change := range c.plan.Changes {
		if change.Drift == "" {
			findings = append(findings, finding.ManifestNotApplied.At(change.Place, fmt.Sprintf("apply would %s %s", change.Action, change), runApply))
		}
	}
	if c.planned(project.Attributes) != nil {
		findings = append(findings, finding.ManifestNotApplied.In(project.Attributes,
			"nothing keeps git from giving the launcher CRLF line ends in a clone", runApply).With(finding.Warning))
	}
	return findings
}

func (c checkup) launcher() finding.List {
	file := c.planned(project.Launcher)
	fault := func(id finding.ID, message string) finding.List {
		return finding.List{id.In(project.Launcher, message, runApply)}
	}
	switch {
	case file == nil, file.After == nil, c.reported(finding.Drift, project.Launcher):
		return nil
	case file.Before == nil:
		return fault(finding.LauncherMissing, "the launcher is missing, so no gate runs")
	case len(bytes.TrimSpace(file.Before)) == 0:
		return fault(finding.LauncherMissing, "the launcher is empty, so no gate runs")
	case bytes.Contains(file.Before, []byte("\r\n")):
		return fault(finding.LauncherOutdated, "the launcher has CRLF line ends, which sh can't read")
	case len(c.plan.Policy) > 0:
		return nil
	}
	return fault(finding.LauncherOutdated, "the launcher is not the one that this release writes")
}

func (c checkup) gateBinary() finding.List {
	if len(gate.Events(c.manifest)) == 0 {
		return nil
	}
	var findings finding.List
	path := state.GateBinary()
	switch condition, theirs := gatebin.Inspect(true); condition {
	case gatebin.Missing:
		return finding.List{finding.GateMissing.In(path, "the gate binary is not on this machine, so no gate runs", runApply)}
	case gatebin.Broken:
		return finding.List{finding.GateMissing.In(path, "the gate binary is empty, damaged or without its run bit, so no gate runs", runApply)}
	case gatebin.Different:
		findings = append(findings, finding.GateOutdated.In(path,
			fmt.Sprintf("the gate binary (%s) is not a copy of this harness (%s)", theirs, release.Version), runApply).With(finding.Warning))
	case gatebin.Newer:
		findings = append(findings, NewerGate(theirs))
	case gatebin.Current:
	}
	return append(findings, c.probe()...)
}

// NewerGate returns the finding for a gate binary from a later release.
func NewerGate(theirs string) finding.Finding {
	return finding.GateNewer.In(state.GateBinary(), fmt.Sprintf("the gate binary (%s) is newer than this harness (%s), and stays", theirs, release.Version),
		"upgrade harness, or replace the gate binary with `harness apply --force`").With(finding.Info)
}
