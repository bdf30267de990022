package manifest

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// ValueText returns a value of a [Change], or one from [Manifest.Get], much as it is written in a manifest. The path
// says whose value it is. An item's name is left out, since its path has that.
func ValueText(path string, value json.RawMessage) string {
	return spelled(strings.Split(path, "."), gjson.ParseBytes(value), "name")
}

// spelled returns the value at a path in YAML's flow style. A map is spelled without the key given.
func spelled(path []string, value gjson.Result, without string) string {
	var parts []string
	switch {
	case value.IsArray():
		for _, item := range value.Array() {
			parts = append(parts, spelled(path, item, ""))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case value.IsObject():
		for key, member := range value.ForEach {
			if key.Str != without {
				parts = append(parts, key.Str+": "+spelled(append(slices.Clip(path), key.Str), member, ""))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if length, err := time.ParseDuration(value.Str); err == nil && isLengthOfTime(path) {
		return Duration(length).String()
	}
	return value.String()
}

// isLengthOfTime reports whether a path ends in a key of a hook, a step or a gate that takes a length of time.
func isLengthOfTime(path []string) bool {
	// A host's own keys may have the same names.
	if path[0] == "settings" || slices.Contains(path, "host_options") {
		return false
	}
	owners := []reflect.Type{reflect.TypeFor[Hook](), reflect.TypeFor[Step]()}
	for kind := range kinds {
		owners = append(owners, typeOfKind(kind))
	}
	return slices.ContainsFunc(owners, func(owner reflect.Type) bool {
		f, _ := fieldOf(owner, path[len(path)-1])
		return f.typ == reflect.TypeFor[Duration]() || f.typ == reflect.TypeFor[Validity]()
	})
}
