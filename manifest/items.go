package manifest

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest/internal/yamltree"
)

// WithHooks returns the content of a sound manifest in which each hook given
// replaces its namesake or is added, and those named in drop are gone. Comments,
// layout and encoding stay.
func (m *Manifest) WithHooks(put []Hook, drop []Name) ([]byte, error) {
	return m.edit("the hooks can't be written", func(d *yamltree.Draft) bool {
		var added []*yamltree.Node
		for _, hook := range put {
			item := yamltree.FromJSON(gjson.ParseBytes(jsonedit.Marshal(hook)))
			if timeout := item.Get("timeout"); timeout != nil {
				timeout.Text = hook.Timeout.String()
			}
			if old := d.Root.Child("hooks").Child(string(hook.Name)); old == nil {
				added = append(added, item)
			} else if !revise(d, "hooks", old, item) {
				return false
			}
		}

		for _, name := range drop {
			if old := d.Root.Child("hooks").Child(string(name)); old != nil && !d.Splice("hooks", old) {
				return false
			}
		}
		return len(added) == 0 || d.Append("hooks", added...)
	})
}

// revise makes an item another, key by key unless it loses one.
func revise(d *yamltree.Draft, list string, old, item *yamltree.Node) bool {
	if slices.ContainsFunc(old.Pairs, func(p yamltree.Pair) bool { return item.Get(p.Key.Text) == nil }) {
		return d.Splice(list, old, item)
	}

	for _, p := range item.Pairs {
		was := old.Get(p.Key.Text)
		if was != nil && bytes.Equal(was.JSON(), p.Value.JSON()) {
			continue
		}
		if was != nil && p.Key.Text == "timeout" && sameDuration(was.Text, p.Value.Text) {
			continue
		}
		if !d.Set([]string{list, item.Name(), p.Key.Text}, p.Value.Flow(), p.Value) {
			return d.Splice(list, d.Root.Child(list).Child(item.Name()), item)
		}
	}
	return true
}

func sameDuration(a, b string) bool {
	var first, second Duration
	return first.parse(a) == nil && second.parse(b) == nil && first == second
}
