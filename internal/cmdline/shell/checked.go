package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// This file follows which unknown values a line makes sure of before it uses them.

// check notes that a variable has been tested, or that the shell ends if it is empty.
func (s *scope) check(name string) {
	s.inherit(name)
	values := []expand.Variable{text(checked)}
	if known := s.vars[name]; len(known) > 0 {
		values = make([]expand.Variable, len(known))
		for i, value := range known {
			values[i] = asChecked(value)
		}
	}
	// These are looked up among the arguments.
	if syntax.ValidName(name) {
		s.vars[name] = values
	}
}

func asChecked(value expand.Variable) expand.Variable {
	value.Str = strings.ReplaceAll(value.Str, string(unknown), string(checked))
	return value
}

func failsIfEmpty(param *syntax.ParamExp) bool {
	return param.Exp != nil && (param.Exp.Op == syntax.ErrorUnsetOrNull || param.Exp.Op == syntax.ErrorUnset)
}

// checkTested notes the variables that a test names, as in [ -n "$dir" ]. One that it only gives a default stays unset.
func (s *scope) checkTested(test syntax.Node) {
	syntax.Walk(test, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil && !HasDefault(param) {
			s.check(param.Param.Value)
		}
		return true
	})
}

// nounsetAfter returns whether unset variables are errors after the options of set or of a shell.
func nounsetAfter(args []Word, before bool) bool {
	for i, arg := range args {
		if len(arg) < 2 || (arg[0] != '-' && arg[0] != '+') || arg[1] == '-' {
			continue
		}
		isNamed := strings.HasSuffix(string(arg), "o") && slices.Index(args[i+1:], "nounset") == 0
		if isNamed || (strings.Contains(string(arg), "u") && !strings.Contains(string(arg), " ")) {
			before = arg[0] == '-'
		}
	}
	return before
}
