package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/translated"
)

// word is an argument of a command, or the value of an expression.
type word struct {
	parts []syntax.WordPart
	// effects are run for the value, and print no part of it. runs says that a part runs something too.
	effects []*syntax.Stmt
	runs    bool
	// source is how it is written, and text what it says, up to the first part that is computed.
	source, text string
	// bare says that it doesn't start with a quote, a variable or a bracket. plain says that no part is computed.
	bare, plain bool
	holds       content

	// variable is set if it is only that variable, in lower case. With property, it is that property of the variable.
	variable, property string
	// items are those of a list that is written out, and entries the parameters that a hash table stands for.
	items, entries []word
	// operator is set for the result of one, in lower case, with its operands.
	operator string
	operands []word
	// group is what stands in its brackets, and isBlock says that those are braces.
	group   *block
	isBlock bool
}

// content is what a value or a pipe holds.
type content uint8

const (
	oneValue content = iota
	values
	// files are the objects that Get-ChildItem and Get-Item give.
	files
)

func literal(text string) word {
	return word{parts: []syntax.WordPart{translated.Text(text)}, source: text, text: text, plain: true}
}

func bareWord(text string) word {
	w := literal(text)
	w.bare = true
	return w
}

func computed(parts ...syntax.WordPart) word { return word{parts: parts} }

// outputOf returns what some statements print.
func outputOf(statements ...*syntax.Stmt) word {
	return word{parts: []syntax.WordPart{translated.OutputOf(statements...)}, runs: true}
}

// opaque returns a value that isn't followed, and is computed from some others.
func (p *parser) opaque(from ...word) word {
	result := computed(translated.Unknown())
	for _, w := range from {
		result.effects = append(result.effects, w.effects...)
		if w.runs {
			result.effects = append(result.effects, p.Helper(translated.Run(":", translated.Word(w.parts...))))
		}
	}

	// Each step of a long expression copies the effects of those before it.
	const mostCopied = 64
	if len(result.effects) > mostCopied {
		result.effects = []*syntax.Stmt{translated.Block(result.effects...)}
	}
	return result
}

// concatenated returns one word of several, with a separator between them.
func concatenated(separator string, words ...word) word {
	all := word{plain: true}
	var text strings.Builder
	for i, w := range words {
		if i > 0 && separator != "" {
			all.parts = append(all.parts, translated.Text(separator))
		}
		if all.plain && i > 0 {
			text.WriteString(separator)
		}
		if all.plain {
			text.WriteString(w.text)
		}

		all.parts = append(all.parts, w.parts...)
		all.effects = append(all.effects, w.effects...)
		all.plain = all.plain && w.plain
		all.runs = all.runs || w.runs
	}
	all.text = text.String()
	return all
}

func listOf(items []word) word {
	list := concatenated(translated.Separator, items...)
	list.items = items
	list.holds = values
	for _, item := range items {
		list.holds = max(list.holds, item.holds)
	}
	return list
}

// each returns the items of a list that is written out, or else the word itself.
func (w word) each() []word {
	if w.items != nil {
		return w.items
	}
	return []word{w}
}

func (w word) is(text string) bool { return w.bare && w.plain && strings.EqualFold(w.text, text) }

// node returns the word for the tree.
func (w word) node() *syntax.Word {
	if len(w.effects) == 0 {
		return translated.Word(w.parts...)
	}
	return translated.Word(append([]syntax.WordPart{translated.OutputOf(w.effects...)}, w.parts...)...)
}

// as returns words for the tree, in one form.
func (p *parser) as(form translated.Form, words ...word) []*syntax.Word {
	nodes := make([]*syntax.Word, len(words))
	for i, w := range words {
		nodes[i] = p.As(form, w.node())
	}
	return nodes
}

// print returns a statement that puts values into the pipe.
func (p *parser) print(words ...word) *syntax.Stmt {
	return p.Helper(translated.Print(p.as(translated.Values, words...)...))
}

// piped returns what comes through the pipe.
func (p *parser) piped() word { return outputOf(p.passOn()) }

func (p *parser) passOn() *syntax.Stmt { return p.Helper(translated.Run("tee")) }

// cutWildcard parts a path whose last name has a wildcard into its folder and that name.
func (w word) cutWildcard() (folder word, name string, found bool) {
	if len(w.parts) == 0 {
		return w, "", false
	}
	last, isText := w.parts[len(w.parts)-1].(*syntax.SglQuoted)
	if !isText {
		return w, "", false
	}

	start := strings.LastIndexAny(last.Value, `/\`) + 1
	name = last.Value[start:]
	if !strings.ContainsAny(name, "*?") || (start == 0 && len(w.parts) > 1) {
		return w, "", false
	}
	if start == 0 {
		return literal("."), name, true
	}

	folder = w
	folder.parts = append(slices.Clone(w.parts[:len(w.parts)-1]), translated.Text(last.Value[:start]))
	return folder, name, true
}

// wordBuilder joins the pieces of a word.
type wordBuilder struct {
	pieces []word
	// pending is literal text that isn't a piece yet.
	pending []byte
}

func (b *wordBuilder) literal(text string) { b.pending = append(b.pending, text...) }

func (b *wordBuilder) add(piece word) {
	b.flush()
	b.pieces = append(b.pieces, piece)
}

func (b *wordBuilder) flush() {
	if len(b.pending) > 0 {
		b.pieces = append(b.pieces, literal(string(b.pending)))
	}
	b.pending = nil
}

func (b *wordBuilder) finish() word {
	b.flush()
	switch len(b.pieces) {
	case 0:
		return literal("")
	case 1:
		return b.pieces[0]
	}
	return concatenated("", b.pieces...)
}
