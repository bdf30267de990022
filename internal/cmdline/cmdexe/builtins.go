package cmdexe

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// The built-in commands. Inert ones touch no file.
const (
	fileCommands  = "cd chdir copy del dir erase md mkdir mklink move popd pushd rd ren rename rmdir type"
	otherCommands = "call echo exit goto set start"
	inertCommands = "chcp cls color date endlocal path pause prompt setlocal shift time title ver vol"
)

// IsFileCommand reports whether a word names a built-in command that works on files, in any case.
func IsFileCommand(word string) bool { return program.Lists(fileCommands, strings.ToLower(word)) }

// IsSwitch reports whether a word is one or more switches of a built-in command, such as /s/q or /a:-h.
func IsSwitch(word string) bool {
	// Git Bash needs two slashes.
	rest, hasSlash := strings.CutPrefix(strings.Replace(word, "//", "/", 1), "/")
	for one := range strings.SplitSeq(rest, "/") {
		name, _, _ := strings.Cut(strings.TrimPrefix(one, "-"), ":")
		if len(name) != 1 && !program.Lists("ad a-d ah on od", strings.ToLower(name)) {
			return false
		}
	}
	return hasSlash
}

// builtin is one use of a built-in command.
type builtin struct {
	*parser
	operands []word
	// switches are in lower case, each after a slash.
	switches string
}

func (b builtin) has(letter string) bool { return strings.Contains(b.switches+"/", "/"+letter+"/") }

func (p *parser) paths(form translated.Form, words []word) []*syntax.Word {
	nodes := make([]*syntax.Word, len(words))
	for i, w := range words {
		nodes[i] = p.As(form, w.node())
	}
	return nodes
}

// simple returns a built-in command or a program.
func (p *parser) simple(words []word, source string) *syntax.Stmt {
	if len(words) == 0 {
		return translated.Block()
	}

	// No space need follow a built-in command, as in rd/s, cd.. and echo.
	first := words[0].text
	end := strings.IndexAny(first+"/", `/.\(:`)
	name, attached := strings.ToLower(first[:end]), first[end:]
	isBuiltin := words[0].isPlain() && program.Lists(fileCommands+" "+otherCommands+" "+inertCommands, name) &&
		(attached == "" || IsSwitch(attached) || name == "echo" || (name == "cd" && strings.Trim(attached, `.\`) == ""))
	switch {
	case len(first) == len("C:") && first[1] == ':':
		return p.Helper(translated.Run("cd", translated.Word(translated.Unknown())))
	case !isBuiltin:
		return p.program(words)
	case attached != "" && name != "echo":
		words = slices.Insert(words, 1, literal(attached))
	}

	statement := p.builtin(name, words[1:], source)
	if name == "call" || name == "start" {
		return statement
	}
	return p.Note(statement, translated.Call{Written: strings.TrimSpace(name + " " + joined(words[1:]).text)})
}

func (p *parser) program(words []word) *syntax.Stmt {
	// The find of Windows searches text.
	if _, name := program.Named(words[0].text); name == "find" {
		words = append([]word{literal("findstr"), literal("/l")}, words[1:]...)
	}

	row := program.At(words[0].text)
	args := p.paths(translated.LiteralPath, words[:1])
	for _, w := range words[1:] {
		form := translated.BareForm(row)
		if strings.Contains(w.source, `"`) {
			form = translated.Values
		}
		args = append(args, p.As(form, w.node()))
	}
	return p.Note(translated.Run("", args...), translated.Call{IsProgram: true})
}

func (p *parser) builtin(name string, words []word, source string) *syntax.Stmt {
	switch name {
	case "echo":
		return translated.Print(joined(words).node())
	case "call":
		return p.call(words, source)
	case "start":
		return p.start(words)
	case "set":
		return p.set(words)
	}

	b := builtin{parser: p}
	for _, w := range words {
		if IsSwitch(w.source) {
			b.switches += strings.ToLower(w.source)
		} else {
			b.operands = append(b.operands, w)
		}
	}
	if b.has("?") {
		return translated.Run(":")
	}
	return b.read(name, source)
}

func (b builtin) read(name, source string) *syntax.Stmt {
	separate := splitAt(listSeparators, b.operands)
	switch name {
	case "cd", "chdir", "pushd":
		if len(b.operands) == 0 {
			return translated.Run("pwd")
		}
		// The name of the folder needs no quotes.
		return translated.Run(strings.Replace(name, "chdir", "cd", 1), b.As(translated.Path, joined(b.operands).node()))
	case "popd":
		return translated.Run("popd")
	case "del", "erase":
		return b.delete(separate)
	case "rd", "rmdir":
		if b.has("s") {
			return translated.Run("rm -r", b.paths(translated.LiteralPath, separate)...)
		}
		return translated.Run("rmdir", b.paths(translated.LiteralPath, separate)...)
	case "md", "mkdir":
		return translated.Run("mkdir", b.paths(translated.LiteralPath, separate)...)
	case "type":
		return translated.Run("cat", b.paths(translated.Path, separate)...)
	case "dir":
		return translated.Run("ls -a", b.paths(translated.Path, separate)...)
	case "copy":
		return b.transfer("cp", translated.Files)
	case "move":
		return b.transfer("mv", translated.Path)
	case "exit":
		return translated.Run("exit", append(b.paths(translated.Values, b.operands), translated.Fixed("0")...)[0])
	case "goto":
		// What follows may be skipped.
		return translated.Run("return")
	}

	switch {
	case program.Lists(inertCommands, name):
	case len(b.operands) != 2:
		b.Unread = append(b.Unread, source)
	case name == "mklink":
		return translated.Run("ln -s", b.paths(translated.LiteralPath, []word{b.operands[1], b.operands[0]})...)
	default:
		return b.Rename(b.As(translated.Path, b.operands[0].node()), b.operands[1].parts)
	}
	return translated.Run(":")
}

// delete takes files, and those in a folder that it is given. With /s, it looks for each name at any depth.
func (b builtin) delete(operands []word) *syntax.Stmt {
	if !b.has("s") {
		return translated.Run("rm", b.paths(translated.Files, operands)...)
	}

	var paths []*syntax.Word
	for _, operand := range operands {
		start := strings.LastIndexAny(operand.text, `/\`) + 1
		name := operand.text[start:]
		if !operand.isPlain() || !strings.Contains(name, ".") || name == "*.*" || strings.Trim(name, ".") == "" {
			paths = append(paths, b.As(translated.Path, operand.node()))
			continue
		}

		folder := b.As(translated.Path, literal(operand.text[:start]+".").node())
		search := translated.Run("find", folder, translated.Fixed("-iname")[0], literal(name).node())
		paths = append(paths, b.As(translated.Lines, translated.Word(translated.OutputOf(b.Helper(search)))))
	}
	return translated.Run("rm -r", paths...)
}

// transfer returns a copy or a move, which goes to the working directory unless it is told otherwise.
func (b builtin) transfer(program string, form translated.Form) *syntax.Stmt {
	// A plus joins several files into one.
	operands := splitAt("+", b.operands)
	if len(operands) < 2 {
		operands = append(operands, literal("."))
	}

	last := len(operands) - 1
	target := b.paths(translated.LiteralPath, operands[last:])
	return translated.Run(program, append(b.paths(form, operands[:last]), target...)...)
}

func (p *parser) call(words []word, source string) *syntax.Stmt {
	if len(words) > 0 && strings.HasPrefix(words[0].text, ":") {
		// The commands after the label are read where they stand.
		return translated.Block()
	}
	for len(words) > 0 && strings.EqualFold(words[0].text, "call") {
		words = words[1:]
	}
	return p.simple(words, strings.TrimSpace(source[min(len("call"), len(source)):]))
}

// start runs a command in a window of its own. A first word in quotes is the window's title.
func (p *parser) start(words []word) *syntax.Stmt {
	var statements []*syntax.Stmt
	hasTitle, waits := false, false
	for ; len(words) > 0; words = words[1:] {
		option := strings.ToLower(words[0].source)
		isTitle := strings.HasPrefix(option, `"`) && !hasTitle
		if !isTitle && !strings.HasPrefix(option, "/") && option != "start" && option != "call" {
			break
		}

		hasTitle = hasTitle || isTitle
		waits = waits || option == "/wait"
		if option == "/d" && len(words) > 1 {
			words = words[1:]
			statements = append(statements, p.Helper(translated.Run("cd", p.paths(translated.LiteralPath, words[:1])...)))
		}
	}

	sources := make([]string, len(words))
	for i, w := range words {
		sources[i] = w.source
	}
	started := translated.Subshell(append(statements, p.simple(words, strings.Join(sources, " ")))...)
	started.Background = !waits
	return translated.Unproven(started)
}

// set assigns to a variable or, without an equals sign, lists some.
func (p *parser) set(words []word) *syntax.Stmt {
	isComputed := len(words) > 0 && IsSwitch(words[0].source)
	if isComputed {
		words = words[1:]
	}
	setting := joined(words)
	name, _, hasValue := strings.Cut(setting.text, "=")
	switch upper := strings.ToUpper(name); {
	case !hasValue:
		return translated.Run("printenv")
	case !syntax.ValidName(name) || upper == "PWD":
		return translated.Run(":")
	case isComputed:
		return translated.Export(upper, translated.Word(translated.Unknown()))
	default:
		if first, isText := setting.parts[0].(*syntax.SglQuoted); isText {
			setting.parts[0] = translated.Text(strings.TrimPrefix(first.Value, name+"="))
		}
		return translated.Export(upper, setting.node())
	}
}

// joined returns words as one, with spaces between them.
func joined(words []word) word {
	var all word
	texts := make([]string, len(words))
	for i, w := range words {
		if i > 0 {
			all.parts = append(all.parts, translated.Text(" "))
		}
		all.parts = append(all.parts, w.parts...)
		texts[i] = w.text
	}
	all.text = strings.Join(texts, " ")
	return all
}
