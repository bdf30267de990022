package powershell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/translated"
)

// This file binds the words of a cmdlet to its parameters. A list of parameters has names that are separated by spaces.
// A name that ends in = takes a value, and a=b is another name for b.

// commonParameters are those of every cmdlet. An abbreviation stands for one of a cmdlet's own first.
const commonParameters = "verbose debug whatif wi=whatif confirm cf=confirm erroraction= ea=erroraction " +
	"errorvariable= ev=errorvariable warningaction= wa=warningaction warningvariable= informationaction= " +
	"informationvariable= outvariable= ov=outvariable outbuffer= pipelinevariable= pv=pipelinevariable progressaction= " +
	"credential= passthru"

// arguments are the words of an invocation, by parameter.
type arguments struct {
	values map[string][]word
	// unbound are the words that no parameter takes.
	unbound []word
	// hasForeignOption says that an option is more likely one of the Unix program of the same name, as in rm -rf.
	hasForeignOption bool
}

// bind gives words to parameters. Those without a name fill the positions in order, and a final * takes the rest.
func bind(words []word, parameters, positions string) arguments {
	bound := arguments{values: map[string][]word{}}
	var unnamed []word
	for i := 0; i < len(words); i++ {
		first := words[i].each()[0]
		written, attached, hasColon := strings.Cut(first.text, ":")
		if !first.bare || len(written) < 2 || written[0] != '-' {
			unnamed = append(unnamed, words[i])
			continue
		}

		name, takesValue := parameterNamed(strings.ToLower(written[1:]), parameters)
		bound.hasForeignOption = bound.hasForeignOption || name == "" || (len(written) == len("-n") && name != "recurse")
		value := []word{first}
		switch {
		case attached != "":
			value = append([]word{first.after(written + ":")}, words[i].each()[1:]...)
		case (hasColon || takesValue) && i+1 < len(words):
			i++
			value = words[i].each()
		}

		if name == "" {
			bound.unbound = append(bound.unbound, value...)
		} else if takesValue || !hasColon || isOn(name, value) {
			bound.values[name] = value
		}
	}

	for position := range strings.FieldsSeq(positions) {
		name, takesRest := strings.CutSuffix(position, "*")
		isNamed := bound.has(name) || (name == "path" && bound.has("literalpath"))
		for ; len(unnamed) > 0 && (takesRest || !isNamed); isNamed = true {
			bound.values[name] = append(bound.values[name], unnamed[0].each()...)
			unnamed = unnamed[1:]
		}
	}
	bound.unbound = append(bound.unbound, unnamed...)
	bound.hasForeignOption = bound.hasForeignOption || len(unnamed) > 0
	return bound
}

// after returns the rest of a word whose first part starts with a prefix.
func (w word) after(prefix string) word {
	if first, isText := w.parts[0].(*syntax.SglQuoted); isText {
		w.parts = append([]syntax.WordPart{translated.Text(strings.TrimPrefix(first.Value, prefix))}, w.parts[1:]...)
	}
	w.text = strings.TrimPrefix(w.text, prefix)
	return w
}

// isOn reports whether a switch that is given a value, as in -WhatIf:$false, is on. Where only running the line would
// tell, it takes the reading by which the cmdlet does more.
func isOn(name string, value []word) bool {
	if len(value) == 1 && (value[0].variable == "true" || value[0].variable == "false") {
		return value[0].variable == "true"
	}
	return name != "whatif" && name != "quiet" && name != "append" && name != "noclobber"
}

// parameterNamed returns the parameter that a name or an abbreviation stands for, or "".
func parameterNamed(written, own string) (name string, takesValue bool) {
	for _, isExact := range []bool{true, false} {
		for parameter := range strings.FieldsSeq(own + " " + commonParameters) {
			listed, other, hasValue := strings.Cut(parameter, "=")
			if listed == written || (!isExact && strings.HasPrefix(listed, written)) {
				return cmp.Or(other, listed), hasValue && other != "whatif" && other != "confirm"
			}
		}
	}
	return "", false
}

func (a arguments) has(name string) bool { return len(a.values[name]) > 0 }

// text returns the first value of a parameter in lower case, as far as it is written out.
func (a arguments) text(name string) string {
	if !a.has(name) {
		return ""
	}
	return strings.ToLower(a.values[name][0].text)
}
