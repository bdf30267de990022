package snapshot

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// This file lays a snapshot out for git and for a reviewer. Git merges two changes if a line that neither touches
// stands between them. So a new item of the policy follows the one that it follows in the manifest, and has a line for
// each key that people change: two branches that changed different places of the manifest then change different places
// here. What only harness reads takes few lines.

// namedLists are the keys of a policy whose items have names, and may stand in any order.
var namedLists = []string{"hooks", "gates", "workflows", "sections", "roles"}

// PolicyOf returns a manifest's policy. The named items that an earlier policy has keep the order that they have there.
// Each other item follows the one before it in the manifest.
func PolicyOf(m *manifest.Manifest, earlier json.RawMessage) json.RawMessage {
	written := jsonedit.Marshal(m)
	return withLists(m.Policy(), func(key string, _ []gjson.Result) []gjson.Result {
		isKept := map[string]bool{}
		for _, item := range gjson.GetBytes(earlier, key).Array() {
			isKept[nameOf(item)] = true
		}

		// runs holds each kept item with the new ones that follow it, and under "" those that follow none.
		runs, leader := map[string][]gjson.Result{}, ""
		for _, item := range gjson.GetBytes(written, key).Array() {
			if isKept[nameOf(item)] {
				leader = nameOf(item)
			}
			runs[leader] = append(runs[leader], item)
		}

		var items []gjson.Result
		// The empty result that comes first has the name "".
		for _, kept := range append([]gjson.Result{{}}, gjson.GetBytes(earlier, key).Array()...) {
			items = append(items, runs[nameOf(kept)]...)
			delete(runs, nameOf(kept))
		}
		return items
	})
}

func nameOf(item gjson.Result) string { return item.Get("name").Str }

// sortedPolicy returns a policy with the named items in the order of their names.
func sortedPolicy(policy json.RawMessage) json.RawMessage {
	return withLists(policy, func(_ string, items []gjson.Result) []gjson.Result {
		slices.SortStableFunc(items, func(a, b gjson.Result) int { return cmp.Compare(nameOf(a), nameOf(b)) })
		return items
	})
}

// withLists returns a policy in which each of the namedLists has the items that reorder returns.
func withLists(policy json.RawMessage, reorder func(key string, items []gjson.Result) []gjson.Result) json.RawMessage {
	for _, key := range namedLists {
		list := gjson.GetBytes(policy, key)
		if !list.IsArray() {
			continue
		}
		var texts []string
		for _, item := range reorder(key, list.Array()) {
			texts = append(texts, item.Raw)
		}
		// It fails only for a faulty path.
		policy, _ = sjson.SetRawBytes(policy, key, []byte("["+strings.Join(texts, ",")+"]"))
	}
	return policy
}

// CompareEntries orders a file's entries by event, with the gate's own last. A new hook then has the gate's entry
// between it and a new hook of any other event.
func CompareEntries(a, b Entry) int {
	const afterAllNames = "\U0010FFFF"
	return cmp.Or(cmp.Compare(a.Event, b.Event), cmp.Compare(cmp.Or(a.Hook, afterAllNames), cmp.Or(b.Hook, afterAllNames)))
}

// layOut writes compact JSON with indentation. keys lead to the value, with "" for an item of a list.
func layOut(out *strings.Builder, value gjson.Result, keys []string) {
	if takesOneLine(value, keys) {
		out.WriteString(onOneLine(value))
		return
	}

	indent := "\n" + strings.Repeat("  ", len(keys))
	out.WriteString(value.Raw[:1])
	isFirst := true
	for key, member := range value.ForEach {
		if !isFirst {
			out.WriteString(",")
		}

		isInItem := len(keys) > 0 && keys[len(keys)-1] == ""
		switch staysOnLine := isInItem && slices.Contains(steadyKeys, key.Str); {
		case !staysOnLine:
			out.WriteString(indent + "  ")
		case !isFirst:
			out.WriteString(" ")
		}

		if value.IsObject() {
			out.WriteString(key.Raw + ": ")
		}
		layOut(out, member, append(slices.Clip(keys), key.Str))
		isFirst = false
	}
	out.WriteString(indent + value.Raw[len(value.Raw)-1:])
}

// steadyKeys are the keys of a policy's items that seldom change, and so need no line of their own.
var steadyKeys = []string{"name", "kind", "on_error"}

func takesOneLine(value gjson.Result, keys []string) bool {
	// The items of hosts.HOST.entries and its like are this deep.
	const recordDepth = 4
	switch {
	case value.Type != gjson.JSON, value.Raw == "{}", value.Raw == "[]":
		return true
	case len(keys) == 0:
		return false
	case keys[0] == "policy":
		return value.IsArray() && !slices.ContainsFunc(value.Array(), gjson.Result.IsObject)
	}
	return (len(keys) >= recordDepth && value.IsObject()) || keys[len(keys)-1] == "containers"
}

func onOneLine(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.Raw
	}
	var members []string
	for key, member := range value.ForEach {
		if value.IsObject() {
			members = append(members, key.Raw+": "+onOneLine(member))
		} else {
			members = append(members, onOneLine(member))
		}
	}
	return value.Raw[:1] + strings.Join(members, ", ") + value.Raw[len(value.Raw)-1:]
}
