package access

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
)

// This file applies a program's row to one command.

// read collects the command's accesses, and notes whether it may write other files too.
func (u *use) read() {
	u.Usage = u.command.Usage()
	u.dir = u.command.Dir
	u.isOpaque = mayBeAnotherProgram(u.command)

	if u.line != nil && u.line.Call(u.command) != nil {
		u.git(u.line.Call(u.command))
		return
	}
	// A dry run may still read what it is given, as rsync's does.
	if u.DoesNothing() && u.Row.Reader != program.Rsync {
		return
	}

	u.isOpaque = u.isOpaque || !u.isTransparent()
	if !u.command.Wraps {
		u.readOperands()
		u.inlineCode()
	}
	u.add(program.Show, nil, u.ValuesOf(u.Row.Shows)...)
	u.add(program.Copy, nil, u.ValuesOf(u.Row.Reads+" "+u.Row.ScriptFile)...)
	u.replace(u.ValuesOf(u.Row.Writes)...)
}

// isTransparent reports whether the row tells all that the command writes.
func (u *use) isTransparent() bool {
	row := u.Row
	if !row.Is(program.Transparent) || u.Given(row.Opaque) {
		return false
	}
	// A shell that isn't given its script in the line runs a file.
	if row.Language != 0 && !u.command.Wraps {
		return false
	}

	// A word of which nothing is known may be an option that writes.
	hasHarmfulOptions := row.Writes+row.Opaque+row.InPlace != "" || row.Reader == program.Find
	mayBeOption := func(word shell.Word) bool { return strings.HasPrefix(string(word), string(shell.Unknown)) }
	return !hasHarmfulOptions || u.command.Wraps || !slices.ContainsFunc(u.Words, mayBeOption)
}

// systemDirs hold the programs that the table describes.
const systemDirs = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin /opt/local/bin"

func isSystemDir(dir string) bool {
	_, onDrive, _ := strings.Cut(strings.ToLower(dir)+"/", ":")
	isOfWindows := strings.HasPrefix(onDrive, "/program files/") || strings.HasPrefix(onDrive, "/windows/system32/")
	return isOfWindows || program.Lists(systemDirs, dir)
}

// harmlessVariables change neither which program runs nor what it writes.
const harmlessVariables = "CI CLICOLOR COLUMNS FORCE_COLOR GH_HOST GH_REPO GH_TOKEN GITHUB_TOKEN GIT_DIR " +
	"GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_WORK_TREE IFS LANG LANGUAGE NO_COLOR TERM TZ"

// mayBeAnotherProgram reports whether a command may do other things than its name says: it is a project's own program
// of that name, or the line sets a variable such as PATH or LD_PRELOAD for it.
func mayBeAnotherProgram(command *shell.Command) bool {
	written := string(command.Args[0])
	if written = strings.ReplaceAll(written, `\`, "/"); strings.Contains(written, "/") {
		if !isSystemDir(path.Dir(written)) {
			return true
		}
	} else if command.Row().Is(program.Builtin) {
		return false
	}

	for name, value := range command.Env {
		isPlainPager := strings.HasSuffix(name, "PAGER") && (value == "" || value == "cat")
		if !isPlainPager && !strings.HasPrefix(name, "LC_") && !program.Lists(harmlessVariables, name) {
			return true
		}
	}
	return false
}

// files returns the operands that are files.
func (u *use) files() []shell.Word {
	// BSD sed takes an empty suffix after -i. A search's empty pattern matches every line.
	files := slices.Clone(u.Operands)
	if u.Row.Reader != program.Search {
		files = slices.DeleteFunc(files, func(word shell.Word) bool { return word == "" })
	}
	if len(files) == 0 || !u.Row.Is(program.ScriptFirst) || u.Given(u.Row.Script+" "+u.Row.ScriptFile) {
		return files
	}
	if u.Row.Is(program.ScriptOptional) && u.isFileAndNoScript(files) {
		return files
	}
	return files[1:]
}

// isFileAndNoScript reports whether the first operand is a file. A filter such as .env is taken for one only where the
// program has nothing else to read.
func (u *use) isFileAndNoScript(operands []shell.Word) bool {
	first := string(operands[0])
	info, err := os.Stat(string(operands[0].In(u.dir)))
	if err != nil || info.IsDir() {
		return false
	}

	looksLikeFilter := strings.HasPrefix(first, ".") && !strings.Contains(first, "/")
	return !looksLikeFilter || (len(operands) == 1 && u.command.PipedFrom == nil && u.command.Input == "")
}

// tree returns the files below a directory that the command reaches, or nil if it reaches none.
func (u *use) tree() *Tree {
	if !u.Row.Is(program.Sweeps) && !u.Given(u.Row.Recursive) {
		return nil
	}
	return &Tree{Exclude: shell.Strings(u.ValuesOf(u.Row.Excludes))}
}

// plainOperands adds what the row says is done to each operand. With inPlace, they are edited instead.
func (u *use) plainOperands(inPlace bool) {
	like := Access{Kind: u.Row.Operands, Tree: u.tree(), InPlace: inPlace}
	switch {
	case inPlace:
		like.Kind = program.Write
	case like.Kind == 0:
		return
	case u.Given(u.Row.Removes):
		like.Kind |= program.Delete
	case u.Row.Is(program.WritesInput):
		like.Text = u.command.Input
		like.KeepsRest = u.Given(u.Row.Appends)
		like.Replaces = !like.KeepsRest
	case u.Row.Is(program.Wipes):
		like.Replaces = true
	}

	files := u.files()
	if u.Row.Is(program.Sweeps) {
		files = slices.DeleteFunc(files, func(file shell.Word) bool { return u.addPattern(like, file) })
	}
	u.addLike(like, files...)
}

// addPattern adds the files that a program finds for a wildcard which the shell has left to it. It reports false for an
// operand that is none.
func (u *use) addPattern(like Access, operand shell.Word) bool {
	wildcard := strings.IndexAny(string(operand), "*?{")
	if wildcard < 0 || !operand.Known() || disk.Exists(operand.In(u.dir)) {
		return false
	}
	folder := operand[:strings.LastIndexByte(string(operand[:wildcard]), '/')+1]
	like.Tree = &Tree{Include: []string{"/" + string(operand[len(folder):])}}
	u.addLike(like, cmp.Or(folder, "."))
	return true
}
