// Package gitcmd knows what git commands do: which only inspect, which lose
// work, and what an alias stands for.
package gitcmd

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/repo/git"
)

const globalOptions shell.Grammar = "C= c= git-dir= work-tree= namespace= super-prefix= config-env= attr-source= " +
	"exec-path? v|version h|help html-path man-path info-path list-cmds?"

// Call is one run of git.
type Call struct {
	*shell.Command
	// Subcommand is "help" where git only prints something about itself.
	Subcommand shell.Word
	// Rest holds the words after the subcommand, and Parsed the same words parsed.
	Rest   []shell.Word
	Parsed shell.Args

	global shell.Args
	client *git.Client
}

// Parse reads a command as a run of git. A program that can't be known counts
// as git if it is spelled like it, or if its arguments could only be git's.
func Parse(command *shell.Command) (*Call, bool) {
	args := command.Args[1:]
	program := command.Tool()
	if name, dashed := strings.CutPrefix(string(program), "git-"); dashed && isBuiltin(shell.Word(name)) {
		program = "git"
		args = append([]shell.Word{shell.Word(name)}, args...)
	}
	if program != "git" && program.Known() {
		return nil, false
	}
	call := &Call{Command: command, Subcommand: "help", global: globalOptions.Leading(args)}
	if operands := call.global.Operands; len(operands) > 0 && !call.global.Has("help", "version") {
		call.Subcommand = operands[0]
		call.Rest = operands[1:]
	}
	if len(call.Rest) > 0 && (call.Rest[0] == "--help" || (call.Rest[0] == "-h" && len(call.Rest) == 1)) {
		call.Subcommand = "help"
	}
	call.Parsed = grammar(call.Subcommand).Parse(call.Rest)
	if call.Subcommand == "push" {
		call.implyPushOptions()
	}
	if !program.Known() && !call.looksLikeGit() {
		return nil, false
	}
	return call, true
}

// IsBuiltin reports whether the call names a subcommand that git ships.
func (c *Call) IsBuiltin() bool { return len(c.global.Operands) > 0 && isBuiltin(c.Subcommand) }

func (c *Call) looksLikeGit() bool {
	// Build tools and package managers have these subcommands too.
	const shared = " add apply clean config fetch init prune pull push rm tag "
	return c.Subcommand != "help" && isBuiltin(c.Subcommand) &&
		(!listed(shared, c.Subcommand) || c.Parsed.Has("force") || strings.Contains(strings.ToLower(c.Spelling), "git"))
}

// ParseFor is [Parse] for a call that is going to be compared with its repository, through a client.
func ParseFor(client *git.Client, command *shell.Command) (*Call, bool) {
	call, ok := Parse(command)
	if ok {
		call.client = client
	}
	return call, ok
}

// Calls returns the runs of git in a line.
func Calls(client *git.Client, line *shell.Line) []*Call {
	var calls []*Call
	for _, command := range line.Commands {
		if call, ok := ParseFor(client, command); ok && !command.Wraps {
			calls = append(calls, call)
		}
	}
	return calls
}

// verb returns the first operand, which is a second subcommand for stash and its like.
func (c *Call) verb() shell.Word {
	if len(c.Parsed.Operands) == 0 {
		return ""
	}
	return c.Parsed.Operands[0]
}

// WorkDir returns the directory that git works in, after any -C.
func (c *Call) WorkDir() shell.Word {
	dir := c.Dir
	for _, next := range c.global.Values("C") {
		dir = next.In(dir)
	}
	return dir
}

// Repo returns the repository that the call works on, unless that can't be known.
func (c *Call) Repo() (git.Repo, bool) {
	repo, known := c.client.At(string(c.WorkDir())), c.WorkDir().Known()
	for variable, option := range map[string]string{"GIT_DIR": "git-dir", "GIT_WORK_TREE": "work-tree"} {
		value, set := c.global.Value(option)
		if !set {
			value, set = c.Env[variable]
		}
		if set {
			repo.Env = append(repo.Env, variable+"="+string(value))
			known = known && value.Known()
		}
	}
	return repo, known
}

// inlineConfig returns the settings that the line gives this call, by lower-case key.
func (c *Call) inlineConfig() map[string]shell.Word {
	config := map[string]shell.Word{}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if index, ok := strings.CutPrefix(name, "GIT_CONFIG_KEY_"); ok {
			if _, err := strconv.Atoi(index); err == nil {
				config[strings.ToLower(string(c.Env[name]))] = c.Env["GIT_CONFIG_VALUE_"+index]
			}
		}
	}
	for _, option := range c.global.Options {
		key, value, _ := strings.Cut(string(option.Value), "=")
		switch option.Name {
		case "c":
			config[strings.ToLower(key)] = shell.Word(value)
		case "config-env":
			config[strings.ToLower(key)] = c.Env[value]
		}
	}
	return config
}
