package powershell

import (
	"cmp"
	"slices"
	"strings"
)

// invocation is one use of a cmdlet.
type invocation struct {
	*translator
	words   []word
	isPiped bool
}

// cmdletNamed returns what spells a cmdlet for the shell, given its name or an alias in lower case, or nil. An alias
// that is also a program's name, such as rm, takes that program's options too.
func cmdletNamed(name string) func(invocation) (string, bool) {
	onPaths := func(program, positions string) func(invocation) (string, bool) {
		return func(call invocation) (string, bool) {
			return call.bind(positions, "force", "verbose", "wait").run(program)
		}
	}
	switch name {
	case "get-content", "gc", "type", "cat", "import-csv", "import-clixml", "format-hex":
		return onPaths("cat", "path*")
	case "set-content", "sc", "add-content", "ac", "out-file", "tee-object", "export-csv", "export-clixml":
		return invocation.write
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
		return func(call invocation) (string, bool) { return "echo " + spell(call.words), true }
	case "select-object", "select", "sort-object", "where-object", "where", "?", "measure-object", "format-table",
		"format-list", "out-string", "out-null", "test-path", "get-location", "get-command", "get-help":
		return func(call invocation) (string, bool) { return "head -n 1" + spellAsOne(call.words), true }
	}
	return nil
}

// joinPath prints its operands with slashes between them.
func (call invocation) joinPath() (string, bool) {
	var parts []string
	for _, w := range call.words {
		if !w.bare || !strings.HasPrefix(w.text, "-") {
			parts = append(parts, w.asPath())
		}
	}
	return "echo " + strings.Join(parts, "/"), true
}

// spellAsOne joins words into one that names no file. The commands in their blocks still show.
func spellAsOne(words []word) string {
	var joined strings.Builder
	for _, w := range words {
		joined.WriteString(w.shell)
	}
	return joined.String()
}

// parameters are the names that bind knows, each with the one that it is another name for. A name that ends in = takes
// a value. Where an abbreviation fits several, the first is meant.
const parameters = "path= literalpath=path lp=path pspath=path filepath=path pattern= destination= recurse force " +
	"filter= value= newname= name= itemtype= type=itemtype include= exclude= encoding= erroraction= ea=erroraction " +
	"totalcount= head=totalcount first=totalcount tail= last=tail depth= delimiter= context= whatif wi=whatif " +
	"argumentlist= args=argumentlist workingdirectory= uri= outfile= infile= method= command= inputobject=value " +
	"width= quiet list"

// arguments are the words of an invocation, by parameter.
type arguments struct {
	values  map[string][]word
	isPiped bool
}

// bind gives the words to parameters. Those without a name fill the positions in order, and a final * takes the rest.
// The cmdlet's own switches go before [parameters], of which they would otherwise be taken for abbreviations.
func (call invocation) bind(positions string, switches ...string) arguments {
	bound := arguments{map[string][]word{}, call.isPiped}
	var unnamed [][]word
	for rest := call.words; len(rest) > 0; {
		first := rest[0]
		written, attached, hasColon := strings.Cut(first.text, ":")
		if !first.bare || len(written) < 2 || written[0] != '-' {
			list := firstList(rest)
			unnamed = append(unnamed, list)
			rest = rest[len(list):]
			continue
		}
		name, takesValue := parameterNamed(strings.ToLower(written[1:]), switches)
		rest = rest[1:]
		value := []word{first}
		switch {
		case hasColon && (attached != "" || !first.plain):
			value[0] = first.after(written + ":")
			if first.continues {
				more := firstList(rest)
				value = append(value, more...)
				rest = rest[len(more):]
			}
		case hasColon, takesValue:
			value = firstList(rest)
			rest = rest[len(value):]
		}
		switch {
		case name == "":
			bound.takeOptionsOfRemove(first)
		case takesValue || !hasColon || isOn(name, value):
			bound.values[name] = value
		}
	}
	for _, position := range strings.Fields(positions) {
		name, takesRest := strings.CutSuffix(position, "*")
		for len(unnamed) > 0 && (takesRest || !bound.has(name)) {
			bound.values[name] = append(bound.values[name], unnamed[0]...)
			unnamed = unnamed[1:]
		}
	}
	return bound
}

// takeOptionsOfRemove takes those of the program rm, as in rm -rf.
func (a arguments) takeOptionsOfRemove(option word) {
	letters := strings.ToLower(option.text)
	isCluster := strings.Trim(letters[1:], "rfv") == ""
	if letters == "--recursive" || (isCluster && strings.Contains(letters, "r")) {
		a.values["recurse"] = []word{option}
	}
	if letters == "--force" || (isCluster && strings.Contains(letters, "f")) {
		a.values["force"] = []word{option}
	}
}

// isOn reports whether a switch that is given a value, as in -WhatIf:$false, is on. Where only running the line would
// tell, it takes the reading by which the cmdlet does more.
func isOn(name string, value []word) bool {
	switch strings.TrimPrefix(spellAsOne(value), "''") {
	case `"${true}"`:
		return true
	case `"${false}"`:
		return false
	}
	return name != "whatif" && name != "quiet"
}

// firstList returns the first word, and those that commas join to it.
func firstList(words []word) []word {
	end := slices.IndexFunc(words, func(w word) bool { return !w.continues })
	if end < 0 {
		return words
	}
	return words[:end+1]
}

func parameterNamed(written string, switches []string) (name string, takesValue bool) {
	for _, parameter := range slices.Concat(switches, strings.Fields(parameters)) {
		own, other, takesValue := strings.Cut(parameter, "=")
		if strings.HasPrefix(own, written) {
			return cmp.Or(other, own), takesValue
		}
	}
	return "", false
}

func (a arguments) has(name string) bool { return len(a.values[name]) > 0 }

// paths spells the values of some parameters as paths.
func (a arguments) paths(names ...string) string {
	var spelled []string
	for _, name := range names {
		for _, w := range a.values[name] {
			spelled = append(spelled, w.asPath())
		}
	}
	return strings.Join(spelled, " ")
}

// run spells a program that is given the paths. Without any, a cmdlet takes them from its pipe.
func (a arguments) run(program string) (string, bool) {
	if a.has("whatif") {
		return ": " + a.paths("path"), true
	}
	if a.has("recurse") && (program == "rm" || program == "cp") {
		program += " -r"
	}
	if a.has("force") && program == "rm" {
		program += " -f"
	}
	if a.isPiped && !a.has("path") {
		return "xargs -I{} " + program + " {} " + a.paths("destination"), true
	}
	return program + " " + a.paths("path", "destination"), true
}

func (call invocation) write() (string, bool) {
	args := call.bind("path value*")
	args.isPiped = false
	command, understood := args.run("tee")
	if args.has("value") {
		command = "echo " + spell(args.values["value"]) + " | " + command
	}
	return command, understood
}

func (call invocation) create() (string, bool) {
	args := call.bind("path")
	program := "touch "
	if kind := args.values["itemtype"]; len(kind) > 0 && strings.HasPrefix(strings.ToLower(kind[0].text), "d") {
		program = "mkdir "
	}
	if args.has("name") {
		return program + cmp.Or(args.paths("path"), ".") + "/" + args.paths("name"), true
	}
	return program + args.paths("path"), true
}

func (call invocation) rename() (string, bool) {
	args := call.bind("path newname")
	if !args.has("path") || !args.has("newname") {
		return ": " + spell(call.words), false
	}
	old := args.paths("path")
	return "mv " + old + ` "$(dirname ` + old + `)"/` + args.paths("newname"), true
}

func (call invocation) search() (string, bool) {
	args := call.bind("pattern path*")
	program := "grep -e x"
	if args.has("quiet") {
		program = "grep -q -e x"
	}
	return args.run(program)
}

// list spells Get-ChildItem as the find that prints the same files.
func (call invocation) list() (string, bool) {
	args := call.bind("path filter", "file", "name")
	command := "find " + cmp.Or(args.paths("path"), ".")
	if !args.has("recurse") && !args.has("depth") {
		command += " -maxdepth 1"
	}
	for _, pattern := range slices.Concat(args.values["filter"], args.values["include"]) {
		command += " -name " + pattern.shell
	}
	for _, pattern := range args.values["exclude"] {
		command += " ! -name " + pattern.shell
	}
	return command, true
}

func (call invocation) download() (string, bool) {
	args := call.bind("uri")
	command := "curl " + spell(args.values["uri"])
	if args.has("outfile") {
		command += " -o " + args.paths("outfile")
	}
	if args.has("infile") {
		command += " -T " + args.paths("infile")
	}
	return command, true
}

func (call invocation) evaluate() (string, bool) {
	source := call.bind("command").values["command"]
	if len(source) != 1 || !source[0].plain {
		return "eval " + unknownValue + " " + spell(source), false
	}
	return "{ " + call.script(source[0].text) + "; }", true
}

func (call invocation) start() (string, bool) {
	args := call.bind("path argumentlist")
	command := args.paths("path")
	// The list is joined, and the program splits it again.
	for _, w := range args.values["argumentlist"] {
		if !w.plain {
			command += " " + w.shell
			continue
		}
		for field := range strings.FieldsSeq(w.text) {
			command += " " + quote(strings.Trim(field, `"`))
		}
	}
	return "(cd " + cmp.Or(args.paths("workingdirectory"), ".") + "; " + command + " &)", args.has("path")
}
