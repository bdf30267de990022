// Package gitcmd knows what git commands do: which only inspect, what they stage, where they push, and what they lose.
//
// table.go has a row for each subcommand, and the other files have the functions that the rows name. [Parse] reads a
// command by its words alone. [Expander] resolves aliases while a line is read, and [Read] then ties the line's runs of
// git to their repositories, so that [Line.Losses] and [Line.Branches] can ask those.
package gitcmd

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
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
	row    *subcommand

	// These are set by [Read]. source and paths are the revision and the files of a checkout or a restore.
	line   *Line
	source shell.Word
	paths  []shell.Word
}

// Parse reads a command as a run of git. A program that can't be known counts
// as git if it is spelled like it, or if its arguments could only be git's.
func Parse(command *shell.Command) (*Call, bool) {
	args, name := command.Args[1:], command.Tool()
	if rest, dashed := strings.CutPrefix(string(name), "git-"); dashed && subcommandNamed(shell.Word(rest)).isBuiltin() {
		name = "git"
		args = append([]shell.Word{shell.Word(rest)}, args...)
	}
	if name != "git" && name.Known() {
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

	call.row = subcommandNamed(call.Subcommand)
	call.Parsed = call.Options().Parse(call.Rest)
	if call.IsPush() {
		call.implyPushOptions()
	}
	if !name.Known() && !call.looksLikeGit() {
		return nil, false
	}
	return call, true
}

func (s *subcommand) isBuiltin() bool { return s.traits&external == 0 }

func (c *Call) is(wanted traits) bool { return c.row.traits&wanted != 0 }

// Options returns those of the subcommand that take a value or that a decision depends on.
func (c *Call) Options() shell.Grammar { return c.row.options + " " + c.row.opaque }

// FileUse returns what the subcommand does with the files that it names, or 0.
func (c *Call) FileUse() FileUse { return c.row.files }

// ShowsContent reports whether the call may print the text of tracked files, as diff, log and show do.
func (c *Call) ShowsContent() bool {
	uses := []FileUse{ShowsObjects, ShowsOperands, Searches, CopiesOperands, CopiesWithPatch}
	return c.Effect() == Inspects && slices.Contains(uses, c.FileUse())
}

// IsPush reports whether the subcommand is push.
func (c *Call) IsPush() bool { return c.Subcommand == "push" }

// Commits reports whether the call is a git commit that makes one.
func (c *Call) Commits() bool { return c.Subcommand == "commit" && !c.DryRun() }

// IsBuiltin reports whether the call names a subcommand that git ships.
func (c *Call) IsBuiltin() bool { return len(c.global.Operands) > 0 && c.row.isBuiltin() }

func (c *Call) looksLikeGit() bool {
	if c.Subcommand == "help" || !c.row.isBuiltin() {
		return false
	}
	return !c.is(commonWord) || c.Parsed.Has("force") || strings.Contains(strings.ToLower(c.Spelling), "git")
}

// verb returns the first operand, which is a second subcommand for stash and its like.
func (c *Call) verb() shell.Word {
	if len(c.Parsed.Operands) == 0 {
		return ""
	}
	return c.Parsed.Operands[0]
}

func (c *Call) hasVerb(verbs ...shell.Word) bool { return slices.Contains(verbs, c.verb()) }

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
	repo, known := c.line.client.At(fspath.Resolve(c.WorkDir())), c.WorkDir().Known()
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
		key, value, hasValue := strings.Cut(string(option.Value), "=")
		if !hasValue {
			value = "true"
		}
		switch option.Name {
		case "c":
			config[strings.ToLower(key)] = shell.Word(value)
		case "config-env":
			config[strings.ToLower(key)] = c.Env[value]
		}
	}
	return config
}
