package host

import (
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/manifest"
)

// Form is a way of spelling the gate's entries and its launcher. Those are committed, so checks go on accepting the
// form of every earlier release.
type Form int

// The forms.
const (
	// OpenForm lets a call pass where the launcher is missing.
	OpenForm Form = iota
	// ClosedForm refuses the call there.
	ClosedForm
	// FirstForm is that of 0.1.
	FirstForm
)

// Forms lists every form, and EarlierForms those that apply no longer writes.
var (
	Forms        = []Form{OpenForm, ClosedForm, FirstForm}
	EarlierForms = []Form{FirstForm}
)

// FormFor returns the form that apply writes for a manifest.
func FormFor(m *manifest.Manifest) Form {
	if m.WhenGateMissing == manifest.MissingBlock {
		return ClosedForm
	}
	return OpenForm
}

// Wires reports whether the form has an entry for a kind of event.
func (f Form) Wires(kind event.Kind) bool { return f != FirstForm || kind != event.SkillShell }
