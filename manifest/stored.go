package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"
)

// decodeStored reads part of a policy into target, and fails on a key or a choice
// that this release doesn't know. It runs before every tool call, where
// encoding/json spent longer on preparing for these types than the gates on judging.
func decodeStored(stored gjson.Result, target reflect.Value) (err error) {
	typed := target.Addr().Interface()
	own, readsItself := typed.(json.Unmarshaler)
	switch kind := target.Kind(); {
	case stored.Type == gjson.Null:
	case readsItself:
		return own.UnmarshalJSON([]byte(stored.Raw))
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return decodeStored(stored, target.Elem())
	case kind == reflect.Struct && stored.IsObject():
		fields := fieldsOf(target.Type())
		stored.ForEach(func(key, value gjson.Result) bool {
			if at := slices.IndexFunc(fields, func(f field) bool { return f.key == key.Str }); at >= 0 {
				err = decodeStored(value, target.FieldByIndex(fields[at].index))
			} else {
				err = fmt.Errorf("unknown key %q", key.Str)
			}
			return err == nil
		})
	case kind == reflect.Slice && stored.IsArray():
		items := stored.Array()
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
		for i := 0; i < len(items) && err == nil; i++ {
			err = decodeStored(items[i], target.Index(i))
		}
	case kind == reflect.String && stored.Type == gjson.String:
		if choice, ok := typed.(enum); ok && stored.Str != "" && !slices.Contains(choice.values(), stored.Str) {
			return fmt.Errorf("unknown choice %q", stored.Str)
		}
		target.SetString(stored.Str)
	case kind == reflect.Int && stored.Type == gjson.Number:
		target.SetInt(stored.Int())
	case kind == reflect.Bool && stored.IsBool():
		target.SetBool(stored.Bool())
	default:
		return fmt.Errorf("unexpected value %.40s", stored.Raw)
	}
	return err
}
