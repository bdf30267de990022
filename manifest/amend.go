package manifest

import (
	"reflect"
	"slices"

	"github.com/harness/harness/manifest/internal/yamltree"
)

// makeRoomFor gives the draft the named item that a path leads into, and returns the path to set. An item of a base is
// amended, so that it goes on following the base. Only where the key would make that amendment a whole item, as a
// hook's event does, is the item copied in from the merged tree.
func makeRoomFor(d *yamltree.Draft, path []string, merged *yamltree.Node) ([]string, bool) {
	itemType, isNamed := namedItemsAt("." + path[0])
	if !isNamed || len(path) <= 2 {
		return path, true
	}

	list, name, key := path[0], path[1], path[2]
	own := d.Root.Child(list).Child(name)
	if own != nil && (!amends(own, itemType) || own.Get(key) != nil) {
		return path, true
	}

	f, _ := fieldOf(itemType, key) // the key of one kind of gate is not required of all
	isInInnerItem := len(path) > 4 && f.typ != nil && f.typ.Kind() == reflect.Slice
	if f.required() && !isInInnerItem {
		return path, d.Splice(list, own, merged.Child(list).Child(name))
	}
	if own == nil && !d.Append(list, itemNamed(name)) {
		return nil, false
	}

	if !isInInnerItem {
		return path, true
	}
	path = slices.Concat([]string{list, name, key + additionMark}, path[3:])
	return path, addInnerItem(d, path[:3], path[3])
}

// addInnerItem has the list at a path, such as a workflow's steps+, hold an item of that name.
func addInnerItem(d *yamltree.Draft, path []string, name string) bool {
	inner := d.Root.Child(path[0]).Child(path[1]).Child(path[2])
	if inner.Child(name) != nil {
		return true
	}
	next := &yamltree.Node{Shape: yamltree.List}
	if inner != nil {
		next.Items = slices.Clone(inner.Items)
	}
	next.Items = append(next.Items, itemNamed(name))
	return d.Set(path, next.Flow(), next)
}

func itemNamed(name string) *yamltree.Node {
	return yamltree.NewMap("name", yamltree.NewText(name))
}
