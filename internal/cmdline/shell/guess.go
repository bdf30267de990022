package shell

import (
	"slices"
	"strings"
)

// runNothing are common programs that run no command which their arguments spell, or that run it on another machine or
// in a container. A word such as rm after one of them is its own subcommand.
const runNothing = " adb ansible apk apt apt-cache apt-get aws az bazel brew choco claude cmake code codex command " +
	"conda-env curl defaults dnf docker docker-compose dotnet dpkg eslint fly flyctl gcloud gem gh glab " +
	"gradle gradlew gsutil hash helm help heroku hg info jest jq just kill killall kubectl launchctl lxc make man mc " +
	"mvn mypy ninja oc open pacman pgrep pip pip3 pkill podman prettier ps pytest rake rclone ruff rustup s3cmd scp ssh " +
	"svn systemctl task terraform tldr tofu tsc vagrant vitest whatis whence where whereis winget yum "

// packageManagers run a program that a package has installed, unless its name is among their ownVerbs.
const (
	packageManagers = " bun cargo composer conda deno go mamba micromamba npm pdm pipx pixi pnpm poetry uv yarn "
	ownVerbs        = " add build cache clean config diff env fetch fmt get help i info init install link list ls patch " +
		"pack pip publish remove rm search set show test uninstall unlink up update upgrade version vet view why "
)

// runVerbs and scriptOptions usually come before the command that a wrapper runs.
const (
	runVerbs      = " -- develop dlx exec new new-session proxy run shell tool with x "
	scriptOptions = " -c -x --command --exec --run /c /k "
)

// Guess is a command that an unknown wrapper may run.
type Guess struct {
	*Command
	// Likely says that it stands where a wrapper's command usually does. Otherwise its own words must be telling.
	Likely bool
	// line, if set, is the shell line in one argument that it is a part of.
	line Word
}

// takesCode reports whether a program's quoted arguments are in another language than the shell's, or are patterns.
func takesCode(tool Word) bool {
	const programs = " bun deno duckdb lua mongosh mysql node osascript perl php psql python redis-cli ruby sqlite "
	unversioned := Word(strings.TrimRight(string(tool), "0123456789."))
	return strings.HasSuffix(string(tool), "grep") || listed(programs, unversioned)
}

// lineAt returns the shell line in an argument that stands where a wrapper takes one: after an option such as -c, or
// after a verb such as run.
func (c *Command) lineAt(i int, likely bool) Word {
	word := c.Args[i]
	option, value, hasValue := strings.Cut(string(word), "=")
	// The value of a long option is more often a title or a message.
	isLongOption := len(c.Args[i-1]) > 2 && strings.HasPrefix(string(c.Args[i-1]), "--")
	switch {
	case !strings.Contains(string(word), " ") || takesCode(c.Tool()):
	case hasValue && listed(scriptOptions, Word(option)):
		return Word(value)
	case listed(scriptOptions, c.Args[i-1]):
		return word
	case likely && listed(runVerbs, c.Args[1]) && !isOption(word) && i == len(c.Args)-1 && !isLongOption:
		return word
	}
	return ""
}

// guessed returns a command with other words that c may run.
func (c *Command) guessed(args []Word) *Command {
	guess := *c
	guess.Args = args
	guess.Guessed = true
	return &guess
}

// guessesIn returns a guess for each command of a line, which is only split at its operators.
func (c *Command) guessesIn(line Word) []Guess {
	var guesses []Guess
	for part := range strings.FieldsFuncSeq(string(line), func(r rune) bool { return strings.ContainsRune("&|;\n", r) }) {
		if words := strings.Fields(part); len(words) > 0 {
			guesses = append(guesses, Guess{Command: c.guessed(Words(words)), Likely: true, line: line})
		}
	}
	return guesses
}

// Guesses returns the commands that c may run, if it is a wrapper that isn't known: one from each of its first
// arguments on, and from the first after "--". Whoever calls it knows the programs to look for.
func (c *Command) Guesses() []Guess {
	const mostWords = 12
	tool := c.Tool()
	if c.Wraps || c.Guessed || listed(runNothing, tool) {
		return nil
	}
	var guesses []Guess
	likely := true
	dashes := slices.Index(c.Args, "--")
	for i := 1; i < len(c.Args) && (i <= mostWords || i <= dashes+1); i++ {
		word, before := c.Args[i], c.Args[i-1]
		if line := c.lineAt(i, likely); line != "" {
			return append(guesses, c.guessesIn(line)...)
		}
		if isOption(word) || (i > mostWords && i != dashes+1) {
			continue
		}
		if likely && i != dashes+1 && listed(packageManagers, tool) && listed(ownVerbs, word) {
			return guesses
		}
		args := c.Args[i:]
		if name := withoutVersion(word); name != word {
			args = append([]Word{name}, c.Args[i+1:]...)
		}
		followsSign := before == "--" || listed(scriptOptions, before)
		guesses = append(guesses, Guess{Command: c.guessed(args), Likely: likely || followsSign})
		mayBeValue := isOption(before) && before != "--" && !strings.Contains(string(before), "=")
		isSetting := strings.Contains(string(word), "=") || strings.Trim(string(word), "0123456789") == ""
		likely = likely && (mayBeValue || isSetting || listed(runVerbs, word))
	}
	return guesses
}

func isOption(word Word) bool { return len(word) > 1 && word[0] == '-' }

// guess reads the first command in an unknown program's arguments that is known, as one that may be run. It proves
// nothing, since the program may not run it, or may hide its failure.
func (r *reader) guess(command *Command, in stream) {
	if r.context.Knows == nil || len(command.Args) < 2 || r.context.Knows(command) {
		return
	}
	for _, guess := range command.Guesses() {
		if !r.isTelling(guess) {
			continue
		}
		mayHaveLeft := r.mayHaveLeft
		r.guessing = true
		r.subshell(func() result {
			if guess.line != "" {
				return r.child(command, guess.line, nil, in)
			}
			return r.inner(command, guess.Args, in)
		})
		r.guessing = false
		r.mayHaveLeft = mayHaveLeft
		return
	}
}

// isTelling reports whether a guess is worth reading. Git, and a shell that is given a line, are told anywhere.
func (r *reader) isTelling(guess Guess) bool {
	// These are more often a subcommand or a folder than a program.
	const ambiguous = " . ash builtin command env exec install link parallel patch repeat script source time view watch "
	switch tool := guess.Tool(); {
	case len(guess.Args) < 2 || !tool.Known() || listed(ambiguous, guess.Args[0]):
		return false
	case tool == "git":
		return r.context.Knows(guess.Command)
	case listed(shells, tool):
		return guess.Likely || isOption(guess.Args[1])
	case slices.ContainsFunc(guess.Args, isAddress) && listed(" cat cp ls mv rm ", tool):
		// A storage service's client has subcommands of these names.
		return false
	default:
		isWrapper := slices.ContainsFunc(wrappers, func(w wrapper) bool { return w.program == tool })
		return guess.Likely && (isWrapper || tool == "xargs" || r.context.Knows(guess.Command))
	}
}

const shells = " bash dash fish ksh mksh powershell pwsh sh zsh "

func isAddress(word Word) bool { return strings.Contains(string(word), "://") }

// WithoutVersions returns the command with no version after the name of a package, as prisma@6 has.
func (c *Command) WithoutVersions() *Command {
	plain := *c
	plain.Args = make([]Word, len(c.Args))
	for i, arg := range c.Args {
		plain.Args[i] = withoutVersion(arg)
	}
	return &plain
}
