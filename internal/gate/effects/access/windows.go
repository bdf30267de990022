package access

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/textsearch"
)

// This file reads Windows' own programs, whose options start with a slash, as the Unix programs that do the same.

// slashed parses the words of such a program. The operands that follow one of some options are its values.
func (u *use) slashed(takeLists string) shell.Args {
	var args shell.Args
	list := ""
	for _, word := range u.Words {
		// Git Bash needs two slashes.
		name, value, _ := strings.Cut(strings.TrimLeft(string(word), "/"), ":")
		name = strings.ToLower(name)
		isOption := strings.HasPrefix(string(word), "/") && !strings.ContainsAny(name, "/.")
		switch {
		case isOption && program.Lists(takeLists, name):
			list = name
		case isOption:
			list = ""
			args.Options = append(args.Options, shell.Option{Name: name, Value: shell.Word(value)})
		case list != "":
			args.Options = append(args.Options, shell.Option{Name: list, Value: word})
		default:
			args.Operands = append(args.Operands, shell.Word(strings.ReplaceAll(string(word), `\`, "/")))
		}
	}
	return args
}

// readAs adds the accesses that another program would have with some words.
func (u *use) readAs(name string, words ...shell.Word) {
	row, _ := program.Named(name)
	own := u.Usage
	u.Usage = shell.UsageOf(row, words)
	u.readOperands()
	u.Usage = own
}

func (u *use) xcopy() {
	args := u.slashed("")
	if len(args.Operands) == 0 || args.Has("l") {
		return
	}

	source, target := args.Operands[0], orHere(args.Operands[1:])[0]
	var names []string
	if folder, name := cutName(source); strings.ContainsAny(name, "*?") {
		source, names = folder, []string{name}
	}
	if disk.IsFolder(source.In(u.dir)) {
		source += "/"
	}

	first := len(u.accesses)
	u.readAs("rsync", "--", source, target)
	for _, a := range u.accesses[first:] {
		if a.Tree != nil {
			a.Tree.Include, a.Tree.Shallow = names, !args.Has("s", "e")
		}
	}
}

// cutName parts a path into its folder and its last name. To Windows, *.* also matches a name without a dot.
func cutName(path shell.Word) (folder shell.Word, name string) {
	slash := strings.LastIndexByte(string(path), '/') + 1
	return path[:slash] + ".", strings.Replace(string(path[slash:]), "*.*", "*", 1)
}

func (u *use) robocopy() {
	args := u.slashed("xd xf")
	if len(args.Operands) < 2 || args.Has("l") {
		return
	}
	source, target, names := args.Operands[0], args.Operands[1], shell.Strings(args.Operands[2:])
	names = slices.DeleteFunc(names, func(name string) bool { return name == "*" || name == "*.*" })

	var words []shell.Word
	if args.Has("mir", "purge") && len(names) == 0 {
		words = append(words, "--delete")
	}
	for _, excluded := range args.Values("xd", "xf") {
		words = append(words, "--exclude="+excluded)
	}
	first := len(u.accesses)
	u.readAs("rsync", append(words, "--", source+"/", target)...)

	for i := range u.accesses[first:] {
		a := &u.accesses[first+i]
		if a.Tree == nil || a.Kind&program.Delete != 0 {
			continue
		}
		a.Tree.Include = names
		a.Tree.Shallow = !args.Has("s", "e", "mir")
		if a.Kind == program.Copy && args.Has("mov", "move") {
			a.Kind |= program.Write | program.Delete
			a.MovesTo, a.CopiesTo = a.CopiesTo, ""
		}
	}
	u.replace(args.Values("log", "unilog")...)
}

// findstr looks for any of the words in its first operand, or for the texts that /c gives.
func (u *use) findstr() {
	args := u.slashed("")
	files, texts := args.Operands, args.Values("c")
	if !args.Has("c", "g") && len(files) > 0 {
		files, texts = files[1:], shell.Words(strings.Fields(string(files[0])))
	}

	search := &Search{PrintsNoText: args.Has("m")}
	if shell.AllKnown(texts) && !args.Has("v", "g") && !strings.ContainsAny(string(shell.Join(texts, "")), `.*[^$\/`) {
		search.Pattern = textsearch.Pattern{Texts: shell.Strings(texts), Syntax: textsearch.Fixed, IgnoresCase: true}
	}

	like := Access{Kind: program.Show, Search: search}
	for _, file := range files {
		if folder, name := cutName(file); args.Has("s") || strings.ContainsAny(name, "*?") {
			below := like
			below.Tree = &Tree{Include: []string{name}, Shallow: !args.Has("s")}
			u.addLike(below, folder)
		} else {
			u.addLike(like, file)
		}
	}
}
