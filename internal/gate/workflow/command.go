package workflow

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/shell"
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
}

func spellingsOf(commands manifest.Spellings) []spelling {
	var spellings []spelling
	for _, command := range commands {
		var s spelling
		s.text, s.open = strings.CutSuffix(string(command), " *")
		s.env, s.words, _ = shell.SplitCommand(s.text)
		if len(s.words) > 0 {
			spellings = append(spellings, s)
		}
	}
	return spellings
}

// Line returns the shell line that takes a run step, and whether more words may follow it.
func (s *Step) Line() (line string, open bool) {
	if len(s.spellings) == 0 {
		return "", false
	}
	return s.spellings[0].text, s.spellings[0].open
}

// Folder returns where the step's command runs, in the project at root.
func (s *Step) Folder(root string) string { return filepath.Join(root, string(s.Dir)) }

// Triggers returns the patterns of the commands that count as an attempt at the step.
func (s *Step) Triggers() []shell.Pattern {
	var patterns []shell.Pattern
	for _, spelling := range s.spellings {
		patterns = append(patterns,
			append(shell.Pattern{shell.Word(path.Base(string(spelling.words[0])))}, spelling.words[1:]...))
	}
	return patterns
}

// MayBe reports whether a command has the words of the step, wherever it runs.
func (s *Step) MayBe(command *shell.Command) bool {
	return slices.ContainsFunc(s.spellings, func(own spelling) bool { return own.is(command) })
}

// Is reports whether a command is exactly the step's, in the step's folder of the project at root.
func (s *Step) Is(command *shell.Command, root string) bool {
	return s.MayBe(command) && command.Dir.Known() && disk.Resolve(string(command.Dir)) == disk.Resolve(s.Folder(root))
}

func (s spelling) is(command *shell.Command) bool {
	own, program := s.words[0], command.Args[0]
	if own != program && (!strings.Contains(string(own), "/") || !strings.Contains(string(program), "/") ||
		filepath.Clean(string(own.In(command.Dir))) != filepath.Clean(string(program.In(command.Dir)))) {
		return false
	}
	env := maps.Clone(command.Env)
	maps.DeleteFunc(env, func(name string, _ shell.Word) bool {
		_, stated := s.env[name]
		return !stated && slices.Contains(cosmetic, name)
	})
	if !maps.Equal(env, s.env) {
		return false
	}
	want, got := s.words[1:], command.Args[1:]
	last := len(want) - 1
	if last >= 0 && len(got) == len(want) && strings.HasSuffix(s.text, "*") &&
		slices.Equal(want[:last], got[:last]) && want[last].Matches(got[last]) && !s.expands(command) {
		return true
	}
	if strings.ContainsAny(s.text, "*?[{") {
		want = s.expanded(command)
	}
	return len(got) >= len(want) && slices.Equal(want, got[:len(want)]) && (s.open || len(got) == len(want))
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
