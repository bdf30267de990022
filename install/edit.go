package install

import (
	"fmt"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// obstructions returns what makes the way to the claims' entries ambiguous, or leaves no room for them.
func (m *merge) obstructions(claims []*claim) finding.List {
	var way []host.Waypoint
	for _, c := range claims {
		if m.leavesAlone(c) {
			continue
		}
		way = append(way, host.WayToList(m.doc, c.entry().Event)...)
		if c.slot != nil {
			way = append(way, c.slot.Way()...)
		}
	}

	var faults finding.List
	checked := map[*jsonedit.Node]bool{nil: true}
	for _, point := range way {
		node := point.Node
		if checked[node] {
			continue
		}

		checked[node] = true
		if first := node.Shadowed(); first != nil {
			faults = append(faults, m.duplicate(first, node))
		} else if node.Kind() != point.Kind && !vacant(node) {
			faults = append(faults, finding.MalformedHook.At(host.PlaceOf(m.file.Name, node),
				fmt.Sprintf("%q must be %s, but is %s, so %s skips it", node.Key(), point.Kind, node.Kind(), m.target.Title()),
				"correct it, or remove the key"))
		}
	}
	return faults.Sorted()
}

// leavesAlone reports whether a claim is for a hook that was found in the file, and needs no edit.
func (m *merge) leavesAlone(c *claim) bool {
	if c.want != nil {
		return c.want.Hook != "" && c.slot.is(c.want.Entry)
	}
	return m.uninstall && c.last.Found && c.last.Replaced == nil
}

func (m *merge) duplicate(first, node *jsonedit.Node) finding.Finding {
	firstLine, _ := first.Position()
	place := host.PlaceOf(m.file.Name, node)
	return finding.DuplicateKey.At(place,
		fmt.Sprintf("%q is on line %d and again on line %d, and %s reads only the last",
			node.Key(), firstLine, place.Line, m.target.Title()),
		"merge the two into one")
}

// append adds an entry to the file. With restored, it is one that someone had removed.
func (m *merge) append(entry host.Entry, restored bool) {
	root := m.ownRoot(restored)
	for _, member := range m.target.Header {
		if root.Get(member.Key) == nil {
			m.container(root, member.Key, pointerTo(member.Key), member.Value)
		}
	}
	m.target.Insert(m.makeList(root, host.ListKeys(entry.Event)), entry, restored)
}

// update changes an entry in its place if it can, and else moves it to the end.
func (m *merge) update(s *slot, entry host.Entry, verbatim bool) {
	if s.CanBecome(entry) {
		s.Become(entry, verbatim)
		return
	}
	s.Remove()
	m.append(entry, false)
}
