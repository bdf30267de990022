package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/glob"
)

// This file expands the words of PowerShell and cmd. Their backslashes and wildcards count only once a value is known.

// inForm returns the arguments that a word stands for.
func (v view) inForm(word *syntax.Word, form translated.Form) []Word {
	value := string(v.literal(word))
	if form >= translated.Lines {
		value = strings.ReplaceAll(value, "\n", translated.Separator)
	}

	var fields []Word
	for item := range strings.SplitSeq(value, translated.Separator) {
		isGap := item == "" && (value != "" || form >= translated.Lines)
		if !isGap && v.reader.spend(len(item)+wordCost) {
			fields = append(fields, v.itemInForm(Word(item), form)...)
		}
	}
	if len(fields) == 0 {
		return []Word{checked}
	}
	return fields
}

func (v view) itemInForm(item Word, form translated.Form) []Word {
	if form == translated.Values || form == translated.Lines {
		return []Word{item}
	}

	path := withSlashes(item)
	isInHome := path == "~" || strings.HasPrefix(string(path), "~/")
	if isInHome {
		path = Word(v.lookup(translated.Home).Str) + path[1:]
	}

	isForProgram := form <= translated.Argument
	switch {
	case !isForProgram && strings.EqualFold(string(path), "nul"):
		return []Word{"/dev/null"}
	case form == translated.LiteralPath || form == translated.Pattern || !path.Known():
	case form == translated.Files && disk.IsFolder(path.In(v.dir())):
		return v.matches(path+"/*", form)
	case strings.ContainsAny(string(path), "*?"):
		if matches := v.matches(path, form); len(matches) > 0 {
			return matches
		}
	}

	if isForProgram && !isInHome {
		return []Word{item}
	}
	return []Word{path}
}

func withSlashes(path Word) Word { return Word(strings.ReplaceAll(string(path), `\`, "/")) }

// matches returns the paths that a wildcard stands for, in any case.
func (v view) matches(pattern Word, form translated.Form) []Word {
	names := strings.Split(string(pattern), "/")
	paths := []Word{""}
	for i, name := range names {
		var next []Word
		for _, folder := range paths {
			for _, match := range v.namesIn(folder, name, form) {
				if i < len(names)-1 {
					match += "/"
				}
				next = append(next, folder+match)
			}
		}
		paths = next
	}

	paths = slices.DeleteFunc(paths, func(path Word) bool { return !disk.Exists(path.In(v.dir())) })
	for _, path := range paths {
		v.reader.line.Matched[path.In(v.dir())] = true
	}
	return paths
}

// namesIn returns the names in a folder that fit one name of a path.
func (v view) namesIn(folder Word, pattern string, form translated.Form) []Word {
	if !strings.ContainsAny(pattern, "*?") {
		return []Word{Word(pattern)}
	}
	if pattern == "*.*" && form == translated.Files {
		pattern = "*"
	}
	pattern = strings.ReplaceAll(strings.ToLower(pattern), "[", `\[`)

	var names []Word
	entries, _ := v.reader.readDir(string(folder.In(v.dir()))) // as in a shell, what can't be listed matches nothing
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		isHidden := (name == ".git" && form != translated.ForcedPath) ||
			(form == translated.Argument && name[0] == '.' && pattern[0] != '.')
		if !isHidden && glob.Wildcard(pattern, name, false) && v.reader.spend(len(name)+wordCost) {
			names = append(names, Word(entry.Name()))
		}
	}
	return names
}

// slashPaths turns the backslashes in a program's arguments into slashes, where those may be paths. It leaves a script,
// a pattern and a message as they are.
func (c *Command) slashPaths() {
	hasBackslash := func(word Word) bool { return strings.Contains(string(word), `\`) }
	row := c.Row()
	if !slices.ContainsFunc(c.Args, hasBackslash) || row.Language.IsOfWindows() {
		return
	}

	usage := c.Usage()
	kept := usage.ValuesOf(usage.Row.Script)
	if code, isGiven := usage.Code(); isGiven && !usage.Given(usage.Row.ScriptFile) {
		kept = append(kept, code)
		// BSD sed takes an empty suffix before its script.
		if code == "" && len(usage.Operands) > 1 {
			kept = append(kept, usage.Operands[1])
		}
	}
	if row.Reader == program.Git {
		kept = textsForGit(c.Args)
	}

	for i, arg := range c.Args {
		if !slices.Contains(kept, arg) && !strings.ContainsAny(string(arg), "<>\"|^{}\n") {
			c.Args[i] = withSlashes(arg)
		}
	}
}

// textsForGit returns the messages and the patterns among git's arguments.
func textsForGit(args []Word) []Word {
	const takesText Grammar = "m|message= e= grep= S= G="
	parsed := takesText.Parse(args)
	texts := parsed.Among(takesText)
	if at := slices.Index(parsed.Operands, "grep"); at >= 0 && at+1 < len(parsed.Operands) && !parsed.Has("e") {
		texts = append(texts, parsed.Operands[at+1])
	}
	return texts
}
