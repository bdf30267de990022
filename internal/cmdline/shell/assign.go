package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func (r *reader) declare(clause *syntax.DeclClause, in stream) {
	exports := clause.Variant.Value == "export"
	for _, assign := range clause.Args {
		if !assign.Naked {
			r.assign(assign, in)
		} else if assign.Value != nil {
			for _, word := range r.views(in, assign.Value)[0].fields([]*syntax.Word{assign.Value}) {
				exports = exports || (strings.HasPrefix(string(word), "-") && strings.Contains(string(word), "x"))
				if name, value, ok := strings.Cut(string(word), "="); ok {
					r.scope.set(name, Word(value))
					r.scope.exported[name] = exports
				}
			}
		}
		if exports && assign.Name != nil {
			r.scope.exported[assign.Name.Value] = true
		}
	}
}

func (r *reader) assign(assign *syntax.Assign, in stream) {
	name := assign.Name.Value
	var values []expand.Variable
	for _, v := range r.views(in, assign) {
		var old expand.Variable
		if assign.Append {
			old = v.Get(name)
		}
		value := text(unknown)
		switch {
		case assign.Array != nil:
			items := Words(old.List)
			for _, element := range assign.Array.Elems {
				if element.Value != nil {
					items = append(items, v.fields([]*syntax.Word{element.Value})...)
				}
			}
			value = list(items)
		case assign.Index == nil:
			value = text(Word(old.Str) + v.literal(assign.Value))
		}
		values = union(values, []expand.Variable{value})
	}
	r.scope.vars[name] = values
}
