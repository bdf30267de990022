package install

import "github.com/harness/harness/internal/host"

func (m *merge) survey(claims []*claim) {
	if !m.goal.surveyed {
		return
	}
	for _, c := range claims {
		if change := m.change(c, Update); change.Drift != "" && c.want != nil && c.want.Hook != "" {
			seen := Sighting{Target: m.target, Place: change.Place, Hook: change.Hook, Drift: change.Drift}
			if c.slot != nil {
				seen.Entry = c.slot.Wired
			}
			m.seen = append(m.seen, seen)
		}
	}
	for _, event := range host.Events(m.doc) {
		for _, s := range m.slotsOf(event) {
			if !s.taken {
				m.seen = append(m.seen, Sighting{Target: m.target, Entry: s.Wired, Place: host.PlaceOf(m.file.Name, s.Node)})
			}
		}
	}
}
