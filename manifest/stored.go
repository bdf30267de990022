package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"
)

// DecodeGate reads one gate of a [Manifest.Policy]. It fails on a kind, key or choice that this release doesn't know,
// and then returns the common keys alone, so that the caller can follow the gate's on_error.
func DecodeGate(stored gjson.Result) (Gate, error) {
	kind := Kind(stored.Get("kind").Str)
	gate := newGate(kind)
	err := decodeStored(stored, reflect.ValueOf(gate).Elem(), nil)
	if kinds[kind] == nil {
		err = fmt.Errorf("unknown kind %q", kind)
	}
	if err == nil {
		return gate, nil
	}

	var common GateCommon
	_ = json.Unmarshal([]byte(stored.Raw), &common) // what can't be read stays empty
	return &common, err
}

// DecodeWorkflow reads one workflow of a [Manifest.Policy]. It fails on a key or a choice that this release doesn't
// know, and on steps that wait for each other.
func DecodeWorkflow(stored gjson.Result) (*Workflow, error) {
	var w Workflow
	err := decodeStored(stored, reflect.ValueOf(&w).Elem(), nil)
	if err == nil && (len(w.Steps) > maxSteps || w.cycle() != nil) {
		err = fmt.Errorf("its steps wait for each other, or are more than %d", maxSteps)
	}
	return &w, err
}

// choicesOf returns the values of an enum, or of the items of a list of them.
func choicesOf(t reflect.Type) []string {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.String {
		return nil
	}
	if choice, ok := reflect.Zero(t).Interface().(enum); ok {
		return choice.values()
	}
	return nil
}

// decodeStored reads part of a policy into target, and fails on a key or a choice that this release doesn't know. It
// runs before every tool call, where encoding/json takes longer to prepare for these types than the gates take to
// judge.
func decodeStored(stored gjson.Result, target reflect.Value, choices []string) error {
	switch kind := target.Kind(); {
	case stored.Type == gjson.Null:
	case kind == reflect.String && stored.Type == gjson.String:
		if choices != nil && stored.Str != "" && !slices.Contains(choices, stored.Str) {
			return fmt.Errorf("unknown choice %q", stored.Str)
		}
		target.SetString(stored.Str)
	case kind == reflect.Int && stored.Type == gjson.Number:
		target.SetInt(stored.Int())
	case kind == reflect.Bool && stored.IsBool():
		target.SetBool(stored.Bool())
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return decodeStored(stored, target.Elem(), choices)
	case kind == reflect.Struct && stored.IsObject():
		return decodeStoredObject(stored, target)
	case kind == reflect.Slice && stored.IsArray():
		return decodeStoredList(stored, target, choices)
	case kind == reflect.Map && stored.IsObject():
		return decodeStoredMap(stored, target)
	default:
		if own, ok := target.Addr().Interface().(json.Unmarshaler); ok {
			return own.UnmarshalJSON([]byte(stored.Raw))
		}
		return fmt.Errorf("unexpected value %.40s", stored.Raw)
	}
	return nil
}

func decodeStoredObject(stored gjson.Result, target reflect.Value) error {
	fields := fieldsOf(target.Type())
	for key, value := range stored.ForEach {
		at := slices.IndexFunc(fields, func(f field) bool { return f.key == key.Str })
		if at < 0 {
			return fmt.Errorf("unknown key %q", key.Str)
		}
		if err := decodeStored(value, target.FieldByIndex(fields[at].index), fields[at].choices); err != nil {
			return err
		}
	}
	return nil
}

func decodeStoredList(stored gjson.Result, target reflect.Value, choices []string) error {
	// An empty list differs from none, as a step's needs show.
	target.Set(reflect.MakeSlice(target.Type(), 0, 1))
	for _, item := range stored.ForEach {
		last := target.Len()
		target.Grow(1)
		target.SetLen(last + 1)
		if err := decodeStored(item, target.Index(last), choices); err != nil {
			return err
		}
	}
	return nil
}

func decodeStoredMap(stored gjson.Result, target reflect.Value) error {
	target.Set(reflect.MakeMap(target.Type()))
	for name, member := range stored.ForEach {
		value := reflect.New(target.Type().Elem()).Elem()
		if err := decodeStored(member, value, nil); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(name.Str).Convert(target.Type().Key()), value)
	}
	return nil
}
