package comments

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Syntax is how a language writes comments, and the text in which they aren't any.
type Syntax struct {
	// names holds extensions and whole file names, in lower case.
	names string
	markers
	quotes []quote
	traits trait
}

// markers are how a family of languages writes comments.
type markers struct {
	// lines start a comment that ends with the line. blocks are pairs of a start and an end.
	lines, blocks []string
}

// marked returns markers that are given with spaces between them.
func marked(lines, blocks string) markers {
	return markers{strings.Fields(lines), strings.Fields(blocks)}
}

type trait int

const (
	// nested block comments may hold others.
	nested trait = 1 << iota
	// spaced line comments follow a space, and leading ones start their line.
	spaced
	leading
	// characters are the only use of ' that quotes anything.
	characters
	// patterns are regular expressions between slashes.
	patterns
	// documents are here-documents.
	documents
	// fenced is the form of the quotes that are fenced.
	fenced
	// indented is YAML's block text.
	indented
	// prose has text outside quotes.
	prose
	// attributes start with #[, and here-documents with <<<.
	attributes
	// plainBackslash escapes nothing outside strings.
	plainBackslash
)

func (s *Syntax) has(t trait) bool { return s.traits&t != 0 }

// quote is a kind of string.
type quote struct {
	open, shut string
	// long ones may span lines, and raw ones have no escapes.
	long, raw bool
	// code is how code is set into it, as in ${}.
	code string
	// isFenced marks a raw string whose end repeats part of its start: r#""#, #""#, R"()" or [[]]. Only its first byte is
	// in open.
	isFenced bool
}

// SyntaxOf returns the syntax of a file by its name, or nil.
func SyntaxOf(file string) *Syntax {
	name := strings.ToLower(path.Base(file))
	if s := byName()[name]; s != nil {
		return s
	}
	return byName()[path.Ext(name)]
}

var byName = sync.OnceValue(func() map[string]*Syntax {
	index := map[string]*Syntax{}
	for _, s := range table() {
		for name := range strings.FieldsSeq(s.names) {
			index[name] = &s
		}
	}
	return index
})

func table() []Syntax {
	of := func(mark string, long, raw bool) []quote {
		return []quote{{open: mark, shut: mark, long: long, raw: raw}}
	}
	rawBetween := func(open, shut string) []quote { return []quote{{open: open, shut: shut, long: true, raw: true}} }
	withCode := func(mark, code string) []quote { return []quote{{open: mark, shut: mark, long: true, code: code}} }
	fence := func(first string) []quote { return []quote{{open: first, isFenced: true}} }
	and := slices.Concat[[]quote]

	var (
		likeC, slashes, markup = marked("//", "/* */"), marked("//", ""), marked("", "<!-- -->")
		hash, dashes           = marked("#", ""), marked("--", "")

		double, single       = of(`"`, false, false), of(`'`, false, false)
		rawDouble, rawSingle = of(`"`, false, true), of(`'`, false, true)
		longDouble, verbatim = of(`"`, true, false), of(`'`, true, true)
		both, longBoth       = and(double, single), and(longDouble, of(`'`, true, false))
		triple, rawTriple    = and(of(`"""`, true, false), double), and(of(`"""`, true, true), double)
		triples              = and(of(`"""`, true, false), of(`'''`, true, false), both)
		script               = and(both, withCode("`", "${}"))
		inShell              = and(withCode(`"`, "$()"), []quote{{open: "$'", shut: "'", long: true}}, verbatim)
		inXML                = and([]quote{{open: `="`, shut: `"`, raw: true}}, rawBetween("<![CDATA[", "]]>"))
	)

	return []Syntax{
		{".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .ino", likeC, and(fence("R"), double), characters},
		{".glsl .hlsl .wgsl .metal", likeC, and(fence("R"), double), characters},
		{".go", likeC, and(double, of("`", true, true)), characters},
		{".rs", likeC, and(fence("r"), longDouble), characters | nested},
		{".java", likeC, triple, characters},
		{".kt .kts .scala .sc .sbt", likeC, rawTriple, characters | nested},
		{".swift", likeC, and(fence("#"), triple), nested},
		{".cs", likeC, and(rawBetween(`@"`, `"`), rawTriple), characters},
		{".dart .groovy .gradle jenkinsfile", likeC, triples, 0},
		{".js .jsx .mjs .cjs .ts .tsx .mts .cts", likeC, script, patterns},
		{".proto .sol .jsonc .json5 .scss .sass .less .styl .prisma .d .v .sv", likeC, both, 0},
		{".vue .svelte .astro", marked("//", "<!-- --> /* */"), script, patterns | prose},
		{".zig", slashes, and(rawBetween(`\\`, "\n"), double), characters | plainBackslash},
		{".gleam", slashes, longDouble, 0},
		{".css", marked("", "/* */"), both, 0},
		{".php", marked("// #", "/* */"), longBoth, documents | attributes},
		{".tf .tfvars .hcl", marked("# //", "/* */"), double, documents},

		{".py .pyi .pyx .bzl .bazel .star .gd .graphql .gql .ex .exs", hash, triples, 0},
		{".sh .bash .zsh .ksh .fish .bats", hash, inShell, documents | spaced},
		{".r", hash, longBoth, 0},
		{".yaml .yml", hash, and(double, rawSingle), spaced | indented | prose},
		{".toml", hash, and(of(`'''`, true, true), triple, rawSingle), 0},
		{".mk .cmake .tcl .awk makefile gnumakefile justfile cmakelists.txt", hash, both, spaced},
		{"dockerfile containerfile .dockerfile .properties .gitignore .env", hash, nil, leading},
		{
			".rb .rake .gemspec .cr gemfile rakefile",
			marked("#", "=begin =end"), and(withCode(`"`, "#{}"), single), documents | patterns,
		},
		{".pl .pm", marked("#", "=pod =cut =head =cut"), both, documents | patterns | spaced},
		{".ps1 .psm1", marked("#", "<# #>"), and(of(`"`, true, true), verbatim), spaced | plainBackslash},
		{".jl", marked("#", "#= =#"), triple, characters | nested},
		{".nim", marked("#", "#[ ]#"), rawTriple, characters | nested},
		{".nix", marked("#", "/* */"), and(longDouble, of("''", true, true)), 0},
		{".coffee", marked("#", "### ###"), triples, 0},
		{".ini .cfg .conf", marked("# ;", ""), nil, leading},

		{".sql", marked("--", "/* */"), and(verbatim, rawDouble), 0},
		{".lua", marked("--", "--[[ ]] --[=[ ]=] --[==[ ]==]"), and(fence("["), both), 0},
		{".hs .elm .purs", marked("--", "{- -}"), triple, characters | nested | plainBackslash},
		{".adb .ads .vhd .vhdl", dashes, rawDouble, characters},

		{".ml .mli", marked("", "(* *)"), longDouble, characters | nested},
		{".fs .fsx", marked("//", "(* *)"), rawTriple, characters | nested},
		{".pas", marked("//", "{ } (* *)"), rawSingle, 0},
		{".erl .hrl", marked("%", ""), and(longDouble, single), 0},
		{".tex .sty", marked("%", ""), nil, 0},
		{".clj .cljs .cljc .edn .el .lisp .scm .rkt", marked(";", "#| |#"), longDouble, nested},
		{".asm", marked(";", ""), both, 0},
		{".f90 .f95 .f03", marked("!", ""), and(rawDouble, rawSingle), 0},
		{".vb .vbs", marked("'", ""), rawDouble, 0},
		{".bat .cmd", markers{lines: []string{"rem ", "::"}}, nil, leading},
		{".vim", marked(`"`, ""), nil, leading},

		{".html .htm .xml .svg .xsl .xaml .csproj", markup, inXML, 0},
		{".md .mdx", markup, and(of("```", true, true), of("`", false, true)), 0},
		{".json .txt .csv .lock .sum", markers{}, nil, 0},
	}
}

// Marks returns what starts and ends a comment that takes one line. Plain text
// gets Markdown's, and JSON has none.
func Marks(file string) (start, end string) {
	switch s := SyntaxOf(file); {
	case strings.EqualFold(path.Ext(file), ".json"):
		return "", ""
	case s != nil && len(s.lines) > 0:
		return strings.TrimSpace(s.lines[0]), ""
	case s != nil && len(s.blocks) > 0:
		return s.blocks[0], s.blocks[1]
	}
	return "<!--", "-->"
}
