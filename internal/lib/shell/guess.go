package shell

import (
	"slices"
	"strings"
)

// runNothing are common programs that run no command which their arguments spell, or that run it on another machine or
// in a container. A word such as rm after one of them is its own subcommand.
const runNothing = " adb ansible apk apt apt-cache apt-get aws az bazel brew choco claude cmake code codex command " +
	"conda-env corepack curl defaults dnf docker docker-compose dotnet dpkg eslint fly flyctl gcloud gem gh glab " +
	"gradle gradlew gsutil hash helm help heroku hg info jest jq just kill killall kubectl launchctl lxc make man " +
	"mvn mypy ninja oc open pacman pgrep pip pip3 pkill podman prettier ps pytest rake rclone ruff rustup scp ssh " +
	"svn systemctl task terraform tldr tofu tsc vagrant vitest whatis whence where whereis winget yum "

// packageManagers run a program that a package has installed, unless its name is among their ownVerbs.
const (
	packageManagers = " bun cargo composer conda deno go mamba micromamba npm pdm pipx pixi pnpm poetry uv yarn "
	ownVerbs        = " add build cache clean config diff env fetch fmt get help i info init install link list ls patch " +
		"pack publish remove rm search set show test uninstall unlink up update upgrade version vet view why "
)

// runVerbs and scriptOptions usually come before the command that a wrapper runs.
const (
	runVerbs      = " -- develop dlx exec proxy run shell tool with x "
	scriptOptions = " -c -x --command --exec --run /c /k "
)

// Guess is a command that an unknown wrapper may run.
type Guess struct {
	*Command
	// Likely says that it stands where a wrapper's command usually does. Otherwise its own words must be telling.
	Likely bool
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
		if isOption(word) || (i > mostWords && i != dashes+1) {
			continue
		}
		if likely && i != dashes+1 && listed(packageManagers, tool) && listed(ownVerbs, word) {
			return guesses
		}
		guess := *c
		guess.Args = c.Args[i:]
		if name := withoutVersion(word); name != word {
			guess.Args = append([]Word{name}, c.Args[i+1:]...)
		}
		guess.Guessed = true
		guesses = append(guesses, Guess{&guess, likely || before == "--" || listed(scriptOptions, before)})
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
		before := command.Args[len(command.Args)-len(guess.Args)-1]
		line, isLine := guess.Args[0], false
		if words := strings.Fields(string(line)); len(words) > 1 && listed(scriptOptions, before) {
			guess.Args = wordsOf(words)
			isLine = true
		}
		if !r.isTelling(guess) {
			continue
		}
		mayHaveLeft := r.mayHaveLeft
		r.guessing = true
		r.subshell(func() result {
			if isLine {
				return r.child(command, line, nil, in)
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
	default:
		isWrapper := slices.ContainsFunc(wrappers, func(w wrapper) bool { return w.program == tool })
		return guess.Likely && (isWrapper || tool == "xargs" || r.context.Knows(guess.Command))
	}
}

const shells = " bash dash fish ksh mksh powershell pwsh sh zsh "
