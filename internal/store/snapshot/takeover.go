package snapshot

import (
	"maps"
	"slices"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/manifest"
)

// Custody says where the original is kept that a record replaced. With neither field set, the original is blank, or
// nobody has checked yet whether it may be committed.
type Custody struct {
	// Public says that the repository held the original already, so it stands in the snapshot.
	Public bool `json:"public,omitempty"`
	// Private names the original in the state of the machine that replaced it. It is no hash of the original, from which
	// a short password could be guessed.
	Private Fingerprint `json:"private,omitempty"`
}

// Takeover is one record's account of what it replaced. Changing its custody or its original changes the snapshot.
type Takeover struct {
	// Target names the settings file. Without one, Text names the text file.
	Target host.TargetName
	Text   manifest.Path
	// At is the place in the file.
	At string
	*Custody

	// The record is an entry, or else has a value and an original that are only text.
	entry *Entry
	value string
	text  **string
}

// Value returns what harness keeps at the place.
func (t Takeover) Value() string {
	if t.entry != nil {
		return t.entry.Meaning()
	}
	return t.value
}

// Takeovers returns an account for each record that can replace something, in a fixed order.
func (s *Snapshot) Takeovers() []Takeover {
	var all []Takeover
	for _, name := range slices.Sorted(maps.Keys(s.Hosts)) {
		for _, t := range s.Hosts[name].takeovers() {
			t.Target = name
			all = append(all, t)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(s.Texts)) {
		for _, t := range takeoversOf(s.Texts[name].Sections, s.Texts[name].Matter) {
			t.Text = name
			all = append(all, t)
		}
	}
	return all
}

func (f File) takeovers() []Takeover {
	all := takeoversOf(f.Settings)
	for i := range f.Containers {
		c := &f.Containers[i]
		all = append(all, Takeover{At: c.At, Custody: &c.Custody, text: &c.Replaced})
	}

	for _, entries := range [][]Entry{f.Entries, f.Displaced} {
		for i := range entries {
			e := &entries[i]
			all = append(all, Takeover{At: "/hooks/" + e.Event, Custody: &e.Custody, entry: e})
		}
	}
	return all
}

func takeoversOf(lists ...[]Held) []Takeover {
	var all []Takeover
	for _, list := range lists {
		for i := range list {
			h := &list[i]
			all = append(all, Takeover{At: h.At, value: h.Value, Custody: &h.Custody, text: &h.Replaced})
		}
	}
	return all
}

// Original returns what the record replaced, or nil if it holds nothing.
func (t Takeover) Original() *Original {
	switch {
	case t.entry != nil:
		return t.entry.Replaced
	case *t.text != nil:
		return &Original{Text: **t.text}
	}
	return nil
}

// SetOriginal puts an original into the record, or with nil takes it out.
func (t Takeover) SetOriginal(original *Original) {
	switch {
	case t.entry != nil:
		t.entry.Replaced = original
	case original != nil:
		*t.text = &original.Text
	default:
		*t.text = nil
	}
}

// PrivateName returns the name under which the original would be kept private. It is the same on every machine.
func (t Takeover) PrivateName() Fingerprint {
	return FingerprintOf(string(t.Target) + string(t.Text) + "\x00" + t.At + "\x00" + t.Value())
}
