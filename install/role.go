package install

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/manifest"
)

func matterOf(tuning manifest.Tuning) (held []snapshot.Held) {
	for _, h := range []snapshot.Held{{At: "model", Value: string(tuning.Model)}, {At: "effort", Value: string(tuning.Effort)}} {
		if h.Value != "" {
			held = append(held, h)
		}
	}
	return held
}

// findKey returns the lines of a key in the front matter. For one that is absent,
// that is the empty stretch before the closing line.
func (t *text) findKey(key string) (span, error) {
	var found *span
	for at, line := range t.lines {
		fence := strings.TrimSpace(line) == "---"
		name, _, _ := strings.Cut(line, ":")
		switch {
		case at.start == 0 && fence:
		case at.start == 0:
			return span{}, finding.InvalidValue.At(t.placeOf(0), "the file doesn't start with front matter, so a role can't set its "+key, "make --- its first line")
		case fence && found != nil:
			return *found, nil
		case fence:
			return span{at.start, at.start}, nil
		case strings.TrimRight(name, " ") != key && strings.Trim(name, `"'`) != key:
			if found != nil && found.end == at.start && line[0] == ' ' && strings.Trim(line, " \r\n") != "" && !strings.HasPrefix(strings.TrimSpace(line), "#") {
				found.end = at.end
			}
		case found != nil:
			return span{}, finding.DuplicateKey.At(t.placeOf(at.start), fmt.Sprintf("%q is in the front matter twice", key), "keep one of them")
		default:
			found = &at
		}
	}
	return span{}, finding.InvalidValue.At(t.placeOf(0), "the front matter never ends", "end it with a line of ---")
}

// key finds the place of a key in an agent's front matter, which a role takes over.
func (t *text) key(held snapshot.Held) spot {
	at, _ := t.findKey(held.At) // without front matter, the key is absent
	s := spot{
		about:   Change{Place: t.placeOf(at.start), Role: t.role, Setting: held.At},
		text:    t.body[at.start:at.end],
		free:    true,
		show:    jsonedit.Marshal[string],
		restore: func(text string) { t.replace(at, text) },
		remove:  func() { t.replace(at, "") },
	}
	var written map[string]string
	if _ = yaml.Unmarshal([]byte(s.text), &written); s.text != "" {
		s.now = cmp.Or(strings.TrimSpace(written[held.At]), s.text)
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
