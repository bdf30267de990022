package shell

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// view expands words with one value chosen for each variable.
type view struct {
	reader *reader
	chosen map[string]expand.Variable
	// defaulted holds the variables written as ${name:-default}. If the line
	// doesn't set them, the default is the only value there is to judge.
	defaulted map[string]bool
	// rewritten holds the variables written as ${name/a/b}.
	rewritten map[string]bool
	outputs   map[syntax.Node]stream
}

// views reads the substitutions in nodes, and returns one view for each
// combination of values that the variables in them may have.
func (r *reader) views(in stream, nodes ...syntax.Node) []view {
	base := view{reader: r, defaulted: map[string]bool{}, rewritten: map[string]bool{}, outputs: map[syntax.Node]stream{}}
	names := []string{"PWD"}
	var quoted []*syntax.CmdSubst
	for _, node := range nodes {
		syntax.Walk(node, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.DblQuoted:
				quoted = append(quoted, backquotesInText(node.Parts)...)
			case *syntax.Redirect:
				if node.Hdoc != nil {
					quoted = append(quoted, backquotesInText(node.Hdoc.Parts)...)
				}
			case *syntax.CmdSubst:
				base.outputs[node] = r.substitution(node, slices.Contains(quoted, node), in)
				return false
			case *syntax.ProcSubst:
				base.outputs[node] = r.subshell(func() result { return r.stmts(node.Stmts, in) }).out
				return false
			case *syntax.ParamExp:
				if node.Param != nil {
					name := node.Param.Value
					r.scope.inherit(name)
					base.defaulted[name] = base.defaulted[name] || HasDefault(node)
					if failsIfEmpty(node) {
						r.scope.check(name)
					}
					base.rewritten[name] = base.rewritten[name] || node.Repl != nil
					if len(r.scope.vars[name]) > 1 && !slices.Contains(names, name) {
						names = append(names, name)
					}
				}
			}
			return r.spend(1)
		})
	}

	views := []view{base}
	for _, name := range names {
		values := r.scope.vars[name]
		if len(values) < 2 {
			continue
		}
		if len(values)*len(views) > maxChoices {
			values = []expand.Variable{text(unknown)}
		}
		views = choose(views, name, values)
	}
	return views
}

// backquotesInText returns the substitutions in backquotes among the parts of a text that has words of its own.
func backquotesInText(parts []syntax.WordPart) []*syntax.CmdSubst {
	var substitutions []*syntax.CmdSubst
	hasWords := false
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			hasWords = hasWords || strings.ContainsAny(part.Value, " \n")
		case *syntax.CmdSubst:
			if part.Backquotes {
				substitutions = append(substitutions, part)
			}
		}
	}

	if !hasWords {
		return nil
	}
	return substitutions
}

// substitution reads a command substitution, and returns its output.
func (r *reader) substitution(node *syntax.CmdSubst, isInText bool, in stream) stream {
	first := len(r.line.Commands)
	out := r.subshell(func() result { return r.stmts(node.Stmts, in) }).out
	for _, command := range r.line.Commands[first:] {
		command.InQuotedText = command.InQuotedText || isInText
	}
	return out
}

func choose(views []view, name string, values []expand.Variable) []view {
	var product []view
	for _, v := range views {
		for _, value := range values {
			next := v
			next.chosen = map[string]expand.Variable{name: value}
			maps.Copy(next.chosen, v.chosen)
			product = append(product, next)
		}
	}
	return product
}

// HasDefault reports whether an expansion gives a value for a variable that is unset, as ${name:-default} does.
func HasDefault(param *syntax.ParamExp) bool {
	return param.Exp != nil && slices.Contains([]syntax.ParExpOperator{
		syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull,
	}, param.Exp.Op)
}

// Get implements expand.Environ.
func (v view) Get(name string) expand.Variable {
	// Replacing within a value can square its length.
	const longestRewritten = 4096
	value := v.lookup(name)
	size := len(value.Str)
	for _, item := range value.List {
		size += len(item) + 1
	}
	if !v.reader.spend(size) || (v.rewritten[name] && size > longestRewritten) {
		return text(unknown)
	}
	// The shell ends where it meets a variable without a value.
	if v.reader.scope.nounset && !value.IsSet() && !v.defaulted[name] {
		return text(checked)
	}
	if v.reader.scope.nounset {
		return asChecked(value)
	}
	return value
}

func (v view) lookup(name string) expand.Variable {
	if value, ok := v.chosen[name]; ok {
		return value
	}
	if values := v.reader.scope.vars[name]; len(values) > 0 {
		return values[0]
	}
	if name == "*" {
		return v.lookup("@")
	}

	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		if params := v.lookup("@").List; position <= len(params) {
			return text(Word(params[position-1]))
		}
		return expand.Variable{}
	}

	if v.defaulted[name] {
		return expand.Variable{}
	}
	return text(unknown)
}

// Each implements expand.Environ. Listing variables isn't modelled.
func (view) Each(func(string, expand.Variable) bool) {}

// Set implements expand.WriteEnviron, for ${name:=default} and arithmetic.
func (v view) Set(name string, value expand.Variable) error {
	if !v.defaulted[name] {
		value = text(unknown)
	}
	v.reader.scope.vars[name] = []expand.Variable{value}
	return nil
}

func (v view) dir() Word { return Word(v.lookup("PWD").Str) }

func (v view) config(glob bool) *expand.Config {
	config := &expand.Config{
		Env: v,
		CmdSubst: func(w io.Writer, node *syntax.CmdSubst) error {
			_, err := io.WriteString(w, string(v.outputs[node].text))
			return err
		},
		ProcSubst: func(node *syntax.ProcSubst) (string, error) { return v.reader.pipeFile(v.outputs[node]), nil },
	}
	if glob {
		config.ReadDir2 = v.reader.readDir
	}
	return config
}

// fields expands words as arguments.
func (v view) fields(words []*syntax.Word) []Word {
	var out []Word
	config := v.config(true)
	for _, word := range words {
		if form := v.reader.notes.Forms[word]; form != 0 {
			out = append(out, v.inForm(word, form)...)
			continue
		}
		if literal := word.Lit(); literal != "" && !strings.ContainsAny(literal, `\~{*?[`) {
			out = append(out, Word(literal))
			continue
		}

		entriesRead := v.reader.entriesRead
		fields, ok := v.splitWithWildcards(config, word)
		if ok && v.reader.entriesRead > entriesRead {
			for _, field := range fields {
				v.reader.line.Matched[field.In(v.dir())] = true
			}
		}
		if !ok {
			fields, _ = v.split(v.config(false), word)
		}
		out = append(out, fields...)
	}
	return out
}

// split expands one word. What it can't expand is one unknown word.
func (v view) split(config *expand.Config, word *syntax.Word) (fields []Word, ok bool) {
	// The library's work on braces grows with the square of their number.
	const maxBraces = 32
	braces, size := 0, 0
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			braces += strings.Count(literal.Value, "{")
			size += len(literal.Value)
		}
	}

	if braces > maxBraces || (braces > 0 && size > 4096) {
		return []Word{unknown}, false
	}

	for field, err := range expand.FieldsSeq(config, word) {
		if err != nil || !v.reader.spend(len(field)+wordCost) {
			return []Word{unknown}, false
		}
		fields = append(fields, Word(field))
	}
	return fields, true
}

// literal expands a word that isn't split, such as an assignment's value.
func (v view) literal(word *syntax.Word) Word {
	value, err := expand.Literal(v.config(false), word)
	if err != nil {
		return unknown
	}
	return Word(value)
}

// document expands a here-document.
func (v view) document(redirect *syntax.Redirect) Word {
	if redirect.Hdoc == nil {
		return ""
	}
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return Word(redirect.Hdoc.Lit())
	}
	value, err := expand.Document(v.config(false), redirect.Hdoc)
	if err != nil {
		return unknown
	}
	return Word(value)
}

func (r *reader) readDir(dir string) ([]fs.DirEntry, error) {
	if r.entriesRead > maxEntries {
		return nil, ErrTooComplex
	}
	entries, err := os.ReadDir(r.withoutStandInDrive(dir))
	r.entriesRead += len(entries) + 1
	return entries, err
}

// pipeFile returns a file name that stands for a process substitution's output.
func (r *reader) pipeFile(output stream) string {
	const first = 63
	name := "/dev/fd/" + strconv.Itoa(first+len(r.pipes))
	r.pipes[Word(name)] = output
	return name
}
