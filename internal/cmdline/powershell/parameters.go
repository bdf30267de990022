package powershell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file binds the words of a cmdlet to its parameters.

// parameters are the names that bind knows, each with the one that it is another name for. A name that ends in = takes
// a value. Where an abbreviation fits several, the first is meant.
const parameters = "path= literalpath=path lp=path pspath=path filepath=path pattern= destination= recurse force " +
	"filter= value= newname= name= itemtype= type=itemtype include= exclude= encoding= erroraction= ea=erroraction " +
	"totalcount= head=totalcount first=totalcount tail= last=tail depth= delimiter= context= whatif wi=whatif " +
	"argumentlist= args=argumentlist workingdirectory= uri= outfile= infile= method= command= inputobject=value " +
	"width= quiet list"

// arguments are the words of an invocation, by parameter.
type arguments struct {
	values  map[string][]word
	isPiped bool
}

// bind gives the words to parameters. Those without a name fill the positions in order, and a final * takes the rest.
// The cmdlet's own switches go before [parameters], of which they would otherwise be taken for abbreviations.
func (call invocation) bind(positions string, switches ...string) arguments {
	bound := arguments{map[string][]word{}, call.isPiped}
	var unnamed [][]word
	for rest := call.words; len(rest) > 0; {
		first := rest[0]
		written, attached, hasColon := strings.Cut(first.text, ":")
		if !first.bare || len(written) < 2 || written[0] != '-' {
			list := firstList(rest)
			unnamed = append(unnamed, list)
			rest = rest[len(list):]
			continue
		}

		name, takesValue := parameterNamed(strings.ToLower(written[1:]), switches)
		rest = rest[1:]
		value := []word{first}
		switch {
		case hasColon && (attached != "" || !first.plain):
			value[0] = first.after(written + ":")
			if first.continues {
				more := firstList(rest)
				value = append(value, more...)
				rest = rest[len(more):]
			}
		case hasColon, takesValue:
			value = firstList(rest)
			rest = rest[len(value):]
		}

		switch {
		case name == "":
			bound.takeOptionsOfRemove(first)
		case takesValue || !hasColon || isOn(name, value):
			bound.values[name] = value
		}
	}

	for _, position := range strings.Fields(positions) {
		name, takesRest := strings.CutSuffix(position, "*")
		for len(unnamed) > 0 && (takesRest || !bound.has(name)) {
			bound.values[name] = append(bound.values[name], unnamed[0]...)
			unnamed = unnamed[1:]
		}
	}
	return bound
}

// takeOptionsOfRemove takes those of the program rm, as in rm -rf.
func (a arguments) takeOptionsOfRemove(option word) {
	letters := strings.ToLower(option.text)
	isCluster := strings.Trim(letters[1:], "rfv") == ""
	if letters == "--recursive" || (isCluster && strings.Contains(letters, "r")) {
		a.values["recurse"] = []word{option}
	}
	if letters == "--force" || (isCluster && strings.Contains(letters, "f")) {
		a.values["force"] = []word{option}
	}
}

// isOn reports whether a switch that is given a value, as in -WhatIf:$false, is on. Where only running the line would
// tell, it takes the reading by which the cmdlet does more.
func isOn(name string, value []word) bool {
	if len(value) == 1 && (value[0].variable == "true" || value[0].variable == "false") {
		return value[0].variable == "true"
	}
	return name != "whatif" && name != "quiet"
}

// firstList returns the first word, and those that commas join to it.
func firstList(words []word) []word {
	end := slices.IndexFunc(words, func(w word) bool { return !w.continues })
	if end < 0 {
		return words
	}
	return words[:end+1]
}

func parameterNamed(written string, switches []string) (name string, takesValue bool) {
	for _, parameter := range slices.Concat(switches, strings.Fields(parameters)) {
		own, other, takesValue := strings.Cut(parameter, "=")
		if strings.HasPrefix(own, written) {
			return cmp.Or(other, own), takesValue
		}
	}
	return "", false
}

func (a arguments) has(name string) bool { return len(a.values[name]) > 0 }

// paths returns the values of some parameters as paths.
func (a arguments) paths(names ...string) []*syntax.Word {
	var paths []*syntax.Word
	for _, name := range names {
		for _, w := range a.values[name] {
			paths = append(paths, w.asPath())
		}
	}
	return paths
}

// pathsOrHere is paths for a parameter that is the working directory by default.
func (a arguments) pathsOrHere(name string) []*syntax.Word {
	if !a.has(name) {
		return fixed(".")
	}
	return a.paths(name)
}
