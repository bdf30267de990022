package yamltree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
)

const (
	// MaxSize is the most bytes that a document may have, with its aliases expanded.
	MaxSize  = 1 << 20
	maxDepth = 256
	// maxKeys bounds one map, since the parser's time grows with the square of it.
	maxKeys = 5000
)

// Read returns the tree of the one document in content, or nil if there is none to decode. The findings cite file.
func Read(file string, content []byte) (*Node, finding.List) {
	r := &reader{file: file, anchors: map[string]*Node{}, padded: map[int]paddedLine{}}
	body := r.parse(content)
	if body == nil {
		return nil, r.faults
	}
	root := r.convert(body)
	if r.fatal {
		return nil, r.faults
	}
	return root, r.faults
}

// ReadValue returns what a value on one line reads as, or nil.
func ReadValue(spelling string) *Node {
	if parsed, _ := Read("", []byte("- "+spelling)); parsed != nil && len(parsed.Items) == 1 {
		return parsed.Items[0]
	}
	return nil
}

// parse returns the one document in content.
func (r *reader) parse(content []byte) ast.Node {
	start := finding.Place{File: r.file, Line: 1, Column: 1}
	if len(content) > MaxSize {
		r.stop(finding.TooLarge.At(start, "the manifest is larger than 1 MiB", "shorten it"))
		return nil
	}

	text := disk.PlainText(content)
	r.checkText(text)
	if r.fatal {
		return nil
	}

	tokens := lexer.Tokenize(text)
	r.checkShape(tokens)
	if r.fatal {
		return nil
	}

	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		r.stop(r.syntaxFault(text, err))
		return nil
	}

	var body ast.Node
	for _, doc := range parsed.Docs {
		switch {
		case doc.Body == nil || doc.Body.Type() == ast.DirectiveType:
		case body != nil:
			r.stop(finding.ManifestSyntax.At(r.place(doc.Body.GetToken()),
				"the file holds a second YAML document", "remove the --- line above it"))
			return nil
		default:
			body = doc.Body
		}
	}

	if body == nil {
		r.stop(finding.MissingKey.At(start, "the manifest is empty", "start it with version: 1"))
	}
	return body
}

// checkText finds what the YAML parser would misread or explain badly.
func (r *reader) checkText(text string) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if bare := strings.TrimRight(line, " \t\n"); len(bare) < len(strings.TrimSuffix(line, "\n")) {
			r.padded[number] = paddedLine{bare, utf8.RuneCountInString(bare)}
		}

		place := finding.Place{File: r.file, Line: number, Column: 1}
		indent := line[:len(line)-len(strings.TrimLeft(line, " -\u00A0"))]
		switch at := strings.IndexAny(line, "\x00\uFFFD"); {
		case at >= 0:
			place.Column += utf8.RuneCountInString(line[:at])
			r.stop(finding.ManifestSyntax.At(place,
				"this character is not valid in the file's encoding", "save the file as UTF-8"))
		case strings.Contains(indent, "\u00A0"):
			r.stop(finding.ManifestSyntax.At(place,
				"a no-break space in the indentation, as text copied from a web page has", "indent with ordinary spaces"))
		case strings.HasPrefix(line, "<<<<<<< "):
			r.stop(finding.ManifestSyntax.At(place, "a merge conflict marker", "resolve the conflict"))
		}
	}
}

// checkShape refuses nesting and width that would stall the parser.
func (r *reader) checkShape(tokens token.Tokens) {
	type block struct{ column, keys int }
	var blocks []block
	flow := 0
	for _, tk := range tokens {
		switch tk.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow = max(flow-1, 0)
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			if flow > 0 {
				break
			}
			column, keys := tk.Position.Column, 0
			if tk.Type == token.MappingValueType && tk.Prev != nil {
				column = tk.Prev.Position.Column
				keys = 1
			}

			for len(blocks) > 0 && blocks[len(blocks)-1].column > column {
				blocks = blocks[:len(blocks)-1]
			}
			if len(blocks) == 0 || blocks[len(blocks)-1].column < column {
				blocks = append(blocks, block{column: column})
			}

			blocks[len(blocks)-1].keys += keys
			if blocks[len(blocks)-1].keys > maxKeys {
				r.stop(finding.TooLarge.At(r.place(tk), fmt.Sprintf("a map has more than %d keys", maxKeys), "shorten it"))
				return
			}
		default:
		}

		if flow+len(blocks) > maxDepth {
			r.stop(tooDeep(r.place(tk)))
			return
		}
	}
}

func tooDeep(place finding.Place) finding.Finding {
	return finding.TooLarge.At(place, fmt.Sprintf("values nest more than %d deep", maxDepth), "flatten them")
}

func (r *reader) syntaxFault(text string, err error) finding.Finding {
	place, message := finding.Place{File: r.file, Line: 1, Column: 1}, err.Error()
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		place = r.place(syntax.GetToken())
		message = syntax.GetMessage()
	}

	lines := strings.Split(text, "\n")
	line := lines[min(place.Line, len(lines))-1]
	// The parser takes such a line for text, and fails on a later one.
	pasted := slices.IndexFunc(lines[:min(place.Line, len(lines))], regexp.MustCompile(`^[\w -]+:\x{A0}`).MatchString)

	fix := `check the indentation, and put quotes around a value that holds ": " or " #", or starts with a symbol`
	switch indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]; {
	case strings.Contains(indent, "\t") || strings.Contains(message, "\t"):
		message = "a tab in the indentation, which YAML doesn't allow"
		fix = "indent with spaces"
	case pasted >= 0:
		place.Line, place.Column = pasted+1, 1
		message = "a no-break space after a key's colon, as text copied from a web page has"
		fix = "put an ordinary space there"
	case strings.Contains(line, ">="):
		fix = `put quotes around the version constraint, as in ">= 1.6"`
	}
	return finding.ManifestSyntax.At(place, message, fix)
}
