package install

import (
	"maps"
	"slices"

	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/manifest"
)

// ownName returns the name of the project's file that a name leads to, as a
// CLAUDE.md that links to AGENTS.md does.
func ownName(site Site, name manifest.Path) manifest.Path {
	target, inside := site.Target(string(name))
	if inside && !project.InGit(target) && !project.IsOwn(target) {
		return manifest.Path(target)
	}
	return name
}

// textRecord is what one snapshot says of each file, under the name that it has now.
type textRecord map[manifest.Path]snapshot.Text

func textRecords(site Site, last *record) (records []textRecord) {
	for _, known := range last.known() {
		texts := textRecord{}
		for _, name := range slices.Sorted(maps.Keys(known.Texts)) {
			was, own := known.Texts[name], ownName(site, name)
			if _, recorded := known.Texts[own]; own == name || !recorded {
				was.Created = was.Created && own == name
				texts[own] = was
			}
		}
		records = append(records, texts)
	}
	return records
}

// recall returns what harness owns in the file. One that has no record may have
// been renamed, and then takes that of a file which is gone, as far as it fits.
func (t *text) recall(records []textRecord, site Site) (owned snapshot.Text) {
	fitting := func(was snapshot.Text) snapshot.Text {
		was.Sections = slices.DeleteFunc(slices.Clone(was.Sections), func(h snapshot.Held) bool {
			return t.section(h).now != h.Value
		})
		was.Matter = slices.DeleteFunc(slices.Clone(was.Matter), func(h snapshot.Held) bool {
			return t.key(h).now != h.Value
		})
		return was
	}

	for _, texts := range records {
		if was, ok := texts[manifest.Path(t.name)]; ok && t.hasSnapshot {
			return was
		} else if ok {
			return fitting(was)
		}

		for _, name := range slices.Sorted(maps.Keys(texts)) {
			isFound := len(owned.Sections)+len(owned.Matter) > 0
			if was := texts[name]; !isFound && was.Role == t.role && !site.Has(string(name)) {
				owned = fitting(was)
				owned.Created = false
			}
		}
	}
	return owned
}

// copied returns the record of another file's section that this file holds too.
// It came with a copy of that file, so it is harness's in the same way.
func (t *text) copied(records []textRecord, want snapshot.Held) *snapshot.Held {
	now := t.section(want).now
	if now == "" {
		return nil
	}

	for _, texts := range records {
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			at := slices.IndexFunc(texts[name].Sections, func(h snapshot.Held) bool {
				return h.At == want.At && h.Value == now
			})
			if at < 0 {
				continue
			}

			held := texts[name].Sections[at]
			// A private original belongs to its own file, and this one may be committed.
			if held.Private != "" {
				held.Replaced, held.Custody = nil, snapshot.Custody{}
			}
			return &held
		}
	}
	return nil
}
