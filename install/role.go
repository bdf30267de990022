package install

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/frontmatter"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/manifest"
)

func matterOf(tuning manifest.Tuning) (held []snapshot.Held) {
	for _, h := range []snapshot.Held{
		{At: "model", Value: string(tuning.Model)},
		{At: "effort", Value: string(tuning.Effort)},
	} {
		if h.Value != "" {
			held = append(held, h)
		}
	}
	return held
}

// findKey returns the lines of a key in the front matter. For one that is absent, that is the empty stretch before the
// closing line.
func (t *text) findKey(name string) (span, error) {
	matter := frontmatter.Read(t.body)
	keys := matter.Find(name)
	switch {
	case !matter.AtTop:
		return span{}, finding.InvalidValue.At(t.placeOf(0),
			"the file doesn't start with front matter, so a role can't set its "+name, "make --- its first line")
	case len(keys) > 1:
		return span{}, finding.DuplicateKey.At(t.placeOf(keys[1].Start),
			fmt.Sprintf("%q is in the front matter twice", name), "keep one of them")
	case !matter.Closed:
		return span{}, finding.InvalidValue.At(t.placeOf(0), "the front matter never ends", "end it with a line of ---")
	case len(keys) == 0:
		return span{matter.End, matter.End}, nil
	}
	return span{keys[0].Start, keys[0].End}, nil
}

// key finds the place of a key in an agent's front matter, which a role takes over.
func (t *text) key(held snapshot.Held) valuePlace {
	at, _ := t.findKey(held.At) // without front matter, the key is absent
	s := valuePlace{
		about:   Change{Place: t.placeOf(at.start), Role: t.role, Setting: held.At},
		text:    t.body[at.start:at.end],
		free:    true,
		show:    jsonedit.Marshal[string],
		restore: func(text string) { t.replace(at, text) },
		remove:  func() { t.replace(at, "") },
	}

	if s.text != "" {
		s.now = cmp.Or(frontmatter.Read(t.body).Value(held.At), s.text)
	}

	s.put = func(value string) {
		if !regexp.MustCompile(`^\w[\w.\[\]/@-]*$`).MatchString(value) {
			value = string(jsonedit.Marshal(value))
		}
		comment := regexp.MustCompile(`^(?:[^\n"'#]|"[^"]*"|'[^']*')*?([ \t]+#[^\r\n]*)`).FindStringSubmatch(s.text)
		if comment != nil {
			value += comment[1]
		}
		t.replace(at, held.At+": "+value+t.newline)
	}
	return s
}
