package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/suggest"
	"github.com/harness/harness/manifest/internal/yamltree"
)

// anchorPrefix starts the top-level keys that only hold YAML anchors.
const anchorPrefix = "x-"

// decoder fills manifest types from nodes. It goes on after a fault, so that
// one run reports all of them.
type decoder struct {
	places places
	faults finding.List
	// hasBases permits keys that end in +, and items that amend.
	hasBases bool
}

// A checker is a type with rules that span its keys.
type checker interface{ check(d *decoder) }

// given reports whether the manifest sets the field at that address.
func (d *decoder) given(field any) bool { return d.places[field].given }

// sound reports whether the fields have no fault so far.
func (d *decoder) sound(fields ...any) bool {
	return !slices.ContainsFunc(fields, func(field any) bool { return d.places[field].faulty })
}

// countSet returns how many of the fields hold something. A faulty one counts, so that one fault leads to no other.
func (d *decoder) countSet(fields ...any) (count int) {
	for _, field := range fields {
		value := reflect.ValueOf(field).Elem()
		isEmpty := value.IsZero() || (value.Kind() == reflect.Slice && value.Len() == 0)
		if !isEmpty || !d.sound(field) {
			count++
		}
	}
	return count
}

func (d *decoder) failAt(field any, kind finding.Kind, message, fix string) {
	d.faults = append(d.faults, kind.At(d.places[field].Place, message, fix))
}

func (d *decoder) invalid(n *yamltree.Node, message, fix string) {
	d.faults = append(d.faults, finding.InvalidValue.At(n.Place, message, fix))
}

// decode fills target, which messages call name.
func (d *decoder) decode(name string, n *yamltree.Node, target reflect.Value) {
	address, before := target.Addr().Interface(), len(d.faults)
	switch address := address.(type) {
	case *json.RawMessage:
		*address = n.JSON()
	case *Gate:
		*address = d.gate(n)
	case *Spellings:
		if n.IsScalar() {
			n = &yamltree.Node{Shape: yamltree.List, Place: n.Place, Items: []*yamltree.Node{n}}
		}
		d.list(name, n, target)
	case *Base:
		if n.IsScalar() {
			n = yamltree.NewMap("path", n)
		}
		d.object(name, n, target)
	case scalar:
		d.scalar(name, n, target)
	default:
		switch target.Kind() {
		case reflect.Struct:
			d.object(name, n, target)
		case reflect.Slice:
			d.list(name, n, target)
		case reflect.Map:
			d.dictionary(name, n, target)
		case reflect.Pointer:
			target.Set(reflect.New(target.Type().Elem()))
			d.decode(name, n, target.Elem())
		default:
			d.scalar(name, n, target)
		}
	}

	d.places[address] = source{Place: n.Place, given: true, faulty: len(d.faults) > before}
}

func (d *decoder) expect(name string, n *yamltree.Node, want yamltree.Shape, fix string) bool {
	if n.Shape != want {
		d.invalid(n, fmt.Sprintf("%s must be %s, but is %s", name, want, n.Shape), fix)
	}
	return n.Shape == want
}

func (d *decoder) scalar(name string, n *yamltree.Node, target reflect.Value) {
	if !n.IsScalar() {
		fix := "give it one value; text that starts with [ or { needs quotes"
		if n.Shape == yamltree.Null {
			fix = "give it a value, or remove the key"
		}
		d.invalid(n, fmt.Sprintf("%s must be a single value, but is %s", name, n.Shape), fix)
		return
	}

	switch typed := target.Addr().Interface().(type) {
	case scalar:
		if fault := typed.parse(n.Text); fault != nil {
			d.invalid(n, fault.message, fault.fix)
		}
	case enum:
		if !slices.Contains(typed.values(), n.Text) {
			d.invalid(n, fmt.Sprintf("%s can't be %q", name, n.Text), suggest.Fix(n.Text, typed.values()))
			return
		}
		target.SetString(n.Text)
	case *int:
		number, err := strconv.Atoi(n.Text)
		if err != nil || number < 0 {
			d.invalid(n, fmt.Sprintf("%s must be a whole number, but is %q", name, n.Text), "write digits only")
		}
		*typed = number
	case *bool:
		*typed = d.expect(name, n, yamltree.Bool, "write true or false, without quotes") && strings.EqualFold(n.Text, "true")
	default:
		if n.Text == "" && target.Type() != reflect.TypeFor[string]() {
			d.invalid(n, name+" is empty", "give it a value")
		}
		target.SetString(n.Text)
	}
}

func (d *decoder) list(name string, n *yamltree.Node, target reflect.Value) {
	element := target.Type().Elem()
	fix := `start each item with "- "`
	if n.IsScalar() && element.Kind() == reflect.String {
		fix = fmt.Sprintf("write %s: [%s]", name, strings.ReplaceAll(string(n.JSON()), ", ", `", "`))
	}
	if n.Shape == yamltree.Null || !d.expect(name, n, yamltree.List, fix) {
		return
	}

	items := n.Items
	// A list of text is a set, unless its first item leads or a glob in it takes back those before it.
	if element.Kind() == reflect.String && target.Type() != reflect.TypeFor[Spellings]() &&
		!slices.ContainsFunc(items, func(item *yamltree.Node) bool { return strings.HasPrefix(item.Text, "!") }) {
		byText := func(a, b *yamltree.Node) int { return cmp.Compare(a.Text, b.Text) }
		items = slices.SortedStableFunc(slices.Values(items), byText)
		items = slices.CompactFunc(items, func(a, b *yamltree.Node) bool { return a.IsScalar() && a.Text == b.Text })
	}

	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		d.decode("an item of "+name, item, target.Index(i))
	}
}

func (d *decoder) dictionary(name string, n *yamltree.Node, target reflect.Value) {
	if n.Shape == yamltree.Null || !d.expect(name, n, yamltree.Map, "write it as {key: value}") {
		return
	}

	target.Set(reflect.MakeMap(target.Type()))
	for _, p := range n.Pairs {
		key, value := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
		before := len(d.faults)
		d.decode("a key of "+name, p.Key, key)
		d.decode(p.Key.Text, p.Value, value)
		if len(d.faults) == before {
			target.SetMapIndex(key, value)
		}
	}
}

func (d *decoder) object(name string, n *yamltree.Node, target reflect.Value) {
	fields := fieldsOf(target.Type())
	if !d.expect(name, n, yamltree.Map, "write it as key: value pairs") {
		for _, f := range fields {
			d.places[target.FieldByIndex(f.index).Addr().Interface()] = source{Place: n.Place, faulty: true}
		}
		return
	}

	misspelled := d.unknownKeys(n, fields, target.Type())
	for _, f := range fields {
		value := target.FieldByIndex(f.index)
		if written := cmp.Or(d.addition(n, f), n.Get(f.key)); written != nil {
			d.decode(f.key, written, value)
			address := value.Addr().Interface()
			if f.required() && value.Kind() == reflect.Slice && value.Len() == 0 && d.sound(address) {
				d.failAt(address, finding.InvalidValue, f.key+" is empty", "list "+lowerFirst(f.doc()))
			}
			continue
		}

		if f.fallback() != "" {
			d.decode(f.key, f.defaultNode(), value)
		}
		if f.required() && !misspelled[f.key] {
			d.faults = append(d.faults, d.missingKey(name, n, f))
		}
		d.places[value.Addr().Interface()] = source{Place: n.Place, faulty: f.required() || misspelled[f.key]}
	}

	if c, ok := target.Addr().Interface().(checker); ok {
		c.check(d)
	}
}

func (d *decoder) missingKey(name string, n *yamltree.Node, f field) finding.Finding {
	fix := fmt.Sprintf("add %s (%s)", f.key, lowerFirst(f.doc()))
	if d.hasBases && n.Name() != "" {
		fix += fmt.Sprintf("; it amends nothing, since no base has a whole item named %q", n.Name())
	}
	return finding.MissingKey.At(n.Place, fmt.Sprintf("%s has no %s", name, f.key), fix)
}

// addition returns the list that a key which ends in + gives a field that no base sets: its default, and the items
// added. Without such a key it returns nil.
func (d *decoder) addition(n *yamltree.Node, f field) *yamltree.Node {
	added := n.Get(f.key + additionMark)
	if added == nil || !f.takesAdditions() {
		return nil
	}

	key := f.key + additionMark
	switch {
	case !d.hasBases:
		d.invalid(added, key+" adds to an inherited list, and the manifest extends nothing", "write "+f.key)
	case added.Shape != yamltree.List:
		d.invalid(added, fmt.Sprintf("%s must be a list, but is %s", key, added.Shape), "put it in brackets")
		return nil
	case f.standsForAll():
		d.invalid(added, fmt.Sprintf("%s has no list to add to, and a list here would replace the default", key),
			fmt.Sprintf("remove it, or write %s with all that it should hold", f.key))
	case f.fallback() != "":
		return addLists(f.defaultNode(), added)
	}
	return added
}

// unknownKeys reports the keys of n that aren't fields, and returns the fields
// that they were probably meant to be.
func (d *decoder) unknownKeys(n *yamltree.Node, fields []field, owner reflect.Type) map[string]bool {
	var keys, additions []string
	for _, f := range fields {
		keys = append(keys, f.key)
		if f.takesAdditions() {
			additions = append(additions, f.key+additionMark)
		}
	}

	meant := map[string]bool{}
	for _, p := range n.Pairs {
		key := p.Key.Text
		isAnchor := owner == reflect.TypeFor[Manifest]() && strings.HasPrefix(key, anchorPrefix)
		if slices.Contains(keys, key) || slices.Contains(additions, key) || isAnchor {
			continue
		}

		nearest, _ := suggest.Nearest(key, keys)
		meant[nearest] = true
		// Without a kind, any kind's key may be the right one.
		if owner != reflect.TypeFor[GateCommon]() || nearest == "kind" || !isGateKey(strings.TrimSuffix(key, additionMark)) {
			d.faults = append(d.faults,
				finding.UnknownKey.At(p.Key.Place, fmt.Sprintf("unknown key %q", key), suggest.Fix(key, keys)))
		}
	}
	return meant
}

func isGateKey(key string) bool {
	for kind := range kinds {
		if _, has := fieldOf(typeOfKind(kind), key); has {
			return true
		}
	}
	return false
}

// gate decodes a gate into the type of its kind. One whose kind is misspelled is
// still checked, as the kind that was probably meant.
func (d *decoder) gate(n *yamltree.Node) Gate {
	var kind string
	if written := n.Get("kind"); written != nil {
		kind, _ = suggest.Nearest(written.Text, Kind("").values())
	}

	gate := newGate(Kind(kind))
	d.object("the gate", n, reflect.ValueOf(gate).Elem())
	return gate
}

func lowerFirst(sentence string) string {
	return strings.ToLower(sentence[:1]) + strings.TrimSuffix(sentence[1:], ".")
}
