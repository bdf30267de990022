package install

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/manifest"
)

// text is a file that holds sections or a role's keys, while a plan edits it.
type text struct {
	name string
	// body is the content without its byte order mark, and newline its line end.
	body, newline string
	textGoal
	changeLog
}

// textGoal is what the manifest wants in a text file.
type textGoal struct {
	wanted snapshot.Text
	// bodies holds the sections' texts by fingerprint.
	bodies map[string]string
	role   manifest.Name
}

// textGoals is what the manifest wants in each text file.
type textGoals map[manifest.Path]textGoal

func textGoalsOf(tree *project.Tree, m *manifest.Manifest) (textGoals, error) {
	goals, bodies := textGoals{}, map[string]string{}
	byName := func(a, b manifest.Section) int { return cmp.Compare(a.Name, b.Name) }
	for _, section := range slices.SortedFunc(slices.Values(m.Sections), byName) {
		body, err := sectionText(tree.Site, m, section)
		if err != nil {
			return nil, err
		}

		held := snapshot.Held{At: string(section.Name), Value: markOfBody(body)}
		bodies[held.Value] = body
		for _, name := range tree.Files(section.Into...) {
			if project.IsOwn(name) {
				return nil, finding.UnsafePath.In(name,
					fmt.Sprintf("section %s can't go into one of harness's own files", section.Name), "take it out of into")
			}
			if fspath.Resolve(tree.Path(name)) != fspath.Resolve(tree.Path(string(section.From))) {
				own := ownName(tree.Site, manifest.Path(name))
				goals[own] = textGoal{bodies: bodies, wanted: snapshot.Text{Sections: append(goals[own].wanted.Sections, held)}}
			}
		}
	}

	if len(m.Roles) > 0 {
		goals.addRoles(tree.Site, m)
	}
	return goals, nil
}

func (goals textGoals) addRoles(site Site, m *manifest.Manifest) {
	for _, h := range hosts.Listed(m) {
		if h.Agents == nil {
			continue
		}

		files := h.Agents(site.Root)
		for _, role := range m.Roles {
			name := files[manifest.Agent(role.Name)]
			if name == "" {
				continue
			}

			own := ownName(site, manifest.Path(name))
			goal := goals[own]
			goal.role, goal.wanted.Matter = role.Name, matterOf(role.Presets[m.Preset])
			goals[own] = goal
		}
	}
}

// planTexts plans every file that has or had a section or a role's key, and records in next what harness then owns.
func (p *Plan) planTexts(last *record, goals textGoals, next *snapshot.Snapshot) error {
	names, records := slices.Collect(maps.Keys(goals)), textRecords(p.site, last)
	for _, texts := range records {
		names = slices.AppendSeq(names, maps.Keys(texts))
	}
	slices.Sort(names)

	for _, name := range slices.Compact(names) {
		owned, err := p.planText(string(name), goals[name], records)
		if err != nil {
			return err
		}
		if len(owned.Sections)+len(owned.Matter) > 0 {
			next.Texts[name] = owned
		}
	}
	return nil
}

// planText plans one text file, and returns what harness then owns in it.
func (p *Plan) planText(name string, goal textGoal, records []textRecord) (snapshot.Text, error) {
	file, err := readFile(p.site, name, host.MaxSettings)
	if err != nil {
		return snapshot.Text{}, err
	}
	if bytes.IndexByte(file.Before, 0) >= 0 {
		return snapshot.Text{}, finding.Unreadable.In(name,
			"the file is binary or UTF-16, so harness can't keep text in it", "save it as UTF-8")
	}

	mark, body := disk.CutBOM(string(file.Before))
	t := &text{name, body, disk.LineEnd(body), goal, changeLog{planMode: p.mode}}
	owned, err := t.run(records, p.site)
	if err != nil {
		return snapshot.Text{}, err
	}

	owned.Created = owned.Created || file.Before == nil
	file.After = []byte(mark + t.body)
	if t.body == "" && owned.Created {
		file.After = nil
	}
	p.add(file, t.changeLog)
	return owned, nil
}

func (t *text) run(records []textRecord, site Site) (snapshot.Text, error) {
	owned := t.recall(records, site)
	if !t.uninstall {
		owned.Role = t.role
	}

	sections, matter := pairHeld(owned.Sections, t.wanted.Sections), pairHeld(owned.Matter, t.wanted.Matter)
	for i, h := range sections {
		if _, err := t.findSection(h.either().At); err != nil {
			return owned, err
		}
		if h.last == nil {
			sections[i].last = t.copied(records, *h.want)
		}
	}

	for _, h := range matter {
		if _, err := t.findKey(h.either().At); err != nil && h.want != nil {
			return owned, err
		}
	}

	owned.Sections = t.holdAll(sections, t.section)
	owned.Matter = t.holdAll(matter, t.key)
	return owned, nil
}

// span is a stretch of a text's body.
type span struct{ start, end int }

func (t *text) replace(s span, with string) { t.body = t.body[:s.start] + with + t.body[s.end:] }

func (t *text) placeOf(offset int) finding.Place {
	return finding.Place{File: t.name, Line: strings.Count(t.body[:offset], "\n") + 1, Column: 1}
}

// lines yields each line with its line end, and where it is.
func (t *text) lines(yield func(span, string) bool) {
	offset := 0
	for line := range strings.Lines(t.body) {
		if !yield(span{offset, offset + len(line)}, line) {
			return
		}
		offset += len(line)
	}
}
