// Package access works out which files a shell line reads and writes, as far as
// its redirects and the common file tools tell.
package access

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
)

// Kind is what is done with a file.
type Kind int

// The kinds. Show prints a file's text, and Copy takes it in any other way. Delete comes with a Write that removes it.
const (
	Show Kind = 1 << iota
	Copy
	Write
	Delete
)

// Access is one use of a path.
type Access struct {
	// Path is absolute, unless it starts with an unknown part.
	Path shell.Word
	Kind Kind
	// Text is what a Write puts into the file, as far as the line shows it.
	Text shell.Word
	// KeepsRest says that Text is added to what the file holds, less the lines in Removed.
	KeepsRest bool
	Removed   string
	// InPlace says that a Write edits a file that is there, and fails on one that isn't.
	InPlace bool
	// ByInlineCode says that code in the line, as after python -c, opens the file.
	ByInlineCode bool
	// Tree, if set, says which files below a folder are reached too.
	Tree *Tree
	// MovesTo is where a file or a folder that is moved arrives.
	MovesTo shell.Word
	// By is the command, or nil for a redirect and for a host's own tool.
	By *shell.Command
	// Position is the index in the line of the command that it belongs to.
	Position int
}

// Of returns the accesses of a line.
func Of(line *gitcmd.Line) []Access {
	var all []Access
	for _, redirect := range line.Redirects {
		kind := Show
		if redirect.Write {
			kind = Write
		}
		all = append(all, Access{
			Path: redirect.Path, Kind: kind, Text: redirect.Text, KeepsRest: redirect.Appends, Position: redirect.Position,
		})
	}
	var lister *shell.Command
	for position, command := range line.Commands {
		if command.Wraps {
			continue
		}
		u := use{git: line.Call(command), command: command, dir: command.Dir, lister: lister, position: position}
		u.read()
		u.patch(line.Redirects)
		u.inlineCode()
		all = append(all, u.accesses...)
		if !slices.ContainsFunc(command.Args, shell.Word.ListsFiles) && !passesNamesOn(command, lister) {
			lister = command
		}
	}
	return slices.DeleteFunc(all, func(a Access) bool { return a.Path == "/dev/null" })
}

// FileArguments returns the indexes of those of a command's words that name files, if it is a common file tool.
func FileArguments(command *shell.Command) []int {
	if _, isGit := gitcmd.Parse(command); isGit {
		return nil
	}
	u := use{command: command, dir: command.Dir}
	u.read()
	isFile := map[shell.Word]bool{}
	for _, operand := range u.operands {
		isFile[operand] = true
	}
	var indexes []int
	for at, arg := range command.Args {
		if at > 0 && isFile[arg] {
			indexes = append(indexes, at)
		}
	}
	return indexes
}

// passesNamesOn reports whether a command's output still stands for the files that
// lister printed. What grep keeps isn't known, so it does only if they were chosen by name.
func passesNamesOn(command, lister *shell.Command) bool {
	if lister == nil || !command.Reads(lister) {
		return false
	}
	_, tree := listing(lister)
	return slices.Contains([]shell.Word{"head", "tail", "sort", "uniq", "tee", "read"}, command.Tool()) ||
		(strings.HasSuffix(string(command.Tool()), "grep") && tree != nil && len(tree.Include) > 0)
}

// use collects the accesses of one command.
type use struct {
	// git is the command as a run of git, or nil.
	git      *gitcmd.Call
	command  *shell.Command
	position int
	dir      shell.Word
	// lister is the command before it, which may have listed its files.
	lister   *shell.Command
	accesses []Access
	// operands are the words that were taken for files.
	operands []shell.Word
}

func (u *use) add(kind Kind, tree *Tree, paths ...shell.Word) {
	u.addLike(Access{Kind: kind, Tree: tree}, paths...)
}

// addLike adds an access for each of the command's paths.
func (u *use) addLike(like Access, paths ...shell.Word) {
	like.By = u.command
	like.Position = u.position
	var roots []shell.Word
	var listed *Tree
	if u.lister != nil && slices.ContainsFunc(paths, shell.Word.ListsFiles) {
		roots, listed = listing(u.lister)
	}
	for _, path := range paths {
		a := like
		u.operands = append(u.operands, path)
		switch {
		case path == "" || path == "-":
		case path.ListsFiles() && len(roots) > 0:
			a.Tree = listed
			if like.Tree != nil {
				a.Tree = listed.withAllBelow()
			}
			for _, root := range roots {
				a.Path = root.In(u.lister.Dir)
				u.accesses = append(u.accesses, a)
			}
		default:
			a.Path = path.In(u.dir)
			u.accesses = append(u.accesses, a)
		}
	}
}

// transfer adds the accesses of cp and its like, whose last operand is where the others go.
func (u *use) transfer(args shell.Args, sourceKind Kind, tree *Tree) {
	sources := args.Operands
	target, intoFolder := args.Value("target-directory")
	if !intoFolder {
		if len(sources) < 2 {
			// One unknown word may stand for several.
			u.add(Write, nil, slices.DeleteFunc(sources, shell.Word.Known)...)
			return
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		u.operands = append(u.operands, target)
		info, err := os.Stat(string(target.In(u.dir)))
		intoFolder = !args.Has("no-target-directory") &&
			((err == nil && info.IsDir()) || strings.HasSuffix(string(target), "/"))
	}
	isMove := sourceKind&Delete != 0
	for _, source := range sources {
		written := target
		if contents := u.command.Tool() == "rsync" && strings.HasSuffix(string(source), "/"); intoFolder && !contents {
			written += "/" + shell.Word(filepath.Base(string(source)))
		}
		var mirror *Tree
		if tree != nil {
			mirror = &Tree{Exclude: tree.Exclude, Mirrors: string(source.In(u.dir)), IsMove: isMove}
		}
		taken := Access{Kind: sourceKind, Tree: tree}
		if isMove {
			taken.MovesTo = written.In(u.dir)
		}
		u.addLike(taken, source)
		u.add(Write, mirror, written)
	}
}

// listing returns where a command that prints file names looks, and which files it prints.
func listing(command *shell.Command) ([]shell.Word, *Tree) {
	switch args := command.Args[1:]; {
	case command.Tool() == "find":
		return found(args)
	case command.Tool() == "fd" || command.Tool() == "fdfind":
		return foundByFd(args)
	case command.Tool() == "ls":
		parsed := shell.Grammar("a|all A|all").Parse(args)
		return orHere(parsed.Operands), &Tree{Shallow: true, SkipsHidden: !parsed.Has("all")}
	case command.Tool() == "git" && len(args) > 0 && args[0] == "ls-files":
		parsed := shell.Grammar("").Parse(args[1:])
		if !parsed.Has("d", "deleted", "m", "modified", "o", "others", "u", "unmerged") {
			return orHere(nil), &Tree{SkipsIgnored: true, Include: shell.Strings(parsed.Operands)}
		}
	}
	return nil, nil
}

func orHere(paths []shell.Word) []shell.Word {
	if len(paths) == 0 {
		return []shell.Word{"."}
	}
	return paths
}
