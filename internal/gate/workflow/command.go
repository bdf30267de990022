package workflow

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/manifest"
)

// cosmetic are the variables that a line may set without changing what a command checks.
var cosmetic = []string{
	"CI", "CLICOLOR", "COLUMNS", "FORCE_COLOR",
	"GIT_PAGER", "LANG", "LC_ALL", "NO_COLOR", "PAGER", "PYTHONUNBUFFERED", "TERM",
}

// spelling is one way to write a step's command.
type spelling struct {
	// text is the command without a final *, and open says that it had one.
	text  string
	open  bool
	words []shell.Word
	env   map[string]shell.Word
	// flags may be added to it.
	flags []manifest.Flag
}

func spellingsOf(step *manifest.Step) []spelling {
	var spellings []spelling
	for _, command := range step.Run {
		s := spelling{flags: step.AllowFlags}
		s.text, s.open = strings.CutSuffix(string(command), " *")
		s.env, s.words, _ = shell.SplitCommand(s.text)
		if len(s.words) > 0 {
			spellings = append(spellings, s)
		}
	}
	return spellings
}

// Line returns the shell line that takes a run step, and "" for any other.
func (s *Step) Line() string {
	if len(s.spellings) == 0 {
		return ""
	}
	return s.spellings[0].text
}

// Folder returns where the step's command runs, in the project at root.
func (s *Step) Folder(root fspath.Path) fspath.Path { return root.Join(string(s.Dir)) }

// Triggers returns the patterns of the commands that count as an attempt at the step.
func (s *Step) Triggers() []shell.Pattern {
	var patterns []shell.Pattern
	for _, spelling := range s.spellings {
		patterns = append(patterns, shell.PatternOf(spelling.words))
	}
	return patterns
}

// MayBe reports whether a command has the words of the step, wherever it runs.
func (s *Step) MayBe(command *shell.Command) bool {
	return slices.ContainsFunc(s.spellings, func(own spelling) bool { return own.is(command) })
}

// Is reports whether a command is exactly the step's, in the step's folder of the project at root.
func (s *Step) Is(command *shell.Command, root fspath.Path) bool {
	return s.MayBe(command) && command.Dir.Known() && fspath.Resolve(command.Dir) == s.Folder(root).Resolved()
}

func (s spelling) is(command *shell.Command) bool {
	if !s.hasProgram(command) || s.otherVariable(command) != "" {
		return false
	}
	want, got := s.words[1:], command.Args[1:]
	last := len(want) - 1
	if last >= 0 && len(got) == len(want) && strings.HasSuffix(s.text, "*") &&
		slices.Equal(want[:last], got[:last]) && want[last].Matches(got[last]) && !s.expands(command) {
		return true
	}
	added, lacking := s.compare(command)
	return len(added)+len(lacking) == 0
}

func (s spelling) hasProgram(command *shell.Command) bool {
	ownFolder, ownName := path.Split(string(s.words[0]))
	folder, name := path.Split(string(command.Args[0]))
	if program.Plain(ownName) != program.Plain(name) || (ownFolder == "") != (folder == "") {
		return false
	}

	absolute := func(folder string) string { return fspath.Clean(string(shell.Word(folder).In(command.Dir))) }
	return ownFolder == folder || absolute(ownFolder) == absolute(folder)
}

// otherVariable returns a variable that a command sets otherwise than the spelling does, or "".
func (s spelling) otherVariable(command *shell.Command) string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.env)), maps.Keys(command.Env))
	slices.Sort(names)
	for _, name := range names {
		want, isStated := s.env[name]
		got, isSet := command.Env[name]
		if (isStated && (!isSet || want != got)) || (!isStated && !slices.Contains(cosmetic, name)) {
			return name
		}
	}
	return ""
}

// compare returns the arguments that a command adds to the spelling's, without those that it may add, and the
// spelling's that it lacks.
func (s spelling) compare(command *shell.Command) (added, lacking []shell.Word) {
	want, got := s.words[1:], command.Args[1:]
	if strings.ContainsAny(s.text, "*?[{") {
		want = s.expanded(command)
	}
	for len(got) > 0 && (len(want) > 0 || !s.open) {
		length := lengthOfFlag(s.flags, got)
		switch {
		case len(want) > 0 && want[0] == got[0]:
			want = want[1:]
			length = 1
		case length == 0:
			added = append(added, got[0])
			length = 1
		}
		got = got[length:]
	}
	return added, want
}

// lengthOfFlag returns how many of the first words are one of some flags, or 0.
func lengthOfFlag(flags []manifest.Flag, words []shell.Word) int {
	if !words[0].Known() {
		return 0
	}
	// A value may follow its option after a space or an equals sign, however the flag has it.
	joined := words[0]
	if len(words) > 1 && !strings.Contains(string(words[0]), "=") {
		joined += "=" + words[1]
	}
	for _, flag := range flags {
		pattern := shell.Word(strings.Replace(string(flag), " ", "=", 1))
		switch {
		case pattern.Matches(words[0]):
			return 1
		case strings.Contains(string(pattern), "=") && pattern.Matches(joined):
			return 2
		}
	}
	return 0
}

// Takes reports whether some words may follow the step's command.
func (s *Step) Takes(words []string) bool {
	own := s.spellings[0]
	command := &shell.Command{Args: slices.Clone(own.words)}
	for _, word := range words {
		command.Args = append(command.Args, shell.Word(word))
	}
	// The words are compared as they are written.
	own.text = ""
	added, _ := own.compare(command)
	return len(added) == 0
}

// expanded returns the arguments as the shell would give them where the command runs.
func (s spelling) expanded(command *shell.Command) []shell.Word {
	if line, _ := shell.Read(s.text, shell.Context{Dir: string(command.Dir)}); len(line.Commands) > 0 {
		return line.Commands[0].Args[1:]
	}
	return s.words[1:]
}

// expands reports whether a wildcard in the spelling names files, all of which the step is then about.
func (s spelling) expands(command *shell.Command) bool {
	return !slices.Equal(s.expanded(command), s.words[1:])
}
