package manifest

import (
	"reflect"
	"strings"
	"sync"

	"github.com/harness/harness/manifest/internal/yamltree"
)

// field is one key of a manifest type, as its struct tags describe it.
type field struct {
	key, doc, fallback string
	required           bool
	stricter           direction
	// standsForAll says that a list which is left out is not an empty one.
	standsForAll bool
	index        []int
	typ          reflect.Type
}

// fieldsOf returns the keys of a struct type, those of embedded types included.
func fieldsOf(t reflect.Type) []field {
	cached, _ := knownFields.Load(t)
	fields, known := cached.([]field)
	if known {
		return fields
	}

	for _, f := range reflect.VisibleFields(t) {
		key, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if key == "" {
			continue
		}

		fallback, stricter := f.Tag.Get("default"), f.Tag.Get("stricter")
		fields = append(fields, field{
			key:          key,
			doc:          f.Tag.Get("doc"),
			fallback:     fallback,
			stricter:     direction(stricter),
			standsForAll: strings.HasSuffix(stricter, "-or-all") || f.Tag.Get("absent") == "all",
			required:     options == "" && fallback == "",
			index:        f.Index,
			typ:          f.Type,
		})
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

// knownFields holds the results of fieldsOf, which a long manifest asks for on every item.
var knownFields sync.Map

// defaultNode returns the field's default as if it were written in the manifest.
func (f field) defaultNode() *yamltree.Node {
	if f.typ.Kind() == reflect.Int {
		return &yamltree.Node{Shape: yamltree.Number, Text: f.fallback}
	}
	if f.typ.Kind() != reflect.Slice {
		return yamltree.NewText(f.fallback)
	}
	list := &yamltree.Node{Shape: yamltree.List}
	for item := range strings.SplitSeq(f.fallback, ",") {
		list.Items = append(list.Items, yamltree.NewText(item))
	}
	return list
}
