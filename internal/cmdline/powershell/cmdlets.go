package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// invocation is one use of a cmdlet.
type invocation struct {
	*parser
	words   []word
	isPiped bool
}

// cmdletNamed returns what reads a cmdlet, given its name or an alias in lower case, or nil. An alias
// that is also a program's name, such as rm, takes that program's options too.
func cmdletNamed(name string) func(invocation) (*syntax.Stmt, bool) {
	onPaths := func(program, positions string) func(invocation) (*syntax.Stmt, bool) {
		return func(call invocation) (*syntax.Stmt, bool) {
			return call.bind(positions, "force", "verbose", "wait").run(program)
		}
	}

	switch name {
	case "get-content", "gc", "type", "cat", "import-csv", "import-clixml", "format-hex":
		return onPaths("cat", "path*")
	case "add-content", "ac":
		return func(call invocation) (*syntax.Stmt, bool) { return call.writeWith("tee -a") }
	case "set-content", "sc", "out-file", "tee-object", "export-csv", "export-clixml":
		return func(call invocation) (*syntax.Stmt, bool) { return call.writeWith("tee") }
	case "clear-content", "clc":
		return onPaths("truncate -s 0", "path*")
	case "new-item", "ni":
		return invocation.create
	case "remove-item", "rm", "ri", "del", "erase", "rd", "rmdir":
		return onPaths("rm", "path*")
	case "copy-item", "cpi", "copy":
		return onPaths("cp", "path destination")
	case "move-item", "mi", "move":
		return onPaths("mv", "path destination")
	case "rename-item", "rni", "ren":
		return invocation.rename
	case "select-string", "sls":
		return invocation.search
	case "get-childitem", "gci", "dir", "ls", "get-item", "gi":
		return invocation.list
	case "set-location", "sl", "cd", "chdir":
		return onPaths("cd", "path")
	case "push-location":
		return onPaths("pushd", "path")
	case "pop-location":
		return onPaths("popd", "")
	case "invoke-webrequest", "iwr", "invoke-restmethod", "irm":
		return invocation.download
	case "join-path":
		return invocation.joinPath
	case "invoke-expression", "iex":
		return invocation.evaluate
	case "start-process", "saps", "start":
		return invocation.start
	case "write-output", "write", "write-host":
		return func(call invocation) (*syntax.Stmt, bool) { return run("echo", asArguments(call.words)...), true }
	case "select-object", "select", "sort-object", "where-object", "where", "?", "measure-object", "format-table",
		"format-list", "out-string", "out-null", "test-path", "get-location", "get-command", "get-help":
		return invocation.filter
	}
	return nil
}

// joinPath prints its operands with slashes between them.
func (call invocation) joinPath() (*syntax.Stmt, bool) {
	var parts []*syntax.Word
	for _, w := range call.words {
		if !w.bare || !strings.HasPrefix(w.text, "-") {
			parts = append(parts, w.asPath())
		}
	}
	return run("echo", joined("/", parts...)), true
}

// filter passes on some of its input. Its words name no file, and the commands in their blocks still show.
func (call invocation) filter() (*syntax.Stmt, bool) {
	words := fixed("1")
	for _, w := range call.words {
		words = append(words, w.asIs())
	}
	return run("head -n", joined("", words...)), true
}

// run returns a program that is given the paths. Without any, a cmdlet takes them from its pipe.
func (a arguments) run(program string) (*syntax.Stmt, bool) {
	if a.has("whatif") {
		return run(":", a.paths("path")...), true
	}
	if a.has("recurse") && (program == "rm" || program == "cp") {
		program += " -r"
	}
	if a.has("force") && strings.HasPrefix(program, "rm") {
		program += " -f"
	}

	if a.isPiped && !a.has("path") {
		return run("xargs -I{} "+program+" {}", a.paths("destination")...), true
	}
	return run(program, a.paths("path", "destination")...), true
}

func (call invocation) writeWith(program string) (*syntax.Stmt, bool) {
	args := call.bind("path value*")
	args.isPiped = false

	command, isUnderstood := args.run(program)
	if args.has("value") {
		command = join(run("echo", asArguments(args.values["value"])...), syntax.Pipe, command)
	}
	return command, isUnderstood
}

func (call invocation) create() (*syntax.Stmt, bool) {
	args := call.bind("path")
	program := "touch"
	if kind := args.values["itemtype"]; len(kind) > 0 && strings.HasPrefix(strings.ToLower(kind[0].text), "d") {
		program = "mkdir"
	}

	if args.has("name") {
		return run(program, joined("/", args.pathsOrHere("path")[0], args.paths("name")[0])), true
	}
	return run(program, args.paths("path")...), true
}

func (call invocation) rename() (*syntax.Stmt, bool) {
	args := call.bind("path newname")
	if !args.has("path") || !args.has("newname") {
		return run(":", asArguments(call.words)...), false
	}

	old := args.paths("path")[0]
	return run("mv", old, joined("/", wordOf(outputOf(run("dirname", old))), args.paths("newname")[0])), true
}

func (call invocation) search() (*syntax.Stmt, bool) {
	args := call.bind("pattern path*")
	program := "grep -e x"
	if args.has("quiet") {
		program = "grep -q -e x"
	}
	return args.run(program)
}

// list reads Get-ChildItem as the find that prints the same files.
func (call invocation) list() (*syntax.Stmt, bool) {
	args := call.bind("path filter", "file", "name")
	words := args.pathsOrHere("path")
	if !args.has("recurse") && !args.has("depth") {
		words = append(words, fixed("-maxdepth 1")...)
	}

	for _, pattern := range slices.Concat(args.values["filter"], args.values["include"]) {
		words = append(append(words, fixed("-name")...), pattern.asIs())
	}
	for _, pattern := range args.values["exclude"] {
		words = append(append(words, fixed("! -name")...), pattern.asIs())
	}
	return run("find", words...), true
}

func (call invocation) download() (*syntax.Stmt, bool) {
	args := call.bind("uri")
	words := asArguments(args.values["uri"])
	if args.has("outfile") {
		words = slices.Concat(words, fixed("-o"), args.paths("outfile"))
	}
	if args.has("infile") {
		words = slices.Concat(words, fixed("-T"), args.paths("infile"))
	}
	return run("curl", words...), true
}

func (call invocation) evaluate() (*syntax.Stmt, bool) {
	source := call.bind("command").values["command"]
	if len(source) != 1 || !source[0].plain {
		return run("eval", append([]*syntax.Word{wordOf(unknownValue())}, asArguments(source)...)...), false
	}
	return &syntax.Stmt{Cmd: &syntax.Block{Stmts: call.script(source[0].text)}}, true
}

func (call invocation) start() (*syntax.Stmt, bool) {
	args := call.bind("path argumentlist")
	if !args.has("path") {
		return run(":", asArguments(call.words)...), false
	}

	// The list is joined, and the program splits it again.
	words := args.paths("path")
	for _, w := range args.values["argumentlist"] {
		if !w.plain {
			words = append(words, w.asIs())
			continue
		}
		for field := range strings.FieldsSeq(w.text) {
			words = append(words, wordOf(quoted(strings.Trim(field, `"`))))
		}
	}

	started := run("", words...)
	started.Background = true
	changeDir := run("cd", args.pathsOrHere("workingdirectory")...)
	return &syntax.Stmt{Cmd: &syntax.Subshell{Stmts: []*syntax.Stmt{changeDir, started}}}, true
}
