package manifest

import (
	"reflect"
	"slices"
	"strings"
)

// This file merges a manifest's tree over that of its bases. A key that ends in + stays beside the list that it adds to
// until all files are merged, since a later file may replace that list.

// additionMark ends a key that adds to the inherited list.
const additionMark = "+"

// over returns n merged over base, given its path of keys.
func (n *node) over(base *node, path string) *node {
	if base == nil {
		return n
	}
	merged := *n
	itemType, isNamed := namedItemsAt(path)
	switch {
	case n.shape == shapeNull && (isNamed || base.shape == shapeMap):
		return base
	case n.shape == shapeMap && base.shape == shapeMap:
		merged.pairs = n.pairsOver(base, path)
	case n.shape == shapeList && isNamed:
		merged.items = n.itemsOver(base, path, itemType)
	}
	return &merged
}

func (n *node) pairsOver(base *node, path string) []pair {
	pairs := slices.DeleteFunc(slices.Clone(base.pairs), func(p pair) bool {
		list, _ := p.addsTo()
		return n.get(p.key.text) != nil || n.get(list) != nil
	})
	for _, p := range n.pairs {
		inherited := base.get(p.key.text)
		switch list, adds := p.addsTo(); {
		case !adds:
			p.value = p.value.over(inherited, path+"."+p.key.text)
		case inherited != nil && n.get(list) == nil:
			p.value = inherited.plus(p.value)
		}
		pairs = append(pairs, p)
	}
	return pairs
}

// itemsOver returns the items of base that n doesn't name, and then its own.
func (n *node) itemsOver(base *node, path string, itemType reflect.Type) []*node {
	inherited, isOwn := map[string]*node{}, map[string]bool{}
	for _, item := range base.items {
		inherited[item.name()] = item
	}
	own := slices.Clone(n.items)
	for i, item := range own {
		isOwn[item.name()] = true
		if item.amends(itemType) {
			own[i] = item.over(inherited[item.name()], path+".*")
		}
	}
	kept := slices.DeleteFunc(slices.Clone(base.items), func(item *node) bool {
		return item.name() != "" && isOwn[item.name()]
	})
	return append(kept, own...)
}

// amends reports whether a named item can't stand by itself: it lacks a key that its type requires, such as a gate's
// kind, or it adds to a list.
func (n *node) amends(itemType reflect.Type) bool {
	isAddition := func(p pair) bool {
		_, adds := p.addsTo()
		return adds
	}
	isPartial := slices.ContainsFunc(fieldsOf(itemType), n.lacks) || slices.ContainsFunc(n.pairs, isAddition)
	return n.name() != "" && isPartial
}

// lacks reports whether a map is without a key that it must have.
func (n *node) lacks(f field) bool { return f.required && n.get(f.key) == nil }

// addsTo returns the key of the list that a pair adds to. For any other pair, such as one for c++, it returns the
// pair's own key and false.
func (p pair) addsTo() (string, bool) {
	list, isMarked := strings.CutSuffix(p.key.text, additionMark)
	if !isMarked || list == "" || strings.HasSuffix(list, additionMark) || p.value.shape != shapeList {
		return p.key.text, false
	}
	return list, true
}

// plus returns a list with the items of another. One that has a namesake in the list amends it. A single value counts
// as a list, as it does for a step's run.
func (n *node) plus(added *node) *node {
	sum := *added
	sum.isSum = true
	sum.items = slices.Clone(n.items)
	if n.isScalar() {
		sum.items = []*node{n}
	}
	positions := map[string]int{}
	for i, item := range sum.items {
		positions[item.name()] = i
	}
	for _, item := range added.items {
		if at, hasNamesake := positions[item.name()]; hasNamesake && item.name() != "" {
			sum.items[at] = item.over(sum.items[at], "")
		} else {
			sum.items = append(sum.items, item)
		}
	}
	return &sum
}

// summed returns a merged tree in which each addition is part of its list. One that finds no list is left to the
// decoder, which knows the key's default. A host's own keys have none, so there it becomes the list.
func (n *node) summed(areHostKeys bool) *node {
	if n.isScalar() {
		return n
	}
	result := *n
	result.items, result.pairs = nil, nil
	for _, item := range n.items {
		result.items = append(result.items, item.summed(areHostKeys))
	}
	for _, p := range n.withAdditionsMade(areHostKeys) {
		leadsToHostKeys := areHostKeys || p.key.text == "settings" || p.key.text == "host_options"
		result.pairs = append(result.pairs, pair{p.key, p.value.summed(leadsToHostKeys)})
	}
	return &result
}

// withAdditionsMade returns the pairs of one map for [node.summed].
func (n *node) withAdditionsMade(areHostKeys bool) []pair {
	pairs := slices.Clone(n.pairs)
	for _, addition := range n.pairs {
		key, adds := addition.addsTo()
		if !adds || key == "extends" {
			continue
		}
		list := n.get(key)
		if list == nil && areHostKeys {
			list = &node{shape: shapeList}
		}
		if list == nil || list.shape == shapeMap {
			continue
		}
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.key.text == key || p == addition })
		pairs = append(pairs, pair{addition.key.withText(key), list.plus(addition.value)})
	}
	return pairs
}

// withPlainNamedLists returns a file's tree with gates+ and its like spelled gates. Those lists add up in any case.
func (n *node) withPlainNamedLists() *node {
	plain := *n
	plain.pairs = slices.Clone(n.pairs)
	for i, p := range n.pairs {
		key, adds := p.addsTo()
		if _, isNamed := namedItemsAt("." + key); adds && isNamed && n.get(key) == nil {
			plain.pairs[i].key = p.key.withText(key)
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
