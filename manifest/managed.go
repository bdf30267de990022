package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/suggest"
)

// Settings are keys of a host's settings file, other than its hooks.
type Settings map[string]json.RawMessage

// Section is one text that is kept between markers in many files.
type Section struct {
	Name Name          `json:"name" doc:"Names the section in its markers."`
	From Path          `json:"from" doc:"The file that holds the text."`
	Into []PathPattern `json:"into" doc:"The files that get it. * and ** are wildcards."`
}

// Role is a subagent whose model and effort the manifest sets.
type Role struct {
	Name    Name            `json:"name" doc:"The subagent's type."`
	Presets map[Name]Tuning `json:"presets" doc:"Its model and effort under each preset."`
}

// Tuning is what a preset puts into an agent's front matter.
type Tuning struct {
	Model  Model  `json:"model,omitempty" doc:"The model, or a family such as sonnet."`
	Effort Effort `json:"effort,omitempty" doc:"The effort, such as low or high."`
}

// Effort is how hard a model thinks, in the host's words.
type Effort string

func (m *Manifest) checkSettings(d *decoder) {
	for _, host := range slices.Sorted(maps.Keys(m.Settings)) {
		if _, ok := m.Settings[host]["hooks"]; ok {
			d.failAt(&m.Settings, finding.InvalidValue, "settings can't hold hooks", "move them to the manifest's own hooks")
		}
		if !m.Lists(host) && d.sound(&m.Hosts) {
			d.failAt(&m.Settings, finding.InvalidValue,
				fmt.Sprintf("there are settings for %s, which is not among the hosts", host), "add it to hosts, or remove them")
		}
	}
}

func (m *Manifest) checkRoles(d *decoder) {
	for i := range m.Roles {
		role := &m.Roles[i]
		presets := slices.Sorted(maps.Keys(role.Presets))
		switch _, has := role.Presets[m.Preset]; {
		case has || !d.sound(&role.Presets) || !d.sound(&m.Preset):
		case len(presets) == 0:
			d.failAt(&role.Presets, finding.InvalidValue, "presets is empty", "write one, as in {balanced: {model: sonnet}}")
		case m.Preset == "":
			d.failAt(&role.Presets, finding.MissingKey,
				"the manifest has roles, and doesn't say which preset is in use", "add preset: "+string(presets[0]))
			return
		default:
			d.failAt(&role.Presets, finding.InvalidValue,
				fmt.Sprintf("role %s has no preset %q", role.Name, m.Preset), suggest.Fix(m.Preset, presets))
		}
	}
}
