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
	// lines start a comment that ends with the line. blocks are pairs of a start and an end.
	lines, blocks []string
	quotes        []quote
	// fences holds the first bytes of its raw strings, of r#"", #""#, R"()" and [[]].
	fences string
	traits trait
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
	// fenced is the form of the strings in a Syntax's fences.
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
	marks := strings.Fields
	of := func(mark string, long, raw bool) []quote {
		return []quote{{open: mark, shut: mark, long: long, raw: raw}}
	}
	var (
		slashes, stars, hash, dashes, markup = marks("//"), marks("/* */"), marks("#"), marks("--"), marks("<!-- -->")

		double, single       = of(`"`, false, false), of(`'`, false, false)
		longDouble, verbatim = of(`"`, true, false), of(`'`, true, true)
		both                 = slices.Concat(double, single)
		longBoth             = slices.Concat(longDouble, of(`'`, true, false))
		rawBoth              = slices.Concat(of(`"`, false, true), of(`'`, false, true))
		triple               = slices.Concat(of(`"""`, true, false), double)
		rawTriple            = slices.Concat(of(`"""`, true, true), double)
		triples              = slices.Concat(of(`"""`, true, false), of(`'''`, true, false), both)
		script               = slices.Concat(both, []quote{{open: "`", shut: "`", long: true, code: "${}"}})
	)
	return []Syntax{
		{
			names:  ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .ino .glsl .hlsl .wgsl .metal",
			lines:  slashes,
			blocks: stars,
			quotes: double,
			fences: "R",
			traits: characters,
		},
		{names: ".go", lines: slashes, blocks: stars, quotes: slices.Concat(double, of("`", true, true)), traits: characters},
		{names: ".rs", lines: slashes, blocks: stars, quotes: longDouble, fences: "r", traits: characters | nested},
		{names: ".java", lines: slashes, blocks: stars, quotes: triple, traits: characters},
		{names: ".kt .kts .scala .sc .sbt", lines: slashes, blocks: stars, quotes: rawTriple, traits: characters | nested},
		{names: ".swift", lines: slashes, blocks: stars, quotes: triple, fences: "#", traits: nested},
		{
			names:  ".cs",
			lines:  slashes,
			blocks: stars,
			quotes: slices.Concat([]quote{{open: `@"`, shut: `"`, long: true, raw: true}}, rawTriple),
			traits: characters,
		},
		{names: ".dart .groovy .gradle jenkinsfile", lines: slashes, blocks: stars, quotes: triples},
		{names: ".js .jsx .mjs .cjs .ts .tsx .mts .cts", lines: slashes, blocks: stars, quotes: script, traits: patterns},
		{
			names:  ".vue .svelte .astro",
			lines:  slashes,
			blocks: slices.Concat(markup, stars),
			quotes: script,
			traits: patterns | prose,
		},
		{
			names:  ".proto .sol .jsonc .json5 .scss .sass .less .styl .prisma .d .v .sv",
			lines:  slashes,
			blocks: stars,
			quotes: both,
		},
		{
			names:  ".zig",
			lines:  slashes,
			quotes: slices.Concat([]quote{{open: `\\`, shut: "\n", long: true, raw: true}}, double),
			traits: characters | plainBackslash,
		},
		{names: ".gleam", lines: slashes, quotes: longDouble},
		{names: ".css", blocks: stars, quotes: both},
		{names: ".php", lines: marks("// #"), blocks: stars, quotes: longBoth, traits: documents | attributes},
		{names: ".tf .tfvars .hcl", lines: marks("# //"), blocks: stars, quotes: double, traits: documents},
		{names: ".py .pyi .pyx .bzl .bazel .star .gd .graphql .gql", lines: hash, quotes: triples},
		{
			names:  ".rb .rake .gemspec .cr gemfile rakefile",
			lines:  hash,
			blocks: marks("=begin =end"),
			quotes: slices.Concat([]quote{{open: `"`, shut: `"`, long: true, code: "#{}"}}, single),
			traits: documents | patterns,
		},
		{
			names:  ".pl .pm",
			lines:  hash,
			blocks: marks("=pod =cut =head =cut"),
			quotes: both,
			traits: documents | patterns | spaced,
		},
		{
			names: ".sh .bash .zsh .ksh .fish .bats",
			lines: hash,
			quotes: slices.Concat([]quote{{open: `"`, shut: `"`, long: true, code: "$()"}, {open: "$'", shut: "'", long: true}},
				verbatim),
			traits: documents | spaced,
		},
		{
			names:  ".ps1 .psm1",
			lines:  hash,
			blocks: marks("<# #>"),
			quotes: slices.Concat(of(`"`, true, true), verbatim),
			traits: spaced | plainBackslash,
		},
		{names: ".ex .exs", lines: hash, quotes: triples},
		{names: ".r", lines: hash, quotes: longBoth},
		{names: ".jl", lines: hash, blocks: marks("#= =#"), quotes: triple, traits: characters | nested},
		{names: ".nim", lines: hash, blocks: marks("#[ ]#"), quotes: rawTriple, traits: characters | nested},
		{names: ".nix", lines: hash, blocks: stars, quotes: slices.Concat(longDouble, of("''", true, true))},
		{names: ".coffee", lines: hash, blocks: marks("### ###"), quotes: triples},
		{
			names:  ".yaml .yml",
			lines:  hash,
			quotes: slices.Concat(double, of(`'`, false, true)),
			traits: spaced | indented | prose,
		},
		{names: ".toml", lines: hash, quotes: slices.Concat(of(`'''`, true, true), triple, of(`'`, false, true))},
		{
			names:  ".mk .cmake .tcl .awk makefile gnumakefile justfile cmakelists.txt",
			lines:  hash,
			quotes: both,
			traits: spaced,
		},
		{names: "dockerfile containerfile .dockerfile .properties .gitignore .env", lines: hash, traits: leading},
		{names: ".ini .cfg .conf", lines: marks("# ;"), traits: leading},
		{names: ".sql", lines: dashes, blocks: stars, quotes: slices.Concat(verbatim, of(`"`, false, true))},
		{names: ".lua", lines: dashes, blocks: marks("--[[ ]] --[=[ ]=] --[==[ ]==]"), quotes: both, fences: "["},
		{
			names:  ".hs .elm .purs",
			lines:  dashes,
			blocks: marks("{- -}"),
			quotes: triple,
			traits: characters | nested | plainBackslash,
		},
		{names: ".adb .ads .vhd .vhdl", lines: dashes, quotes: of(`"`, false, true), traits: characters},
		{names: ".ml .mli", blocks: marks("(* *)"), quotes: longDouble, traits: characters | nested},
		{names: ".fs .fsx", lines: slashes, blocks: marks("(* *)"), quotes: rawTriple, traits: characters | nested},
		{names: ".pas", lines: slashes, blocks: marks("{ } (* *)"), quotes: of(`'`, false, true)},
		{names: ".erl .hrl", lines: marks("%"), quotes: slices.Concat(longDouble, single)},
		{names: ".tex .sty", lines: marks("%")},
		{
			names:  ".clj .cljs .cljc .edn .el .lisp .scm .rkt",
			lines:  marks(";"),
			blocks: marks("#| |#"),
			quotes: longDouble,
			traits: nested,
		},
		{names: ".asm", lines: marks(";"), quotes: both},
		{names: ".f90 .f95 .f03", lines: marks("!"), quotes: rawBoth},
		{names: ".vb .vbs", lines: marks("'"), quotes: of(`"`, false, true)},
		{names: ".bat .cmd", lines: []string{"rem ", "::"}, traits: leading},
		{names: ".vim", lines: marks(`"`), traits: leading},
		{
			names:  ".html .htm .xml .svg .xsl .xaml .csproj",
			blocks: markup,
			quotes: []quote{{open: `="`, shut: `"`, raw: true}, {open: "<![CDATA[", shut: "]]>", long: true, raw: true}},
		},
		{names: ".md .mdx", blocks: markup, quotes: slices.Concat(of("```", true, true), of("`", false, true))},
		{names: ".json .txt .csv .lock .sum"},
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
