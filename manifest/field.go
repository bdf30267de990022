package manifest

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/harness/harness/manifest/internal/yamltree"
)

// field is one key of a manifest type. The gate needs only some of its tags, so the others are read when asked for.
type field struct {
	key   string
	tag   reflect.StructTag
	index []int
	typ   reflect.Type
	// choices are the values that the key, or each of its items, may have. Without any, it may have all.
	choices []string
}

func (f field) doc() string { return f.tag.Get("doc") }

func (f field) fallback() string { return f.tag.Get("default") }

func (f field) stricter() direction { return direction(f.tag.Get("stricter")) }

func (f field) required() bool {
	return f.key != "" && f.tag.Get("json") == f.key && f.fallback() == ""
}

// standsForAll reports whether a list that is left out is not an empty one.
func (f field) standsForAll() bool {
	return strings.HasSuffix(f.tag.Get("stricter"), "-or-all") || f.tag.Get("absent") == "all"
}

// knownFields holds the results of fieldsOf, which a long manifest asks for on every item.
var knownFields sync.Map

// fieldsOf returns the keys of a struct type, those of embedded types included.
func fieldsOf(t reflect.Type) []field {
	if cached, known := knownFields.Load(t); known {
		return cached.([]field)
	}

	fields := make([]field, 0, t.NumField())
	for f := range t.Fields() {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" {
			fields = append(fields, field{key, f.Tag, f.Index, f.Type, choicesOf(f.Type)})
		} else if f.Anonymous {
			for _, inner := range fieldsOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				fields = append(fields, inner)
			}
		}
	}
	knownFields.Store(t, fields)
	return fields
}

// fieldOf returns the field of a struct type that has a key.
func fieldOf(t reflect.Type, key string) (field, bool) {
	for _, f := range fieldsOf(t) {
		if f.key == key {
			return f, true
		}
	}
	return field{}, false
}

// takesAdditions reports whether the key may be written with +. Bases are read before anything is added, so extends
// may not.
func (f field) takesAdditions() bool { return f.typ.Kind() == reflect.Slice && f.key != "extends" }

// defaultNode returns the field's default as if it were written in the manifest.
func (f field) defaultNode() *yamltree.Node {
	if f.typ.Kind() == reflect.Int {
		return &yamltree.Node{Shape: yamltree.Number, Text: f.fallback()}
	}
	if f.typ.Kind() != reflect.Slice {
		return yamltree.NewText(f.fallback())
	}
	list := &yamltree.Node{Shape: yamltree.List}
	for item := range strings.SplitSeq(f.fallback(), ",") {
		list.Items = append(list.Items, yamltree.NewText(item))
	}
	return list
}
