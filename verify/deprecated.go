package verify

import (
	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/apply/gatebin"
	"github.com/harness/harness/internal/check/doctor"
	"github.com/harness/harness/internal/check/validate"
	"github.com/harness/harness/manifest"
)

// Check is [Validate] for a manifest that is already read whole.
//
// Deprecated: Use [Validate].
func Check(site install.Site, m *manifest.Manifest) Findings { return validate.Manifest(site, m) }

// Requires returns the manifest's requirements that this machine doesn't meet.
//
// Deprecated: [Doctor] and [install.Apply] report these.
func Requires(root string, m *manifest.Manifest) Findings { return validate.Requires(root, m) }

// Committable returns the files of the wiring itself that git ignores.
//
// Deprecated: [Doctor] and [install.Apply] report these.
func Committable(site install.Site, m *manifest.Manifest) Findings {
	return validate.Committable(site, m)
}

// Committed returns what keeps a clone's files from enforcing the manifest.
//
// Deprecated: [Doctor] reports these, and [install.PlanApply] says what would change.
func Committed(site install.Site, m *manifest.Manifest) Findings { return doctor.Committed(site, m) }

// Installed returns how the launcher and this machine's gate binary differ from what apply lays down.
//
// Deprecated: [Doctor] reports these.
func Installed(site install.Site, m *manifest.Manifest) Findings { return doctor.Installed(site, m) }

// Inert returns what keeps the gates in force from running at all.
//
// Deprecated: [Doctor] reports these.
func Inert(site install.Site, root string, m *manifest.Manifest) Findings {
	return doctor.Inert(site, root, m)
}

// NewerGate returns the finding for a gate binary from a later release.
//
// Deprecated: [Doctor] and [install.Apply] report it.
func NewerGate(theirs string) Finding { return gatebin.NewerFinding(theirs) }
