package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxChoices is how many values a variable, or a command's variables together,
// may have before they count as unknown.
const maxChoices = 16

// scope is the state of one shell process.
type scope struct {
	// vars holds every value that a variable may have, one for each branch taken.
	vars     map[string][]expand.Variable
	exported map[string]bool
	funcs    map[string]*syntax.Stmt
	aliases  map[string]Word
	// traps are the scripts that trap has set.
	traps []Word
	// pushed is the stack of pushd.
	pushed   [][]expand.Variable
	after    *successes
	pipefail bool
	// nounset says that set -u is in force.
	nounset bool
	// env is [Context.Env].
	env func(name string) (string, bool)
}

func newScope(context Context) *scope {
	s := &scope{
		vars:     map[string][]expand.Variable{},
		exported: map[string]bool{},
		funcs:    map[string]*syntax.Stmt{},
		aliases:  map[string]Word{},
	}
	s.env = context.Env
	// These are used without being named.
	for _, name := range []string{"HOME", "TMPDIR"} {
		s.inherit(name)
	}
	s.set("PWD", Word(context.Dir))
	s.set("IFS", " \t\n")
	s.setParams(nil)
	return s
}

// inherit gives a variable that the line hasn't set the value that the shell starts with.
func (s *scope) inherit(name string) {
	if s.env == nil || len(s.vars[name]) > 0 {
		return
	}
	if value, isKnown := s.env(name); isKnown {
		s.set(name, Word(value))
	}
}

func text(value Word) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: string(value)}
}

func list(values []Word) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.Indexed, List: retyped[string](values)}
}

func (s *scope) set(name string, value Word) { s.vars[name] = []expand.Variable{text(value)} }

func (s *scope) setParams(params []Word) { s.vars["@"] = []expand.Variable{list(params)} }

func (s *scope) size() int { return len(s.vars) + len(s.funcs) + len(s.aliases) + len(s.exported) }

func (s *scope) clone() *scope {
	c := *s
	c.vars = maps.Clone(s.vars)
	c.exported = maps.Clone(s.exported)
	c.funcs = maps.Clone(s.funcs)
	c.aliases = maps.Clone(s.aliases)
	c.pushed = slices.Clone(s.pushed)
	return &c
}

// merge adds what another branch may have left behind.
func (s *scope) merge(other *scope) {
	for name, values := range other.vars {
		s.vars[name] = union(s.vars[name], values)
	}
	maps.Copy(s.exported, other.exported)
	maps.Copy(s.funcs, other.funcs)
	maps.Copy(s.aliases, other.aliases)
}

func union(a, b []expand.Variable) []expand.Variable {
	a = slices.Clip(a)
	for _, value := range b {
		if !slices.ContainsFunc(a, func(v expand.Variable) bool {
			return v.Str == value.Str && slices.Equal(v.List, value.List)
		}) {
			a = append(a, value)
		}
	}
	if len(a) > maxChoices {
		return []expand.Variable{text(unknown)}
	}
	return a
}
