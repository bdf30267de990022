package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/glob"
)

// tool describes programs that do one thing to each operand.
type tool struct {
	programs string
	kind     Kind
	// grammar lists the options that take a value. Those named output and input
	// name a file, script and script-file stand for the first operand, in-place
	// turns reading into writing, remove deletes, and recursive reaches below a folder.
	grammar shell.Grammar
	// leads says that the first operand is a script or a mode, and not a file.
	leads bool
	// writesInput says that the files get what the program is fed.
	writesInput bool
	// sweeps says that it reaches below a folder without being told to.
	sweeps bool
}

var tools = []tool{
	{programs: "cat tac less more most bat batcat strings hexdump zcat bzcat xzcat zless rev", kind: Show},
	{programs: "comm sdiff colordiff vimdiff", kind: Show},
	{programs: "head tail", kind: Show, grammar: "n|lines= c|bytes="},
	{programs: "nl od xxd base64 base32 fold fmt expand pr column paste join", kind: Show, grammar: "w= d="},
	{programs: "cut", kind: Show, grammar: "d|delimiter= f|fields= c|characters= b|bytes="},
	{programs: "sort shuf iconv", kind: Show, grammar: "o|output= k= t="},
	{programs: "diff", kind: Show, grammar: "r|recursive x|exclude= U="},
	{programs: "sed", kind: Show, leads: true, grammar: "e|script= expression= f|script-file= i|in-place? l="},
	{programs: "awk gawk mawk nawk", kind: Show, leads: true, grammar: "f|script-file= v= F= i|include="},
	{programs: "source .", kind: Copy},
	{programs: "gzip bzip2 xz zstd", kind: Copy | Write},
	{programs: "vi vim nvim view nano ed ex emacs", kind: Show | Write, grammar: "c= u="},
	{programs: "tee sponge", kind: Write, writesInput: true, grammar: "a|append"},
	{programs: "dos2unix unix2dos", kind: Write},
	{programs: "mkdir", kind: Write, grammar: "m|mode="},
	{programs: "touch", kind: Write, grammar: "d|date= r|reference= t="},
	{programs: "truncate shred", kind: Write, grammar: "s|size= r|reference= n= u|remove"},
	{programs: "rm", kind: Write | Delete, grammar: "r|recursive R|recursive"},
	{programs: "unlink rmdir", kind: Write | Delete},
	{programs: "trash trash-put rimraf del-cli premove", kind: Write | Delete, sweeps: true},
	{programs: "chown chgrp chattr", kind: Write, leads: true, grammar: "R|recursive"},
	{programs: "patch", kind: Write, grammar: "i|input= o|output= p= d="},
	{programs: "wget", grammar: "O|output= output-document= post-file="},
}

// read collects the command's accesses.
func (u *use) read() {
	args := u.command.Args[1:]
	switch program := u.command.Tool(); program {
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		u.search(program, args)
	case "scp":
		u.transfer(shell.Grammar("c= D= F= i= J= l= o= P= S= X=").Parse(args), Copy, &Tree{})
	case "cp", "install":
		parsed := shell.Grammar("t|target-directory= T|no-target-directory m|mode= S|suffix= exclude=").Parse(args)
		u.transfer(parsed, Copy, &Tree{Exclude: shell.Strings(parsed.Values("exclude"))})
	case "rsync":
		u.rsync(args)
	case "mv":
		u.transfer(shell.Grammar("t|target-directory= T|no-target-directory S|suffix=").Parse(args),
			Copy|Write|Delete, &Tree{})
	case "ln":
		u.transfer(shell.Grammar("t|target-directory= T|no-target-directory n|no-target-directory").Parse(args), Copy, nil)
	case "perl", "ruby":
		if parsed := shell.Grammar("e= E= i? I= M= r=").Leading(args); parsed.Has("i") {
			u.addLike(Access{Kind: Write, InPlace: true}, parsed.Operands...)
		} else if parsed.Has("n", "p") {
			u.add(Show, nil, parsed.Operands...)
		}
	case "chmod":
		u.tool(tool{kind: Write, leads: !slices.ContainsFunc(args, standsForMode), grammar: "R|recursive"}, args)
	case "uniq":
		files := shell.Grammar("f|skip-fields= s|skip-chars= w|check-chars=").Parse(args).Operands
		u.add(Show, nil, files[:min(1, len(files))]...)
		u.add(Write, nil, files[min(1, len(files)):]...)
	case "jq", "yq":
		u.query(args)
	case "dd":
		u.prefixed(Show, "if=", args)
		u.prefixed(Write, "of=", args)
	case "curl":
		u.curl(args)
	case "openssl":
		u.following(Show, args, "-in")
		u.following(Write, args, "-out", "-keyout")
	case "tar":
		u.tar(args)
	case "zip":
		u.zip(args)
	case "find":
		if roots, tree := found(args); slices.Contains(args, "-delete") {
			u.add(Write|Delete, tree, roots...)
		}
	default:
		if u.git != nil {
			u.gitFiles(u.git)
		} else if t := toolNamed(program); t != nil {
			u.tool(*t, args)
		}
	}
}

func (u *use) tool(t tool, args []shell.Word) {
	parsed := t.grammar.Parse(args)
	// BSD sed takes an empty suffix after -i.
	files := slices.DeleteFunc(parsed.Operands, func(word shell.Word) bool { return word == "" })
	if t.leads && len(files) > 0 && !parsed.Has("script", "expression", "script-file") {
		files = files[1:]
	}
	if parsed.Has("remove") {
		t.kind |= Delete
	}
	inPlace := parsed.Has("in-place", "inplace") || slices.Contains(parsed.Values("include"), "inplace")
	if inPlace {
		t.kind = Write
	}
	var tree *Tree
	if parsed.Has("recursive") || t.sweeps {
		tree = &Tree{Exclude: shell.Strings(parsed.Values("exclude"))}
	}
	like := Access{Kind: t.kind, Tree: tree, InPlace: inPlace}
	if t.writesInput {
		like.Text = u.command.Input
		like.KeepsRest = parsed.Has("append")
	}
	if t.sweeps {
		files = slices.DeleteFunc(files, func(file shell.Word) bool { return u.addPattern(like, file) })
	}
	if t.kind != 0 {
		u.addLike(like, files...)
	}
	u.add(Copy, nil, parsed.Values("input", "script-file", "post-file")...)
	u.add(Write, nil, parsed.Values("output", "output-document")...)
}

// addPattern adds the files that a program finds for a wildcard which the shell has left to it. It reports false for an
// operand that is none.
func (u *use) addPattern(like Access, operand shell.Word) bool {
	wildcard := strings.IndexAny(string(operand), "*?{")
	if wildcard < 0 || !operand.Known() || disk.Exists(string(operand.In(u.dir))) {
		return false
	}
	folder := operand[:strings.LastIndexByte(string(operand[:wildcard]), '/')+1]
	like.Tree = &Tree{Include: []string{"/" + string(operand[len(folder):])}}
	u.addLike(like, cmp.Or(folder, "."))
	return true
}

// standsForMode reports whether an argument of chmod gives the mode, though it looks like an option, as -x does.
func standsForMode(arg shell.Word) bool {
	letters, isOption := strings.CutPrefix(string(arg), "-")
	isMode := letters != "" && strings.IndexByte("rwxXst", letters[0]) >= 0
	return isOption && (isMode || strings.HasPrefix(letters, "-reference"))
}

// query reads jq and yq, whose filter may follow a verb and options with two values.
func (u *use) query(args []shell.Word) {
	var rest []shell.Word
	for i := 0; i < len(args); i++ {
		switch args[i] {
		case "--slurpfile", "--rawfile":
			u.add(Copy, nil, args[min(i+2, len(args)):min(i+3, len(args))]...)
			i += 2
		case "--arg", "--argjson":
			i += 2
		case "e", "eval", "ea", "eval-all":
		default:
			rest = append(rest, args[i])
		}
	}
	u.tool(tool{kind: Show, leads: true, grammar: "f|script-file= indent= i|in-place inplace o= p="}, rest)
}

func (u *use) search(program shell.Word, args []shell.Word) {
	const shared = "e|regexp= f|file= m|max-count= A|after-context= B|before-context= C|context= " +
		"l|files-with-matches files-without-match c|count q|quiet "
	grammar, tree := shell.Grammar(shared+
		"r|recursive R|recursive L|files-without-match include= exclude= exclude-dir= d|directories="), &Tree{}
	walks := !strings.HasSuffix(string(program), "grep")
	if walks {
		grammar = shared + "g|glob= iglob= t|type= T|type-not= r|replace= j|threads= M|max-columns= " +
			"max-depth= color= sort= files .|hidden no-ignore u|unrestricted"
	}
	parsed := grammar.Parse(args)
	paths := parsed.Operands
	if len(paths) > 0 && !parsed.Has("regexp", "file") {
		paths = paths[1:]
	}
	u.add(Copy, nil, parsed.Values("file")...)
	tree.Exclude = shell.Strings(parsed.Values("exclude", "exclude-dir"))
	tree.Filter(shell.Strings(parsed.Values("include", "glob", "iglob")))
	for _, name := range parsed.Values("type") {
		tree.Include = append(tree.Include, glob.OfType(string(name)))
	}
	if lifted := len(parsed.Values("unrestricted")); walks {
		// A glob that names a file brings it in, even if it is hidden or ignored.
		named := parsed.Has("glob", "iglob") && len(tree.Include) > 0
		tree.SkipsIgnored = lifted < 1 && !named && !parsed.Has("no-ignore")
		tree.SkipsHidden = lifted < 2 && !named && !parsed.Has("hidden")
	}
	switch {
	case parsed.Has("files"):
	case !walks && !parsed.Has("recursive", "directories"),
		parsed.Has("files-with-matches", "files-without-match", "count", "quiet"):
		u.add(Show, nil, paths...)
	case len(paths) > 0 || u.command.PipedFrom == nil || !walks:
		u.add(Show, tree, orHere(paths)...)
	}
}

func (u *use) prefixed(kind Kind, prefix string, args []shell.Word) {
	for _, arg := range args {
		if path, ok := strings.CutPrefix(string(arg), prefix); ok {
			u.add(kind, nil, shell.Word(path))
		}
	}
}

func (u *use) following(kind Kind, args []shell.Word, options ...shell.Word) {
	for i := 1; i < len(args); i++ {
		if slices.Contains(options, args[i-1]) {
			u.add(kind, nil, args[i])
		}
	}
}

func (u *use) curl(args []shell.Word) {
	parsed := shell.Grammar("o|output= T|upload-file= d|data= data-binary= json= F|form= H|header= X= u=").Parse(args)
	u.add(Write, nil, parsed.Values("output")...)
	u.add(Copy, nil, parsed.Values("upload-file")...)
	u.prefixed(Show, "file://", parsed.Operands)
	for _, data := range parsed.Values("data", "data-binary", "json", "form") {
		if name, path, ok := strings.Cut(string(data), "@"); ok && (name == "" || strings.HasSuffix(name, "=")) {
			u.add(Copy, nil, shell.Word(path))
		}
	}
}

// zip takes every word after -x for an exclusion, up to the next option.
func (u *use) zip(args []shell.Word) {
	var spelled []shell.Word
	excluding := false
	for _, arg := range args {
		if strings.HasPrefix(string(arg), "-") {
			excluding = arg == "-x" || arg == "--exclude"
		} else if excluding {
			spelled = append(spelled, "-x", arg)
		}
		if !excluding {
			spelled = append(spelled, arg)
		}
	}
	u.tool(tool{kind: Copy, leads: true, grammar: "r|recursive x|exclude="}, spelled)
}

func (u *use) tar(args []shell.Word) {
	parsed := shell.TarArgs(args)
	if !parsed.Has("create", "append") {
		return
	}
	u.add(Write, nil, parsed.Values("file")...)
	if dir, ok := parsed.Value("directory"); ok {
		u.dir = dir.In(u.dir)
	}
	u.add(Copy, &Tree{Exclude: shell.Strings(parsed.Values("exclude"))}, parsed.Operands...)
}

// git covers the files that a call names. What git does to a whole work tree is the git gate's business.
func (u *use) gitFiles(call *gitcmd.Call) {
	u.dir = call.WorkDir()
	operands := call.Parsed.Operands
	switch call.Subcommand {
	case "show", "cat-file":
		for _, object := range operands {
			if _, path, ok := strings.Cut(string(object), ":"); ok {
				u.add(Show, nil, shell.Word(path))
			}
		}
	case "blame", "annotate":
		u.add(Show, nil, operands...)
	case "grep":
		parsed := shell.Grammar("e= f= l|name-only files-with-matches c|count q|quiet A= B= C= m=").Parse(call.Rest)
		operands = parsed.Operands
		if !parsed.Has("e", "f") && len(operands) > 0 {
			operands = operands[1:]
		}
		u.add(Show, nil, operands...)
		if !parsed.Has("name-only", "files-with-matches", "count", "quiet") {
			tree := &Tree{SkipsIgnored: !parsed.Has("no-exclude-standard") &&
				(!parsed.Has("no-index") || parsed.Has("exclude-standard"))}
			tree.Filter(shell.Strings(operands))
			u.add(Show, tree, ".")
		}
	case "diff":
		u.add(Copy, nil, operands...)
	case "log":
		if call.Parsed.Has("p", "patch") {
			u.add(Copy, nil, operands...)
		}
	case "rm", "mv", "restore", "checkout", "clean":
		if call.Effect() == gitcmd.Inspects || call.Parsed.Has("cached") ||
			(call.Parsed.Has("staged") && !call.Parsed.Has("worktree")) {
			return
		}
		if call.Subcommand == "mv" {
			u.transfer(call.Parsed, Write|Delete, &Tree{})
			return
		}
		if call.Subcommand == "checkout" {
			_, operands = call.Paths()
		}
		for _, path := range operands {
			kind := Write
			if call.Subcommand == "rm" || call.Subcommand == "clean" {
				kind |= Delete
			}
			if path != "." {
				u.add(kind, &Tree{}, path)
			}
		}
	}
}

// Knows reports whether all that a program writes is among a line's accesses.
func Knows(program shell.Word) bool {
	const others = ": [ alias basename cd chmod cmp cp date dirname du echo env exit export false file find grep egrep " +
		"fgrep id jq ls mv popd printenv printf pushd pwd read readlink realpath rg set sleep stat test tr tree true type " +
		"uname uniq unset wait wc which whoami"
	isPartlyKnown := program == "source" || program == "." || program == "patch"
	return isAmong(others, program) || (!isPartlyKnown && toolNamed(program) != nil)
}

// Reads reports whether a program's arguments are understood, though it may do more than they show.
func Reads(program shell.Word) bool {
	const partlyKnown = "ack ag curl dd install ln openssl rsync scp tar yq zgrep zip"
	return Knows(program) || toolNamed(program) != nil || isAmong(partlyKnown, program)
}

func toolNamed(program shell.Word) *tool {
	for i := range tools {
		if isAmong(tools[i].programs, program) {
			return &tools[i]
		}
	}
	return nil
}

func isAmong(programs string, program shell.Word) bool {
	for name := range strings.SplitSeq(programs, " ") {
		if name == string(program) {
			return true
		}
	}
	return false
}
