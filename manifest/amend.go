package manifest

import (
	"reflect"
	"slices"
)

// makeRoomFor gives the draft the named item that a path leads into, and returns the path to set. An item of a base is
// amended, so that it goes on following the base. Only where the key would make that amendment a whole item, as a
// hook's event does, is the item copied in from the merged tree.
func (d *draft) makeRoomFor(path []string, merged *node) ([]string, bool) {
	itemType, isNamed := namedItemsAt("." + path[0])
	if !isNamed || len(path) <= 2 {
		return path, true
	}
	list, name, key := path[0], path[1], path[2]
	own := d.root.child(list).child(name)
	if own != nil && (!own.amends(itemType) || own.get(key) != nil) {
		return path, true
	}
	f, _ := fieldOf(itemType, key) // the key of one kind of gate is not required of all
	isInInnerItem := len(path) > 4 && f.typ != nil && f.typ.Kind() == reflect.Slice
	if f.required && !isInInnerItem {
		return path, d.splice(list, own, merged.child(list).child(name))
	}
	if own == nil && !d.put(list, itemNamed(name)) {
		return nil, false
	}
	if !isInInnerItem {
		return path, true
	}
	path = slices.Concat([]string{list, name, key + additionMark}, path[3:])
	return path, d.addInnerItem(path[:3], path[3])
}

// addInnerItem has the list at a path, such as a workflow's steps+, hold an item of that name.
func (d *draft) addInnerItem(path []string, name string) bool {
	inner := d.root.child(path[0]).child(path[1]).child(path[2])
	if inner.child(name) != nil {
		return true
	}
	next := &node{shape: shapeList}
	if inner != nil {
		next.items = slices.Clone(inner.items)
	}
	next.items = append(next.items, itemNamed(name))
	return d.set(path, next.flow(), next)
}

func itemNamed(name string) *node {
	key, value := &node{shape: shapeText, text: "name"}, &node{shape: shapeText, text: name}
	return &node{shape: shapeMap, pairs: []pair{{key, value}}}
}
