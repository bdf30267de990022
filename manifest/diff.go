package manifest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/jsonedit"
)

// Change is one difference between two policies.
type Change struct {
	Action Action `json:"action"`
	// Path names the value, such as gates.keep-work.mode.
	Path   string          `json:"path"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

// String returns the change on one line, led by +, - or ~.
func (c Change) String() string {
	switch c.Action {
	case Added:
		return "+ " + c.Path + ": " + brief(c.After)
	case Removed:
		return "- " + c.Path + ": " + brief(c.Before)
	default:
		return "~ " + c.Path + ": " + brief(c.Before) + " -> " + brief(c.After)
	}
}

// Action is what happened to a value.
type Action string

// The actions of a [Change].
const (
	Added   Action = "added"
	Removed Action = "removed"
	Changed Action = "changed"
)

// Diff compares two results of [Manifest.Policy], items by name and each item
// field by field. A nil policy has nothing in it.
func Diff(before, after json.RawMessage) []Change {
	changes := []Change{}
	var compare func(path string, a, b gjson.Result, depth int)
	compare = func(path string, a, b gjson.Result, depth int) {
		left, leftOK := parts(a)
		right, rightOK := parts(b)
		// A section is compared item by item also where one side lacks it.
		if leftOK && rightOK || depth <= 1 && (leftOK && !b.Exists() || rightOK && !a.Exists()) {
			keys := slices.Sorted(maps.Keys(left))
			keys = slices.AppendSeq(keys, maps.Keys(right))
			slices.Sort(keys)
			for _, key := range slices.Compact(keys) {
				compare(path+"."+key, left[key], right[key], depth+1)
			}
			return
		}
		change := Change{Action: Changed, Before: compact(a), After: compact(b)}
		switch {
		case jsonedit.Canonical(change.Before) == jsonedit.Canonical(change.After), path == ".version":
			return
		case !a.Exists():
			change.Action = Added
		case !b.Exists():
			change.Action = Removed
		}
		change.Path = path[1:]
		changes = append(changes, change)
	}
	compare("", gjson.ParseBytes(before), gjson.ParseBytes(after), 0)
	return changes
}

// parts returns an object's members by key, or a list's named items by name.
func parts(value gjson.Result) (map[string]gjson.Result, bool) {
	if value.IsObject() {
		return value.Map(), true
	}
	items := map[string]gjson.Result{}
	for _, item := range value.Array() {
		name := item.Get("name")
		if _, taken := items[name.Str]; taken || !item.IsObject() || name.Str == "" {
			return nil, false
		}
		items[name.Str] = item
	}
	return items, len(items) > 0
}

func compact(value gjson.Result) json.RawMessage {
	if !value.Exists() {
		return nil
	}
	return jsonedit.Marshal(json.RawMessage(value.Raw))
}

// brief returns a value of the policy much as it is written in a manifest.
func brief(value json.RawMessage) string {
	parsed := gjson.ParseBytes(value)
	if !parsed.IsObject() && !parsed.IsArray() {
		return parsed.String()
	}
	var parts []string
	parsed.ForEach(func(key, item gjson.Result) bool {
		if text := brief(json.RawMessage(item.Raw)); parsed.IsArray() {
			parts = append(parts, text)
		} else if key.Str != "name" {
			parts = append(parts, key.Str+": "+text)
		}
		return true
	})
	return parsed.Raw[:1] + strings.Join(parts, ", ") + parsed.Raw[len(parsed.Raw)-1:]
}
