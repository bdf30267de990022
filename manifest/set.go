package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest/internal/yamltree"
)

// Set returns the content of a sound manifest with one key, as for [Manifest.Get], given a value. Comments, layout and
// encoding stay. A list or a map is written in YAML's flow style, and an item from a base is amended. The key of a list
// may end in +. Whether the value suits the key is for [Load] to say.
func (m *Manifest) Set(key, value string) ([]byte, error) {
	path, target, err := m.setting(key)
	if list, adds := strings.CutSuffix(key, additionMark); adds && err != nil {
		path, target, err = m.setting(list)
		if err == nil {
			path[len(path)-1] += additionMark
		}
	}
	if err != nil {
		return nil, err
	}

	own, _ := yamltree.Read(m.file, m.content) // Load has read it
	if _, isAddedTo := own.Along(key + additionMark); isAddedTo {
		return nil, finding.InvalidValue.In(m.file, fmt.Sprintf("the manifest adds to this list, with %s+", key),
			fmt.Sprintf("set %s+, or edit the file by hand", key))
	}

	ways := spellings(value, target.Type())
	// Free-form values have no type but the one that is written: text stays text, and quotes make it so.
	if raw, isFreeForm := target.Interface().(json.RawMessage); isFreeForm {
		var unquoted *string
		isQuoted := json.Unmarshal([]byte(value), &unquoted) == nil && unquoted != nil
		if isQuoted {
			value = *unquoted
		}
		if isQuoted || bytes.HasPrefix(raw, []byte(`"`)) {
			ways = []string{string(jsonedit.Marshal(value))}
		}
	}

	return m.edit(key+" can't be set to that", func(d *yamltree.Draft) bool {
		path, isThere := makeRoomFor(d, path, m.tree)
		return isThere && slices.ContainsFunc(ways, func(spelling string) bool {
			parsed := yamltree.ReadValue(spelling)
			readsAsMeant := parsed != nil && (!parsed.IsScalar() || parsed.Text == value)
			return readsAsMeant && d.Set(path, spelling, parsed)
		})
	})
}

// edit returns the manifest's content after a change, which reports whether it could be made.
func (m *Manifest) edit(failure string, change func(*yamltree.Draft) bool) ([]byte, error) {
	d, err := yamltree.NewDraft(m.file, m.content)
	if err != nil {
		return nil, err
	}

	if !change(d) {
		return nil, finding.InvalidValue.In(m.file, failure+" without changing something else",
			"write a list as [a, b]; if the key is shared through a YAML anchor, edit the file by hand")
	}
	return d.Bytes()
}

// spellings returns ways to write a value for a field's type, the plainest first.
func spellings(value string, t reflect.Type) []string {
	quoted := string(jsonedit.Marshal(value))
	switch kind := t.Kind(); {
	case strings.ContainsAny(value, "\r\n"):
		return []string{quoted}
	case kind == reflect.Slice && t != reflect.TypeFor[json.RawMessage]() && !strings.HasPrefix(value, "["):
		return []string{"[" + value + "]", "[" + quoted + "]"}
	case kind == reflect.String &&
		(strings.ContainsAny(value, "[]{},#") || slices.Contains([]string{"", "~", "null"}, strings.ToLower(value))):
		return []string{quoted}
	}
	return []string{value, quoted}
}
