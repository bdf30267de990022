package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/suggest"
)

// Get returns the value of a key such as gates.big-reads.mode, which is its
// default if the manifest leaves it out, and an empty list or null if it has none.
func (m *Manifest) Get(key string) (json.RawMessage, error) {
	_, value, err := m.setting(key)
	if err != nil {
		return nil, err
	}
	if value.Kind() == reflect.Slice && value.Len() == 0 && !isOpen(value) {
		return json.RawMessage("[]"), nil
	}
	if value.Kind() != reflect.Bool && value.Kind() != reflect.Int && value.IsZero() {
		return json.RawMessage("null"), nil
	}
	return jsonedit.Marshal(value.Interface()), nil
}

// setting follows a key through the manifest. It returns the keys and item
// names on the way, and the value at their end.
func (m *Manifest) setting(key string) (path []string, value reflect.Value, err error) {
	value = reflect.ValueOf(m).Elem()
	for rest := key; ; {
		names, children := childrenOf(value)
		// Names may hold dots, so the longest that fits is meant.
		var name string
		for _, candidate := range names {
			if strings.HasPrefix(rest+".", candidate+".") && len(candidate) > len(name) {
				name = candidate
			}
		}

		switch first, _, _ := strings.Cut(rest, "."); {
		case name != "":
			value = children[name]
		case rest != "" && (value.Type() == reflect.TypeFor[Settings]() || isOpen(value)):
			// A host's settings nest, so a key that isn't there yet is divided at its dots.
			name = first
			value = reflect.Zero(reflect.TypeFor[json.RawMessage]())
		case value.Kind() == reflect.Map && value.Type().Elem() == reflect.TypeFor[Settings]() && rest != "":
			name = first
			value = reflect.Zero(value.Type().Elem())
		case value.Kind() == reflect.Map && rest != "":
			name = rest
			value = reflect.Zero(value.Type().Elem())
		case len(names) == 0:
			return nil, value, finding.UnknownKey.In("",
				fmt.Sprintf("%s has no %q", strings.Join(path, "."), first), "add it in "+FileName)
		default:
			return nil, value, finding.UnknownKey.In("",
				fmt.Sprintf("the manifest has no %q", strings.Join(append(path, first), ".")), suggest.Fix(first, names))
		}

		path = append(path, name)
		if rest == name {
			return path, value, nil
		}
		rest = rest[len(name)+1:]
	}
}

// childrenOf returns a value's fields, named items or entries.
func childrenOf(value reflect.Value) (names []string, children map[string]reflect.Value) {
	children = map[string]reflect.Value{}
	add := func(name string, child reflect.Value) {
		names = append(names, name)
		children[name] = child
	}

	switch value = concrete(value); value.Kind() {
	case reflect.Struct:
		for _, f := range fieldsOf(value.Type()) {
			add(f.key, value.FieldByIndex(f.index))
		}
	case reflect.Slice:
		if raw, ok := value.Interface().(json.RawMessage); ok {
			for key, member := range membersOf(raw) {
				add(key, reflect.ValueOf(member))
			}
			break
		}
		for i := range value.Len() {
			if item := concrete(value.Index(i)); item.Kind() == reflect.Struct {
				add(item.FieldByName("Name").String(), item)
			}
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			add(key.String(), value.MapIndex(key))
		}
	default:
	}
	return names, children
}

// isOpen reports whether a value is free-form, and either absent or a map.
func isOpen(value reflect.Value) bool {
	raw, ok := value.Interface().(json.RawMessage)
	return ok && (raw == nil || membersOf(raw) != nil)
}

func membersOf(raw json.RawMessage) (members map[string]json.RawMessage) {
	_ = json.Unmarshal(raw, &members) // anything but an object has none
	return members
}

func concrete(value reflect.Value) reflect.Value {
	for value.Kind() == reflect.Interface || value.Kind() == reflect.Pointer {
		value = value.Elem()
	}
	return value
}

// Place returns where the value at a [Change]'s path is written, or the nearest that leads to it.
func (m *Manifest) Place(path string) finding.Place {
	place := finding.Place{File: m.file, Line: 1, Column: 1}
	values, _ := m.tree.Along(path)
	for _, value := range values {
		if value.Place.File == m.file {
			place = value.Place
		}
	}
	return place
}
