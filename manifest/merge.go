package manifest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/harness/harness/manifest/internal/yamltree"
)

// This file merges a manifest's tree over that of its bases. A key that ends in + stays beside the list that it adds to
// until all files are merged, since a later file may replace that list.

// additionMark ends a key that adds to the inherited list.
const additionMark = "+"

// mergeOver returns n merged over base, given its path of keys.
func mergeOver(n, base *yamltree.Node, path string) *yamltree.Node {
	if base == nil {
		return n
	}

	merged := *n
	itemType, isNamed := namedItemsAt(path)
	switch {
	case n.Shape == yamltree.Null && (isNamed || base.Shape == yamltree.Map):
		return base
	case n.Shape == yamltree.Map && base.Shape == yamltree.Map:
		merged.Pairs = mergePairs(n, base, path)
	case n.Shape == yamltree.List && isNamed:
		merged.Items = mergeItems(n, base, path, itemType)
	}
	return &merged
}

func mergePairs(n, base *yamltree.Node, path string) []yamltree.Pair {
	pairs := slices.DeleteFunc(slices.Clone(base.Pairs), func(p yamltree.Pair) bool {
		list, _ := addsTo(p)
		return n.Get(p.Key.Text) != nil || n.Get(list) != nil
	})
	for _, p := range n.Pairs {
		inherited := base.Get(p.Key.Text)
		switch list, adds := addsTo(p); {
		case !adds:
			p.Value = mergeOver(p.Value, inherited, path+"."+p.Key.Text)
		case inherited != nil && n.Get(list) == nil:
			p.Value = addLists(inherited, p.Value)
		}
		pairs = append(pairs, p)
	}
	return pairs
}

// mergeItems returns the items of base that n doesn't name, and then its own.
func mergeItems(n, base *yamltree.Node, path string, itemType reflect.Type) []*yamltree.Node {
	inherited, isOwn := map[string]*yamltree.Node{}, map[string]bool{}
	for _, item := range base.Items {
		inherited[item.Name()] = item
	}

	own := slices.Clone(n.Items)
	for i, item := range own {
		isOwn[item.Name()] = true
		if amends(item, itemType) {
			own[i] = mergeOver(item, inherited[item.Name()], path+".*")
		}
	}

	kept := slices.DeleteFunc(slices.Clone(base.Items), func(item *yamltree.Node) bool {
		return item.Name() != "" && isOwn[item.Name()]
	})
	return append(kept, own...)
}

// amends reports whether a named item can't stand by itself: it lacks a key that its type requires, such as a gate's
// kind, or it adds to a list.
func amends(n *yamltree.Node, itemType reflect.Type) bool {
	isAddition := func(p yamltree.Pair) bool {
		_, adds := addsTo(p)
		return adds
	}
	isPartial := lacksRequiredKey(n, itemType) || slices.ContainsFunc(n.Pairs, isAddition)
	return n.Name() != "" && isPartial
}

// lacksRequiredKey reports whether a map is without a key that its type requires.
func lacksRequiredKey(n *yamltree.Node, itemType reflect.Type) bool {
	return slices.ContainsFunc(fieldsOf(itemType), func(f field) bool { return f.required() && n.Get(f.key) == nil })
}

// addsTo returns the key of the list that a pair adds to. For any other pair, such as one for c++, it returns the
// pair's own key and false.
func addsTo(p yamltree.Pair) (string, bool) {
	list, isMarked := strings.CutSuffix(p.Key.Text, additionMark)
	if !isMarked || list == "" || strings.HasSuffix(list, additionMark) || p.Value.Shape != yamltree.List {
		return p.Key.Text, false
	}
	return list, true
}

// addLists returns a list with the items of another. One that has a namesake in the list amends it. A single value
// counts as a list, as it does for a step's run.
func addLists(n, added *yamltree.Node) *yamltree.Node {
	sum := *added
	sum.IsSum = true
	sum.Items = slices.Clone(n.Items)
	if n.IsScalar() {
		sum.Items = []*yamltree.Node{n}
	}

	positions := map[string]int{}
	for i, item := range sum.Items {
		positions[item.Name()] = i
	}

	for _, item := range added.Items {
		if at, hasNamesake := positions[item.Name()]; hasNamesake && item.Name() != "" {
			sum.Items[at] = mergeOver(item, sum.Items[at], "")
		} else {
			sum.Items = append(sum.Items, item)
		}
	}
	return &sum
}

// withAdditions returns a merged tree in which each addition is part of its list. One that finds no list is left to the
// decoder, which knows the key's default. A host's own keys have none, so there it becomes the list.
func withAdditions(n *yamltree.Node, areHostKeys bool) *yamltree.Node {
	if n.IsScalar() {
		return n
	}

	result := *n
	result.Items, result.Pairs = nil, nil
	for _, item := range n.Items {
		result.Items = append(result.Items, withAdditions(item, areHostKeys))
	}

	for _, p := range pairsWithAdditions(n, areHostKeys) {
		leadsToHostKeys := areHostKeys || p.Key.Text == "settings" || p.Key.Text == "host_options"
		result.Pairs = append(result.Pairs, yamltree.Pair{Key: p.Key, Value: withAdditions(p.Value, leadsToHostKeys)})
	}
	return &result
}

// pairsWithAdditions returns the pairs of one map for withAdditions.
func pairsWithAdditions(n *yamltree.Node, areHostKeys bool) []yamltree.Pair {
	pairs := slices.Clone(n.Pairs)
	for _, addition := range n.Pairs {
		key, adds := addsTo(addition)
		if !adds || key == "extends" {
			continue
		}

		list := n.Get(key)
		if list == nil && areHostKeys {
			list = &yamltree.Node{Shape: yamltree.List}
		}
		if list == nil || list.Shape == yamltree.Map {
			continue
		}
		pairs = slices.DeleteFunc(pairs, func(p yamltree.Pair) bool { return p.Key.Text == key || p == addition })
		pairs = append(pairs, yamltree.Pair{Key: addition.Key.WithText(key), Value: addLists(list, addition.Value)})
	}
	return pairs
}

// withPlainNamedLists returns a file's tree with gates+ and its like spelled gates. Those lists add up in any case.
func withPlainNamedLists(n *yamltree.Node) *yamltree.Node {
	plain := *n
	plain.Pairs = slices.Clone(n.Pairs)
	for i, p := range n.Pairs {
		key, adds := addsTo(p)
		if _, isNamed := namedItemsAt("." + key); adds && isNamed && n.Get(key) == nil {
			plain.Pairs[i].Key = p.Key.WithText(key)
		}
	}
	return &plain
}

// namedItemsAt returns the type of the items that a path such as .gates leads to, if they have names. For gates, that
// is the keys which all kinds share.
func namedItemsAt(path string) (reflect.Type, bool) {
	f, isKey := fieldOf(reflect.TypeFor[Manifest](), strings.TrimPrefix(path, "."))
	if !isKey || f.typ.Kind() != reflect.Slice {
		return nil, false
	}
	item := f.typ.Elem()
	if item == reflect.TypeFor[Gate]() {
		return reflect.TypeFor[GateCommon](), true
	}
	return item, item.Kind() == reflect.Struct && item != reflect.TypeFor[Base]()
}
