package install

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/snapshot"
)

// canonical gives a value one spelling, in which a whole number keeps every digit.
func canonical(text string) string {
	if !strings.HasPrefix(text, `"`) && strings.Trim(text, "-0123456789") == "" {
		return text
	}
	return jsonedit.Canonical([]byte(text))
}

// leavesOf returns the single values and the list items in a value.
func leavesOf(at string, value json.RawMessage) (leaves []snapshot.Held) {
	parsed := gjson.ParseBytes(value)
	switch {
	case parsed.IsObject():
		for key, member := range parsed.ForEach {
			leaves = append(leaves, leavesOf(below(at, key.Str), json.RawMessage(member.Raw))...)
		}
	case parsed.IsArray():
		for _, item := range parsed.Array() {
			leaves = append(leaves, snapshot.Held{At: at + itemMark, Value: canonical(item.Raw)})
		}
	case at != "":
		leaves = append(leaves, snapshot.Held{At: at, Value: canonical(string(value))})
	}
	return leaves
}

// obstructedSettings returns what makes the way to the settings ambiguous, or leaves no room for them.
func (m *merge) obstructedSettings(pairs []heldPair) finding.List {
	var faults finding.List
	for _, h := range pairs {
		at, node, way := h.either().At, m.doc.Root, ""
		keys := keysOf(at)
		for i, key := range keys {
			node = node.Get(key)
			way = below(way, key)
			want := jsonedit.Object
			if i == len(keys)-1 {
				want = jsonedit.Array
			}

			isInTheWay := h.want != nil && node != nil && way != at && node.Kind() != want && !vacant(node)
			removesIt := func(other heldPair) bool {
				return other.want == nil && other.last.At == way && other.last.Replaced == nil
			}

			if first := node.Shadowed(); first != nil {
				faults = append(faults, m.duplicate(first, node))
			} else if isInTheWay && !slices.ContainsFunc(pairs, removesIt) {
				faults = append(faults, finding.Conflict.At(host.PlaceOf(m.file.Name, node),
					fmt.Sprintf("the manifest's settings need %q to be %s, but it is %s", key, want, node.Kind()),
					"make the two agree"))
			}
		}
	}
	return faults.Sorted()
}

// indexWantedValues notes the values that are wanted or on record. A list may hold far more of other people's.
func (m *merge) indexWantedValues(wanted []snapshot.Held, last *record) {
	for _, known := range last.known() {
		for _, file := range known.Hosts {
			wanted = slices.Concat(wanted, file.Settings)
		}
	}
	for _, held := range wanted {
		m.sought[held.Value] = true
	}
}

// setting finds the place of a setting, or of one item of its list.
func (m *merge) setting(held snapshot.Held) valuePlace {
	keys, isItem := keysOf(held.At), strings.HasSuffix(held.At, itemMark)
	node := m.doc.Root.At(keys...)
	if isItem {
		if m.items[node] == nil {
			m.items[node] = map[string]*jsonedit.Node{}
			for _, item := range node.Items() {
				if value := canonical(item.JSON()); m.sought[value] {
					m.items[node][value] = item
				}
			}
		}
		node = m.items[node][held.Value]
	}

	s := valuePlace{
		about:   Change{Place: finding.Place{File: m.file.Name}, Setting: strings.Join(keys, ".")},
		show:    func(value string) json.RawMessage { return json.RawMessage(value) },
		put:     func(value string) { m.addSetting(keys, isItem, json.RawMessage(value)) },
		restore: func(text string) { node.ReplaceText(text) },
		remove:  func() { node.Remove() },
	}

	if node != nil {
		s.about.Place = host.PlaceOf(m.file.Name, node)
		s.text = node.Text()
		s.now = canonical(node.JSON())
		s.put = func(value string) { node.Replace(json.RawMessage(value)) }
		s.free = vacant(node) && node.Kind() != jsonedit.Null
	}
	return s
}

func (m *merge) addSetting(keys []string, isItem bool, value json.RawMessage) {
	root := m.ownRoot(false)
	if isItem {
		m.makeList(root, keys).Append(value)
		return
	}
	last := len(keys) - 1
	m.makeObject(root, keys[:last]).Add(keys[last], value)
}
