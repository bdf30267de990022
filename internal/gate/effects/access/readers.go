package access

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/inline"
	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// This file has the programs whose files aren't simply their operands.

func (u *use) readOperands() {
	inPlace := u.Given(u.Row.InPlace)
	switch u.Row.Reader {
	case program.Transfer:
		u.transfer(u.Args, u.Row.Operands, u.tree())
	case program.Rsync:
		u.rsync()
	case program.Xcopy:
		u.xcopy()
	case program.Robocopy:
		u.robocopy()
	case program.Findstr:
		u.findstr()
	case program.Filter:
		// A word that isn't known may stand for several, the second of which is written.
		u.isOpaque = u.isOpaque || !shell.AllKnown(u.Operands)
		u.add(program.Show, nil, u.Operands[:min(1, len(u.Operands))]...)
		u.replace(u.Operands[min(1, len(u.Operands)):]...)
	case program.Database:
		u.add(program.Show, nil, u.Operands[:min(1, len(u.Operands))]...)
	case program.Search:
		u.search()
	case program.LineLoop:
		if inPlace {
			u.plainOperands(true)
		} else if u.Has("n", "p") {
			u.add(program.Show, nil, u.Operands...)
		}
	case program.Sed:
		u.script(readSed)
		u.plainOperands(inPlace)
	case program.Awk:
		u.script(readAwk)
		u.plainOperands(slices.Contains(u.Values("include"), "inplace"))
	case program.Query:
		u.query()
	case program.Find:
		u.find()
	case program.Dd:
		u.dd()
	case program.Curl:
		u.curl()
	case program.Tar:
		u.tar()
	case program.Zip:
		u.zip()
	case program.Patch:
		u.plainOperands(false)
		u.patch(u.Dir(u.dir), u.ValuesOf(u.Row.Reads))
	default:
		u.plainOperands(inPlace)
	}
}

// transfer adds the accesses of cp and its like, whose last operand is where the others go.
func (u *use) transfer(args shell.Args, sourceKind program.Use, tree *Tree) {
	sources := slices.Clone(args.Operands)
	target, intoFolder := args.Value("target-directory")
	if !intoFolder && len(sources) < 2 {
		// One unknown word may stand for several.
		u.add(program.Write, nil, slices.DeleteFunc(sources, shell.Word.Known)...)
		return
	}
	if !intoFolder {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		u.operands = append(u.operands, target)
		info, err := os.Stat(string(target.In(u.dir)))
		isFolder := (err == nil && info.IsDir()) || strings.HasSuffix(string(target), "/")
		intoFolder = isFolder && !args.Has("no-target-directory")
	}

	isMove := sourceKind&program.Delete != 0
	// Unlike cp and mv, ln and git mv fail on a file that is in the way.
	update, _ := args.Value("update")
	onlyIfAbsent := args.Has("no-clobber") || strings.HasPrefix(string(update), "none")
	replaces := (u.Row.Is(program.Sweeps) || args.Has("force")) && !onlyIfAbsent && !args.Has("backup")
	for _, source := range sources {
		written := target
		onlyContents := u.Row.Reader == program.Rsync && strings.HasSuffix(string(source), "/")
		switch {
		case intoFolder && source.ListsFiles():
			// A word that lists files would stand for the sources again.
			written += "/" + shell.Unknown
		case intoFolder && !onlyContents:
			written += "/" + shell.Word(filepath.Base(string(source)))
		}

		var mirror *Tree
		if tree != nil {
			mirror = &Tree{Exclude: tree.Exclude, Mirrors: source.In(u.dir), IsMove: isMove}
		}
		taken := Access{Kind: sourceKind, Tree: tree}
		if isMove {
			taken.MovesTo = written.In(u.dir)
		} else if u.Row.Is(program.Sweeps) {
			taken.CopiesTo = written.In(u.dir)
		}
		u.addLike(taken, source)
		u.addLike(Access{Kind: program.Write, Tree: mirror, Replaces: replaces, OnlyIfAbsent: onlyIfAbsent}, written)
	}
}

// rsync adds a copy and, with --delete, the deletion of what only the copy's target holds.
func (u *use) rsync() {
	u.transfer(u.Args, program.Copy, u.tree())
	if u.DoesNothing() {
		u.accesses = slices.DeleteFunc(u.accesses, func(a Access) bool { return a.Kind == program.Write })
		return
	}
	isDeleting := func(option shell.Option) bool {
		return option.Name == "del" || strings.HasPrefix(option.Name, "delete")
	}
	if !slices.ContainsFunc(u.Options, isDeleting) {
		return
	}

	copies := slices.DeleteFunc(slices.Clone(u.accesses), func(a Access) bool {
		return a.Tree == nil || a.Tree.Mirrors == "" || !a.Tree.Mirrors.Known()
	})
	for _, written := range copies {
		// A single file that is copied has nothing below it to delete.
		if disk.Exists(written.Tree.Mirrors) && !disk.IsFolder(fspath.Resolve(written.Tree.Mirrors)) {
			continue
		}

		extra := u.tree()
		if u.Has("delete-excluded") {
			extra.Exclude = nil
		}
		extra.narrow(true, func(file string, _ fs.FileInfo) bool {
			return !slices.ContainsFunc(copies, func(other Access) bool {
				return other.Path == written.Path && disk.Exists(other.Tree.Mirrors+"/"+shell.Word(file))
			})
		})
		// The folder itself stays, and is followed if it is a link.
		u.add(program.Write|program.Delete, extra, written.Path+"/")
	}
}

// script adds the files that a script of sed or awk names. The command stays transparent only if all of the script is
// known, and nothing else in it could write or run.
func (u *use) script(read func(script string) scriptUses) {
	usage := u.Usage
	usage.Operands = slices.DeleteFunc(slices.Clone(u.Operands), func(word shell.Word) bool { return word == "" })
	code, _ := usage.Code()
	if u.Given(u.Row.ScriptFile) && !u.Given(u.Row.Script) {
		code = ""
	}

	uses := read(string(code))
	u.isOpaque = u.isOpaque || uses.isOpaque || !code.Known() || u.Given(u.Row.ScriptFile)
	u.add(program.Show, nil, shell.Words(uses.reads)...)
	u.add(program.Write, nil, shell.Words(uses.writes)...)
}

// query reads jq and yq, whose filter may follow a verb and options with two values.
func (u *use) query() {
	var rest []shell.Word
	for i := 0; i < len(u.Words); i++ {
		switch word := u.Words[i]; {
		case word == "--slurpfile" || word == "--rawfile":
			u.add(program.Copy, nil, u.Words[min(i+2, len(u.Words)):min(i+3, len(u.Words))]...)
			i += 2
		case word == "--arg" || word == "--argjson":
			i += 2
		case !u.Row.HasVerb(string(word)):
			rest = append(rest, word)
		}
	}

	u.Usage = shell.UsageOf(u.Row, rest)
	u.plainOperands(u.Given(u.Row.InPlace))
}

func (u *use) find() {
	own, _ := shell.SplitFind(u.Words)
	for i := 0; i < len(own); i++ {
		switch word := string(own[i]); {
		case word == "-delete":
			roots, tree := found(u.Words)
			u.add(program.Write|program.Delete, tree, roots...)
		case strings.HasPrefix(word, "-fprint") || word == "-fls":
			u.add(program.Write, nil, own[min(i+1, len(own)):min(i+2, len(own))]...)
		case slices.Contains(nameTests, own[i]) || word == "-regex" || word == "-printf":
			// The next word is a value, whatever it looks like.
			i++
		}
	}
}

func (u *use) prefixed(kind program.Use, prefix string, args []shell.Word) {
	for _, arg := range args {
		if path, ok := strings.CutPrefix(string(arg), prefix); ok {
			u.add(kind, nil, shell.Word(path))
		}
	}
}

func (u *use) curl() {
	u.prefixed(program.Show, "file://", u.Operands)
	for _, data := range u.Values("data", "data-ascii", "data-binary", "data-urlencode", "json", "form", "field") {
		if name, path, ok := strings.Cut(string(data), "@"); ok && (name == "" || strings.HasSuffix(name, "=")) {
			u.add(program.Copy, nil, shell.Word(path))
		}
	}
}

// zip takes every word after -x for an exclusion, up to the next option.
func (u *use) zip() {
	var spelled []shell.Word
	excluding := false
	for _, arg := range u.Words {
		if strings.HasPrefix(string(arg), "-") {
			excluding = arg == "-x" || arg == "--exclude"
		} else if excluding {
			spelled = append(spelled, "-x", arg)
		}
		if !excluding {
			spelled = append(spelled, arg)
		}
	}

	u.Usage = shell.UsageOf(u.Row, spelled)
	u.plainOperands(false)
}

func (u *use) tar() {
	if !u.Has("create", "append") {
		return
	}

	u.add(program.Write, nil, u.Values("file")...)
	u.dir = u.Dir(u.dir)
	u.add(program.Copy, &Tree{Exclude: shell.Strings(u.ValuesOf(u.Row.Excludes))}, u.Operands...)
}

// inlineCode adds the files that an interpreter's code opens by a literal name, if the line holds that code in the
// arguments or on the standard input.
func (u *use) inlineCode() {
	code, isGiven := u.Code()
	if !isGiven && !u.Given(u.Row.Module) && (len(u.Operands) == 0 || u.Operands[0] == "-") {
		code = u.command.Input
	}

	for _, used := range inline.Uses(string(code), u.Row.Language) {
		like := Access{Kind: used.Kind, ByInlineCode: used.Kind == program.Write}
		if used.IsTree {
			like.Tree = &Tree{}
		}
		u.addLike(like, shell.Word(fspath.ExpandHome(used.Name)))
	}
}

func (u *use) dd() {
	u.prefixed(program.Show, "if=", u.Words)

	keepsRest := slices.ContainsFunc(u.Words, shell.Word("conv=*notrunc*").Matches)
	for _, word := range u.Words {
		if output, isOutput := strings.CutPrefix(string(word), "of="); isOutput {
			u.addLike(Access{Kind: program.Write, Replaces: !keepsRest}, shell.Word(output))
		}
	}
}
