package install

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/snapshot"
)

// The containers of a settings file, as a snapshot names them.
const (
	rootPath  = "/"
	hooksPath = "/hooks"
	// versionPath is no container, but comes and goes like one in the file of a host with flat lists.
	versionPath = "/version"
)

func eventPath(event string) string { return below(hooksPath, event) }

// obstructions returns what makes the way to the claims' entries ambiguous, or
// leaves no room for them.
func (m *merge) obstructions(claims []*claim) finding.List {
	var faults finding.List
	checked := map[*jsonedit.Node]bool{nil: true}
	check := func(node *jsonedit.Node, kind jsonedit.Kind) {
		if checked[node] {
			return
		}
		checked[node] = true
		if first := node.Shadowed(); first != nil {
			faults = append(faults, m.duplicate(first, node))
		} else if node.Kind() != kind && !vacant(node) {
			faults = append(faults, finding.MalformedHook.At(host.PlaceOf(m.file.Name, node),
				fmt.Sprintf("%q must be %s, but is %s, so %s skips it", node.Key(), kind, node.Kind(), m.target.Title()), "correct it, or remove the key"))
		}
	}
	hooks := m.doc.Root.Get("hooks")
	for _, c := range claims {
		if m.leavesAlone(c) {
			continue
		}
		check(hooks, jsonedit.Object)
		check(hooks.Get(c.entry().Event), jsonedit.Array)
		if c.slot != nil && c.slot.Group != nil {
			check(c.slot.Group.Get("hooks"), jsonedit.Array)
			check(c.slot.Group.Get("matcher"), c.slot.Group.Get("matcher").Kind())
		}
	}
	return faults.Sorted()
}

// leavesAlone reports whether a claim is for a hook that was found in the file, and needs no edit.
func (m *merge) leavesAlone(c *claim) bool {
	if c.want != nil {
		return c.want.Hook != "" && c.slot != nil && c.slot.print == printOf(c.want.Entry)
	}
	return m.uninstall && c.last.Found && c.last.Replaced == nil
}

func (m *merge) duplicate(first, node *jsonedit.Node) finding.Finding {
	firstLine, _ := first.Position()
	place := host.PlaceOf(m.file.Name, node)
	return finding.DuplicateKey.At(place,
		fmt.Sprintf("%q is on line %d and again on line %d, and %s reads only the last", node.Key(), firstLine, place.Line, m.target.Title()),
		"merge the two into one")
}

// vacant reports whether a value holds nothing that replacing it would lose.
func vacant(node *jsonedit.Node) bool {
	kind := node.Kind()
	return kind == jsonedit.Null || (kind == jsonedit.Object || kind == jsonedit.Array) && node.Len() == 0
}

// root returns the file's object to add to, and records what it takes to give it back.
func (m *merge) root(restored bool) *jsonedit.Node {
	if m.doc.Root.Len() == 0 {
		container := snapshot.Container{At: rootPath}
		if m.file.Before != nil {
			container.Replaced = new(string(m.file.Before))
		} else if others, err := os.ReadDir(filepath.Dir(m.file.path)); err == nil && len(others) == 0 && !restored {
			m.owned.FolderWasEmpty = true
		}
		m.owned.Own(container)
	}
	return m.doc.Root
}

// append adds an entry in a group of its own. One that is restored goes back
// into the group that it left empty.
func (m *merge) append(entry host.Entry, restored bool) {
	root, flat := m.root(restored), m.target.Layout().Flat
	if flat && root.Get("version") == nil {
		m.container(root, "version", versionPath, "1")
	}
	groups := m.container(m.container(root, "hooks", hooksPath, "{}"), entry.Event, eventPath(entry.Event), "[]")
	if flat {
		groups.Append(entry.Handler)
		return
	}
	for i := 0; restored && i < groups.Len(); i++ {
		group := groups.Items()[i]
		if handlers := group.Get("hooks"); handlers.Kind() == jsonedit.Array && handlers.Len() == 0 && group.Get("matcher").Str() == entry.Matcher {
			handlers.Append(entry.Handler)
			return
		}
	}
	members := []jsonedit.Member{{Key: "hooks", Value: jsonedit.Marshal([]json.RawMessage{entry.Handler})}}
	if entry.Matcher != "" {
		members = slices.Insert(members, 0, jsonedit.Member{Key: "matcher", Value: jsonedit.Marshal(entry.Matcher)})
	}
	groups.Append(jsonedit.ObjectOf(members...))
}

// container returns a member to add to, and records what it takes to give it back.
func (m *merge) container(parent *jsonedit.Node, key, at, empty string) *jsonedit.Node {
	node := parent.Get(key)
	switch {
	case node == nil:
		m.owned.Own(snapshot.Container{At: at})
		return parent.Add(key, json.RawMessage(empty))
	case vacant(node) && !node.HasComment():
		m.owned.Own(snapshot.Container{At: at, Replaced: new(node.Text())})
		node.ReplaceText(empty)
	}
	return node
}

// update changes an entry in its place. A matcher belongs to the whole group, so
// an entry that shares its group moves to one of its own instead.
func (m *merge) update(s *slot, entry host.Entry, verbatim bool) {
	newMatcher := s.Group != nil && host.PlainMatcher(s.Matcher) != host.PlainMatcher(entry.Matcher)
	if newMatcher && s.Node.Parent().Len() > 1 {
		s.Node.Remove()
		m.append(entry, false)
		return
	}
	switch matcher, members := s.Group.Get("matcher"), s.Group.Members(); {
	case !newMatcher:
	case matcher == nil:
		s.Group.Add("matcher", jsonedit.Marshal(entry.Matcher))
	case entry.Matcher == "" && matcher == members[len(members)-1]:
		matcher.Remove()
	default:
		matcher.Replace(jsonedit.Marshal(entry.Matcher))
	}
	if verbatim {
		s.Node.ReplaceText(string(entry.Handler))
	} else if jsonedit.Canonical(s.Handler) != jsonedit.Canonical(entry.Handler) {
		s.Node.Replace(entry.Handler)
	}
}

// remove takes out a handler, and its group unless that holds anything else.
func (m *merge) remove(s *slot) {
	if s.Node.Remove(); s.Group == nil || s.Group.HasComment() {
		return
	}
	bare := !slices.ContainsFunc(s.Group.Members(), func(member *jsonedit.Node) bool { return member.Key() != "hooks" && member.Key() != "matcher" })
	if bare && s.Group.Get("hooks").Len() == 0 {
		s.Group.Remove()
	}
}

// releaseContainers gives up the containers in which harness holds nothing more,
// from the inside out. One that is empty goes back to what it was.
func (m *merge) releaseContainers() {
	containers := m.owned.Containers
	// The version goes after the hooks that need it, and before the file.
	depth := func(c snapshot.Container) int { return len(strings.Replace(c.At, versionPath, "/v", 1)) }
	slices.SortStableFunc(containers, func(a, b snapshot.Container) int { return depth(b) - depth(a) })
	m.owned.Containers = nil
	for _, container := range containers {
		within := func(at string) bool {
			return container.At == rootPath || container.At == versionPath || strings.HasPrefix(at, container.At+"/")
		}
		if slices.ContainsFunc(m.owned.Entries, func(e snapshot.Entry) bool { return within(eventPath(e.Event) + "/") }) ||
			slices.ContainsFunc(m.owned.Settings, func(h snapshot.Held) bool { return within(h.At) }) {
			m.owned.Containers = append(m.owned.Containers, container)
			continue
		}
		node := m.doc.Root
		for _, key := range keysOf(container.At) {
			node = node.Get(key)
		}
		unneeded := vacant(node) && !node.HasComment() || container.At == versionPath && node != nil && m.doc.Root.Get("hooks").Len() == 0
		if m.file.Before != nil && unneeded {
			m.giveBack(node, container.Replaced)
		}
	}
}

func (m *merge) giveBack(node *jsonedit.Node, replaced *string) {
	switch isRoot := node == m.doc.Root; {
	case isRoot && replaced == nil && jsonedit.Uncommented(string(m.file.After)) != string(m.file.After):
	case isRoot && replaced == nil:
		m.file.After = nil
	case isRoot:
		m.file.After = []byte(*replaced)
	case replaced == nil:
		node.Remove()
		m.file.After = m.doc.Bytes()
	default:
		node.ReplaceText(*replaced)
		m.file.After = m.doc.Bytes()
	}
}
