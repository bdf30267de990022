package effects

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/harness/harness/internal/gate/effects/access"
)

// This file reads a tool that no adapter knows, such as an MCP tool, by the words in its name and in its input's keys.

// purpose is what a tool's name says that it does.
type purpose int

const (
	// reading is also taken for a name that says nothing, since that is the least that a tool does with a file.
	reading purpose = iota
	// mentioning is for a tool that takes a file's name, and leaves its content alone.
	mentioning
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
	{mentioning, []string{"comment", "comments", "review", "issue", "commits", "history"}},
	{deleting, []string{"delete", "remove", "rm", "rmdir", "unlink", "trash"}},
	{moving, []string{"move", "rename", "mv"}},
	{copying, []string{"copy", "cp"}},
	{writing, []string{
		"write", "edit", "create", "update", "append", "patch", "replace", "insert", "save", "modify", "put", "push",
		"overwrite", "truncate", "touch", "mkdir", "chmod", "download", "apply", "set",
	}},
	{reading, []string{"read", "cat", "content", "contents"}},
	{mentioning, []string{"list", "ls", "tree", "info", "stat", "exists", "glob", "metadata", "status"}},
}

var (
	runWords     = []string{"run", "exec", "execute", "shell", "bash", "terminal", "command", "process"}
	commandKeys  = []string{"command", "cmd", "commandline"}
	pathWords    = []string{"path", "paths", "file", "files", "filename", "filepath", "dir", "directory", "folder", "uri"}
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
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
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
	for _, known := range purposeWords {
		if hasAny(words, known.words) {
			return known.purpose
		}
	}
	return reading
}

// commandByToolName returns the line of an unknown tool whose name says that it runs one.
func (e *Effects) commandByToolName() string {
	if e.call.Action != "" || !hasAny(e.toolWords(), runWords) {
		return ""
	}
	for key, text := range e.call.Input.Texts {
		if slices.Contains(commandKeys, strings.Join(wordsIn(key), "")) {
			return text
		}
	}
	return ""
}

// accessesByToolName returns what an unknown tool does with the files that its input names.
func (e *Effects) accessesByToolName() []access.Access {
	if e.call.Action != "" || e.call.Tool == "" {
		return nil
	}
	does := e.purpose()
	var accesses []access.Access
	for key, text := range e.call.Input.Texts {
		words := wordsIn(key)
		path, isPath := pathIn(words, text)
		if !isPath || does == mentioning {
			continue
		}
		a := access.Access{Path: e.absolute(path), Kind: access.Show}
		switch {
		case does == reading:
		case does == deleting, does == moving && !hasAny(words, arrivalWords):
			a.Kind = access.Write | access.Delete
			a.Tree = &access.Tree{}
			if does == moving {
				a.Kind |= access.Copy
			}
		case does == copying && !hasAny(words, arrivalWords), hasAny(words, sourceWords):
			a.Kind = access.Copy
		default:
			a.Kind = access.Write
		}
		accesses = append(accesses, a)
	}
	return accesses
}

// pathIn returns the path in a value, if the words of its key say that it names a file.
func pathIn(keyWords []string, text string) (string, bool) {
	const longest = 4096
	if len(keyWords) == 0 || text == "" || len(text) > longest || strings.Contains(text, "\n") {
		return "", false
	}
	isEnd := len(keyWords) == 1 && (hasAny(keyWords, sourceWords) || hasAny(keyWords, arrivalWords))
	isFileName := slices.Equal(keyWords, []string{"file", "name"})
	if !isEnd && !isFileName && !slices.Contains(pathWords, keyWords[len(keyWords)-1]) {
		return "", false
	}
	if address, err := url.Parse(text); err == nil && strings.Contains(text, "://") {
		return address.Path, address.Scheme == "file"
	}
	return text, true
}
