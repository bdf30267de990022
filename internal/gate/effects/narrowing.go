package effects

import (
	"path"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/manifest"
)

// NarrowingAdvice returns a sentence and a space, if the use only passes the named file of a set on its way through a
// folder. For a search, that gives the option which leaves out all of the set's files.
func (f File) NarrowingAdvice(set FileSet, name string) string {
	switch {
	case f.IsRestore():
		return f.exceptAdvice(set, name)
	case f.Tree == nil || strings.HasSuffix(string(f.Path), strings.TrimPrefix(name, "~")):
		return ""
	case !f.Reads() || f.Writes():
		return "Name only the files that you mean. "
	}
	if option := f.excludingOption(set); option != "" {
		return "Add " + phrase.Quoted(option) + " to search the rest. "
	}
	return "Name a narrower folder or a kind of file, or exclude that one. "
}

// excludingOption returns what keeps a search from the files of a set, or "" if no short option does.
func (f File) excludingOption(set FileSet) string {
	files, folders := f.exclusions(set)
	all := slices.Concat(files, folders)
	switch {
	case len(all) == 0:
		return ""
	case f.By == nil && f.effects.call.Action == event.Search && f.effects.call.Tool == "Grep":
		return "glob: !" + strings.Join(all, " !")
	case f.By == nil:
		return ""
	case strings.HasSuffix(string(f.By.Tool()), "grep"):
		return strings.TrimSpace(repeated("--exclude=", "", files) + " " + repeated("--exclude-dir=", "", folders))
	case f.By.Tool() == "rg":
		return repeated("--glob=", "!", all)
	}
	return ""
}

// exclusions returns globs for the names of files and of folders that take in all that is reached of a set.
func (f File) exclusions(set FileSet) (files, folders []string) {
	const most = 6
	for target := range f.Targets(set) {
		name := target.Name
		if glob.Match(files, name, false) || glob.Match(folders, path.Dir(name), true) {
			continue
		}
		// The gate's own glob also covers the files that are yet to come.
		own := slices.IndexFunc(set.Paths, func(g manifest.Glob) bool {
			return !strings.ContainsAny(string(g), "/!{") && glob.Match([]manifest.Glob{g}, path.Base(name), false)
		})
		switch dir := path.Dir(name); {
		case own >= 0:
			files = append(files, string(set.Paths[own]))
		case dir != "." && !slices.Contains(f.Names(), dir) && set.has(dir+"/\x00", false):
			folders = append(folders, path.Base(dir))
		default:
			files = append(files, path.Base(name))
		}
		if len(files)+len(folders) > most {
			return nil, nil
		}
	}
	return files, folders
}

// repeated spells an option for each of some values as one word, which the shell expands.
func repeated(option, prefix string, values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = string(shell.Quote([]string{prefix + value}))
	}
	switch len(values) {
	case 0:
		return ""
	case 1:
		return option + quoted[0]
	}
	return option + "{" + strings.Join(quoted, ",") + "}"
}
