package effects

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/lib/fspath"
)

// This file reads a tool that no adapter knows, such as an MCP tool, by the words in its name and in its input's keys.

// purpose is what a tool's name says that it does.
type purpose int

const (
	// reading is also taken for a name that says nothing, since that is the least that a tool does with a file.
	reading purpose = iota
	// mentioning is for a tool that takes a file's name, and leaves its content alone.
	mentioning
	searching
	writing
	deleting
	moving
	copying
)

// purposeWords has the purposes in the order in which they are tried.
var purposeWords = []struct {
	purpose purpose
	words   []string
}{
	{deleting, []string{"delete", "remove", "rm", "rmdir", "unlink", "trash"}},
	{moving, []string{"move", "rename", "mv"}},
	{copying, []string{"copy", "cp"}},
	{writing, []string{
		"write", "edit", "create", "update", "append", "patch", "replace", "insert", "save", "modify", "put", "push",
		"overwrite", "truncate", "touch", "mkdir", "chmod", "download", "apply", "set",
	}},
	{searching, []string{"grep", "rg", "ripgrep"}},
	{reading, []string{"read", "cat", "content", "contents"}},
	{mentioning, []string{"list", "ls", "tree", "info", "stat", "exists", "glob", "metadata", "status"}},
}

var (
	runWords    = []string{"run", "exec", "execute", "shell", "bash", "terminal", "command", "process"}
	commandKeys = []string{"command", "cmd", "commandline"}
	pathWords   = []string{"path", "paths", "file", "files", "filename", "filepath", "dir", "directory", "folder", "uri"}
	// topicWords end the name of a tool that works on something else, which is about a file.
	topicWords = []string{"comment", "comments", "review", "issue", "commits", "history"}
	// baseWords start a key that names where the tool works, and not what it works on.
	baseWords    = []string{"cwd", "workdir", "working", "project", "repo", "repository", "root", "workspace", "base"}
	readerWords  = []string{"read", "get", "list", "search", "find", "view", "show", "grep"}
	sourceWords  = []string{"source", "src", "from", "old"}
	arrivalWords = []string{"destination", "dest", "dst", "target", "to", "new"}
)

// wordsIn splits a name at punctuation and where a capital follows a small letter, and gives the words in lower case.
func wordsIn(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	// A name may also join its words, as writefile does.
	text := strings.ReplaceAll(spaced.String(), "file", " file")
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// toolWords returns the words of the tool's name, without its server's where the name shows which those are.
func (e *Effects) toolWords() []string {
	parts := strings.Split(e.call.Tool, "__")
	return wordsIn(parts[len(parts)-1])
}

func (e *Effects) purpose() purpose {
	words := e.toolWords()
	if hasAny(words[max(0, len(words)-1):], topicWords) {
		return mentioning
	}
	for _, known := range purposeWords {
		if hasAny(words, known.words) {
			return known.purpose
		}
	}
	return reading
}

// isNamedAsReader reports whether an unknown tool's name says that it only reads.
func (e *Effects) isNamedAsReader() bool {
	words := e.toolWords()
	changesNoFile := slices.Contains([]purpose{reading, mentioning, searching}, e.purpose())
	return changesNoFile && hasAny(words, readerWords) && !hasAny(words, runWords)
}

// baseByToolName returns the folder in which an unknown tool works.
func (e *Effects) baseByToolName() shell.Word {
	for key, text := range e.call.Input.Texts {
		if isBaseKey(wordsIn(key)) && text != "" {
			return e.absolute(text)
		}
	}
	return shell.Word(e.setting.Dir)
}

func isBaseKey(words []string) bool {
	if len(words) == 0 || !hasAny(words[:1], baseWords) {
		return false
	}
	last := words[len(words)-1]
	return slices.Contains([]string{"cwd", "workdir", "root", "path", "dir", "directory", "folder"}, last)
}

// commandByToolName returns the line of an unknown tool whose name says that it runs one.
func (e *Effects) commandByToolName() string {
	if e.call.Action != "" || !hasAny(e.toolWords(), runWords) {
		return ""
	}
	var words, args []string
	for key, text := range e.call.Input.Texts {
		if slices.Contains(commandKeys, strings.Join(wordsIn(key), "")) {
			words = append(words, text)
		} else if key == "args" || key == "arguments" {
			args = append(args, text)
		}
	}
	switch len(words) {
	case 0:
		return ""
	case 1:
		return words[0] + " " + string(shell.Quote(args))
	}
	return string(shell.Quote(append(words, args...)))
}

// accessesByToolName returns what an unknown tool does with the files that its input names.
func (e *Effects) accessesByToolName() []access.Access {
	if e.call.Action != "" || e.call.Tool == "" {
		return nil
	}

	base := e.baseByToolName()
	var subjects, sources, arrivals []shell.Word
	for key, text := range e.call.Input.Texts {
		words := wordsIn(key)
		name, isPath := pathIn(words, text)
		if !isPath {
			continue
		}
		switch path := shell.Word(fspath.ExpandHome(name)).In(base); {
		case hasAny(words, sourceWords):
			sources = append(sources, path)
		case hasAny(words, arrivalWords):
			arrivals = append(arrivals, path)
		default:
			subjects = append(subjects, path)
		}
	}

	all := slices.Concat(subjects, sources, arrivals)
	switch does := e.purpose(); does {
	case reading:
		return accessesOf(all, program.Show, nil)
	case searching:
		return accessesOf(all, program.Show, &access.Tree{SkipsIgnored: true})
	case writing:
		written := accessesOf(append(subjects, arrivals...), program.Write, nil)
		return append(accessesOf(sources, program.Copy, nil), written...)
	case deleting:
		return accessesOf(all, program.Write|program.Delete, &access.Tree{})
	case moving, copying:
		return transfers(append(subjects, sources...), arrivals, does == moving)
	default:
		return nil
	}
}

func accessesOf(paths []shell.Word, kind program.Use, tree *access.Tree) []access.Access {
	var accesses []access.Access
	for _, path := range paths {
		accesses = append(accesses, access.Access{Path: path, Kind: kind, Tree: tree})
	}
	return accesses
}

// transfers returns the accesses of a copy or a move. Unless one file goes to one place, it isn't known what goes
// where.
func transfers(sources, arrivals []shell.Word, isMove bool) []access.Access {
	kind := program.Copy
	if isMove {
		kind |= program.Write | program.Delete
	}
	taken, written := accessesOf(sources, kind, &access.Tree{}), accessesOf(arrivals, program.Write, nil)
	if len(taken) == 1 && len(written) == 1 {
		written[0].Tree = &access.Tree{Mirrors: sources[0], IsMove: isMove}
		if isMove {
			taken[0].MovesTo = arrivals[0]
		}
	}
	return append(taken, written...)
}

// pathIn returns the path in a value, if the words of its key say that it names a file.
func pathIn(keyWords []string, text string) (string, bool) {
	const longest = 4096
	mayBePath := text != "" && len(text) <= longest && !strings.Contains(text, "\n")
	if len(keyWords) == 0 || isBaseKey(keyWords) || !mayBePath {
		return "", false
	}
	isEnd := len(keyWords) == 1 && (hasAny(keyWords, sourceWords) || hasAny(keyWords, arrivalWords))
	// The last word says what a key holds, unless the key is like file_name or path_in_project.
	noun := keyWords[len(keyWords)-1]
	if len(keyWords) > 1 && (keyWords[1] == "name" || keyWords[1] == "in") {
		noun = keyWords[0]
	}
	if !isEnd && !slices.Contains(pathWords, noun) {
		return "", false
	}
	if address, err := url.Parse(text); err == nil && strings.Contains(text, "://") {
		return address.Path, address.Scheme == "file"
	}
	return text, true
}
