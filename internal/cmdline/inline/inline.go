// Package inline finds the files that a short program in Python, JavaScript, Ruby or PHP opens by a literal name. It
// follows a name through a plain variable, and no further.
package inline

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
)

// Use is one use of a file, by the name that the code gives. That starts with ~/ for a file in the home.
type Use struct {
	Name string
	Kind program.Use
	// IsTree says that a folder is taken with all that it holds.
	IsTree bool
}

// What code does with a file.
var (
	read       = Use{Kind: program.Copy}
	write      = Use{Kind: program.Write}
	remove     = Use{Kind: program.Write | program.Delete}
	removeTree = Use{Kind: program.Write | program.Delete, IsTree: true}
)

// functions say what is done with each argument. A name with a dot must be called by all of it, and any other by its
// last part.
var functions = []struct {
	names   string
	actions []Use
}{
	{"readFile readFileSync createReadStream readTextFile readTextFileSync Bun.file load_dotenv dotenv_values read_csv " +
		"read_json File.read File.readlines File.foreach File.binread IO.read load_file file_get_contents", []Use{read}},
	{"writeFile writeFileSync appendFile appendFileSync createWriteStream writeTextFile writeTextFileSync truncateSync " +
		"Bun.write to_csv File.write File.binwrite IO.write file_put_contents", []Use{write}},
	{"os.remove unlink unlinkSync rmSync fs.rm Deno.remove File.delete FileUtils.rm FileUtils.rm_f", []Use{remove}},
	{"rmtree FileUtils.rm_r FileUtils.rm_rf", []Use{removeTree}},
	{"shutil.copy shutil.copy2 shutil.copyfile copyFile copyFileSync cpSync FileUtils.cp", []Use{read, write}},
}

// pathMethods are those of Python's Path.
var pathMethods = map[string]Use{
	"read_text": read, "read_bytes": read, "write_text": write, "write_bytes": write, "touch": write, "unlink": remove,
}

// Uses returns what code does with files, in order.
func Uses(code string, language program.Language) []Use {
	comment := "#"
	if language == program.JavaScript || language == program.PHP {
		comment = "//"
	} else if language != program.Python && language != program.Ruby {
		return nil
	}

	r := reader{tokens: tokensOf(code, comment), variables: map[string]string{}}
	for at, t := range r.tokens {
		switch {
		case t.kind != name:
		case lastPart(t.text) == "chdir":
			// From here on, it isn't known where a name leads.
			return r.uses
		case r.token(at + 1).is("("):
			r.call(at)
		default:
			r.assignment(at)
		}
	}
	return r.uses
}

type reader struct {
	tokens []token
	// variables holds the names of files, by the variable that has each.
	variables map[string]string
	uses      []Use
}

func (r *reader) token(at int) token {
	if at < 0 || at >= len(r.tokens) {
		return token{";", mark}
	}
	return r.tokens[at]
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// assignment notes that a variable gets a file's name, or something else.
func (r *reader) assignment(at int) {
	variable, next := r.tokens[at].text, r.token(at+1)
	isLoopVariable := next.text == "in" || next.text == "of"
	if !isLoopVariable && (!next.is("=") || r.token(at+2).is("=")) {
		return
	}
	file, end := r.fileAt(at + 2)
	delete(r.variables, variable)
	if file != "" && !isLoopVariable && r.token(end).is(";") {
		r.variables[variable] = file
	}
}

// fileAt returns the name of a file that stands at a token, or "", and where that ends.
func (r *reader) fileAt(at int) (file string, end int) {
	const deepest = 3
	wrappers := 0
	expandsHome := false
	for ; wrappers < deepest && r.token(at).kind == name && r.token(at+1).is("("); wrappers++ {
		function := lastPart(r.token(at).text)
		if !slices.Contains([]string{"Path", "expanduser", "expand_path", "abspath", "resolve"}, function) {
			return "", at
		}
		expandsHome = expandsHome || strings.HasPrefix(function, "expand")
		at += 2
	}

	switch t := r.token(at); t.kind {
	case literal:
		file = t.text
	case name:
		file = r.variables[t.text]
		expandsHome = true
	default:
	}
	for end = at + 1; wrappers > 0; wrappers-- {
		if !r.token(end).is(")") {
			return "", end
		}
		end++
	}

	if r.token(end).text == ".expanduser" {
		const methodCall = 3
		return file, end + methodCall
	}
	if strings.HasPrefix(file, "~") && !expandsHome {
		file = "./" + file
	}
	return file, end
}

// call reads the call of the function at a token.
func (r *reader) call(at int) {
	callee := r.tokens[at].text
	receiver, method := strings.TrimSuffix(callee, "."+lastPart(callee)), lastPart(callee)
	if file := r.variables[receiver]; file != "" && receiver != callee {
		r.method(file, method, at+2)
		return
	}

	if file, end := r.fileAt(at); file != "" && method == "Path" && r.token(end+1).is("(") {
		r.method(file, lastPart(r.token(end).text), end+2)
		return
	}

	actions := r.actionsOf(callee, at)
	at += 2
	for _, action := range actions {
		file, end := r.fileAt(at)
		if file == "" || (!r.token(end).is(",") && !r.token(end).is(")")) {
			return
		}
		r.add(file, action)
		at = end + 1
	}
}

// method reads a call of a Path's method, whose arguments start at a token.
func (r *reader) method(file, method string, arguments int) {
	action := pathMethods[method]
	if method == "open" {
		action = r.actionByMode(arguments)
	}
	if action.Kind != 0 {
		r.add(file, action)
	}
}

func (r *reader) add(file string, like Use) {
	r.uses = append(r.uses, Use{file, like.Kind, like.IsTree})
}

func (r *reader) actionsOf(callee string, at int) []Use {
	_, afterName := r.fileAt(at + 2)
	if slices.Contains([]string{"open", "io.open", "codecs.open", "File.open", "fopen", "fs.openSync"}, callee) {
		if !r.token(afterName).is(",") {
			return []Use{read}
		}
		return []Use{r.actionByMode(afterName + 1)}
	}
	for _, function := range functions {
		names := strings.Fields(function.names)
		if !slices.Contains(names, callee) && !slices.Contains(names, lastPart(callee)) {
			continue
		}
		if _, isRecursive := r.optionAfter(afterName, "recursive"); isRecursive && function.actions[0] == remove {
			return []Use{removeTree}
		}
		return function.actions
	}
	return nil
}

// actionByMode reads the mode with which a file is opened. That stands at a token, or is named among the arguments that
// start there.
func (r *reader) actionByMode(at int) Use {
	if named, isNamed := r.optionAfter(at, "mode"); isNamed && r.token(named+1).is("=") {
		at = named + 2
	}
	if mode := r.token(at); mode.kind == literal && strings.ContainsAny(mode.text, "wax+") {
		return write
	}
	return read
}

// optionAfter finds an option's name in the rest of a call, such as recursive in {force: true, recursive: true}.
func (r *reader) optionAfter(at int, option string) (position int, isThere bool) {
	const longest = 16
	for end := at + longest; at < end && !r.token(at).is(")"); at++ {
		if r.token(at).text == option {
			return at, true
		}
	}
	return 0, false
}
