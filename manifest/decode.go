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

// sound reports whether the field has no fault so far.
func (d *decoder) sound(field any) bool { return !d.places[field].faulty }

func (d *decoder) failAt(field any, id finding.ID, message, fix string) {
	d.faults = append(d.faults, id.At(d.places[field].Place, message, fix))
}

func (d *decoder) invalid(n *node, message, fix string) {
	d.faults = append(d.faults, finding.InvalidValue.At(n.place, message, fix))
}

// decode fills target, which messages call name.
func (d *decoder) decode(name string, n *node, target reflect.Value) {
	address, before := target.Addr().Interface(), len(d.faults)
	switch address := address.(type) {
	case *json.RawMessage:
		*address = n.json()
	case *Gate:
		*address = d.gate(n)
	case *Spellings:
		if n.isScalar() {
			n = &node{shape: shapeList, place: n.place, items: []*node{n}}
		}
		d.list(name, n, target)
	case *Base:
		if n.isScalar() {
			n = &node{shape: shapeMap, place: n.place, pairs: []pair{{&node{text: "path"}, n}}}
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
	d.places[address] = source{Place: n.place, given: true, faulty: len(d.faults) > before}
}

func (d *decoder) expect(name string, n *node, want shape, fix string) bool {
	if n.shape != want {
		d.invalid(n, fmt.Sprintf("%s must be %s, but is %s", name, want, n.shape), fix)
	}
	return n.shape == want
}

func (d *decoder) scalar(name string, n *node, target reflect.Value) {
	if !n.isScalar() {
		fix := "give it one value; text that starts with [ or { needs quotes"
		if n.shape == shapeNull {
			fix = "give it a value, or remove the key"
		}
		d.invalid(n, fmt.Sprintf("%s must be a single value, but is %s", name, n.shape), fix)
		return
	}
	switch typed := target.Addr().Interface().(type) {
	case scalar:
		if fault := typed.parse(n.text); fault != nil {
			d.invalid(n, fault.message, fault.fix)
		}
	case enum:
		if !slices.Contains(typed.values(), n.text) {
			d.invalid(n, fmt.Sprintf("%s can't be %q", name, n.text), suggest.Fix(n.text, typed.values()))
			return
		}
		target.SetString(n.text)
	case *int:
		number, err := strconv.Atoi(n.text)
		if err != nil || number < 0 {
			d.invalid(n, fmt.Sprintf("%s must be a whole number, but is %q", name, n.text), "write digits only")
		}
		*typed = number
	case *bool:
		*typed = d.expect(name, n, shapeBool, "write true or false, without quotes") && strings.EqualFold(n.text, "true")
	default:
		if n.text == "" && target.Type() != reflect.TypeFor[string]() {
			d.invalid(n, name+" is empty", "give it a value")
		}
		target.SetString(n.text)
	}
}

func (d *decoder) list(name string, n *node, target reflect.Value) {
	element := target.Type().Elem()
	fix := `start each item with "- "`
	if n.isScalar() && element.Kind() == reflect.String {
		fix = fmt.Sprintf("write %s: [%s]", name, strings.ReplaceAll(string(n.json()), ", ", `", "`))
	}
	if n.shape == shapeNull || !d.expect(name, n, shapeList, fix) {
		return
	}
	items := n.items
	// A list of text is a set, unless its first item leads or a glob in it takes back those before it.
	if element.Kind() == reflect.String && target.Type() != reflect.TypeFor[Spellings]() &&
		!slices.ContainsFunc(items, func(item *node) bool { return strings.HasPrefix(item.text, "!") }) {
		items = slices.SortedStableFunc(slices.Values(items), func(a, b *node) int { return cmp.Compare(a.text, b.text) })
		items = slices.CompactFunc(items, func(a, b *node) bool { return a.isScalar() && a.text == b.text })
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		d.decode("an item of "+name, item, target.Index(i))
	}
}

func (d *decoder) dictionary(name string, n *node, target reflect.Value) {
	if n.shape == shapeNull || !d.expect(name, n, shapeMap, "write it as {key: value}") {
		return
	}
	target.Set(reflect.MakeMap(target.Type()))
	for _, p := range n.pairs {
		key, value := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
		before := len(d.faults)
		d.decode("a key of "+name, p.key, key)
		d.decode(p.key.text, p.value, value)
		if len(d.faults) == before {
			target.SetMapIndex(key, value)
		}
	}
}

func (d *decoder) object(name string, n *node, target reflect.Value) {
	fields := fieldsOf(target.Type())
	if !d.expect(name, n, shapeMap, "write it as key: value pairs") {
		for _, f := range fields {
			d.places[target.FieldByIndex(f.index).Addr().Interface()] = source{Place: n.place, faulty: true}
		}
		return
	}
	misspelled := d.unknownKeys(n, fields, target.Type())
	for _, f := range fields {
		value := target.FieldByIndex(f.index)
		if written := cmp.Or(d.addition(n, f), n.get(f.key)); written != nil {
			d.decode(f.key, written, value)
			address := value.Addr().Interface()
			if f.required && value.Kind() == reflect.Slice && value.Len() == 0 && d.sound(address) {
				d.failAt(address, finding.InvalidValue, f.key+" is empty", "list "+lowerFirst(f.doc))
			}
			continue
		}
		if f.fallback != "" {
			d.decode(f.key, f.defaultNode(), value)
		}
		if f.required && !misspelled[f.key] {
			d.faults = append(d.faults, d.missingKey(name, n, f))
		}
		d.places[value.Addr().Interface()] = source{Place: n.place, faulty: f.required || misspelled[f.key]}
	}
	if c, ok := target.Addr().Interface().(checker); ok {
		c.check(d)
	}
}

func (d *decoder) missingKey(name string, n *node, f field) finding.Finding {
	fix := fmt.Sprintf("add %s (%s)", f.key, lowerFirst(f.doc))
	if d.hasBases && n.name() != "" {
		fix += fmt.Sprintf("; it amends nothing, since no base has a whole item named %q", n.name())
	}
	return finding.MissingKey.At(n.place, fmt.Sprintf("%s has no %s", name, f.key), fix)
}

// addition returns the list that a key which ends in + gives a field that no base sets: its default, and the items
// added. Without such a key it returns nil.
func (d *decoder) addition(n *node, f field) *node {
	added := n.get(f.key + additionMark)
	if added == nil || !f.takesAdditions() {
		return nil
	}
	key := f.key + additionMark
	switch {
	case !d.hasBases:
		d.invalid(added, key+" adds to an inherited list, and the manifest extends nothing", "write "+f.key)
	case added.shape != shapeList:
		d.invalid(added, fmt.Sprintf("%s must be a list, but is %s", key, added.shape), "put it in brackets")
		return nil
	case f.standsForAll:
		d.invalid(added, fmt.Sprintf("%s has no list to add to, and a list here would replace the default", key),
			fmt.Sprintf("remove it, or write %s with all that it should hold", f.key))
	case f.fallback != "":
		return f.defaultNode().plus(added)
	}
	return added
}

// unknownKeys reports the keys of n that aren't fields, and returns the fields
// that they were probably meant to be.
func (d *decoder) unknownKeys(n *node, fields []field, owner reflect.Type) map[string]bool {
	var keys, additions []string
	for _, f := range fields {
		keys = append(keys, f.key)
		if f.takesAdditions() {
			additions = append(additions, f.key+additionMark)
		}
	}
	meant := map[string]bool{}
	for _, p := range n.pairs {
		key := p.key.text
		isAnchor := owner == reflect.TypeFor[Manifest]() && strings.HasPrefix(key, anchorPrefix)
		if slices.Contains(keys, key) || slices.Contains(additions, key) || isAnchor {
			continue
		}
		nearest, _ := suggest.Nearest(key, keys)
		meant[nearest] = true
		// Without a kind, any kind's key may be the right one.
		if owner != reflect.TypeFor[GateCommon]() || nearest == "kind" || !isGateKey(strings.TrimSuffix(key, additionMark)) {
			d.faults = append(d.faults,
				finding.UnknownKey.At(p.key.place, fmt.Sprintf("unknown key %q", key), suggest.Fix(key, keys)))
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
func (d *decoder) gate(n *node) Gate {
	var gate Gate = &GateCommon{}
	if written := n.get("kind"); written != nil {
		if kind, ok := suggest.Nearest(written.text, Kind("").values()); ok {
			gate, _ = newGate(Kind(kind))
		}
	}
	d.object("the gate", n, reflect.ValueOf(gate).Elem())
	return gate
}

func lowerFirst(sentence string) string {
	return strings.ToLower(sentence[:1]) + strings.TrimSuffix(sentence[1:], ".")
}
