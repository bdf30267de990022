package gitcmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// Expander returns a [shell.Context.Expand] for one line. It resolves git's aliases, those that the line itself defines
// included, spells out what the configuration makes of a push, and finds the commands that rebase, bisect and submodule
// run. Where the line's directory can't be known, the configuration is that of start.
func Expander(client *git.Client, start string) func(*shell.Command) (shell.Expansion, error) {
	var defined git.Config
	return func(command *shell.Command) (shell.Expansion, error) {
		call, isGit := Parse(command)
		if !isGit || !call.Subcommand.Known() {
			return shell.Expansion{}, nil
		}
		if key, value, sets := call.setsConfig(); sets {
			defined = append(defined, git.Setting{Key: key, Value: string(value)})
		}
		if call.row.runs != nil {
			return call.row.runs(call), nil
		}
		if call.row.isBuiltin() && !call.IsPush() {
			return shell.Expansion{}, nil
		}

		call.line = &Line{client: client}
		repo, isKnown := call.Repo()
		if !isKnown {
			repo = client.At(fspath.Resolve(start))
		}
		config, err := repo.Config()
		config = append(config, defined...)
		if call.IsPush() {
			expansion, pushErr := call.asConfigured(repo, config)
			return expansion, cmp.Or(err, pushErr)
		}

		key := "alias." + strings.ToLower(string(call.Subcommand))
		return call.expandAlias(cmp.Or(call.inlineConfig()[key], shell.Word(config.Value(key)))), err
	}
}

// withSubcommand returns the call's words with others in place of the subcommand and all that follows it.
func (c *Call) withSubcommand(words ...shell.Word) []shell.Word {
	before := c.Args[:len(c.Args)-len(c.Rest)-1]
	if len(before) == 0 {
		before = []shell.Word{"git"}
	}
	return slices.Concat(before, words)
}

// setsConfig returns the key, as [git.NormalKey] spells it, and the value that a run of git config or git remote sets.
func (c *Call) setsConfig() (key string, value shell.Word, sets bool) {
	operands := c.Parsed.Operands
	if mirror, isMirror := c.Parsed.Value("mirror"); isMirror && mirror != "fetch" && c.hasVerb("add") {
		return "remote." + string(operand(operands, 1)) + ".mirror", "true", true
	}

	if c.hasVerb("set") {
		operands = operands[1:]
	}
	if c.Subcommand != "config" || len(operands) < 2 {
		return "", "", false
	}
	return git.NormalKey(string(operands[0])), operands[1], true
}

func (c *Call) expandAlias(alias shell.Word) shell.Expansion {
	if script, isShell := strings.CutPrefix(string(alias), "!"); isShell {
		// git runs a shell alias at the top of the work tree, with its arguments appended.
		dir := c.WorkDir()
		if top, ok := git.TopLevel(fspath.Of(dir)); ok && dir.Known() {
			dir = shell.Word(top)
		}
		if len(c.Rest) > 0 {
			script += ` "$@"`
		}
		return shell.Expansion{Replaces: true, Scripts: []shell.Word{shell.Word(script)}, Params: c.Rest, Dir: dir}
	}

	words := splitAlias(string(alias))
	if len(words) == 0 || words[0] == c.Subcommand {
		return shell.Expansion{}
	}
	return shell.Expansion{Replaces: true, Args: c.withSubcommand(append(words, c.Rest...)...)}
}

// splitAlias splits as git does: at spaces outside quotes, with no other shell syntax.
func splitAlias(alias string) []shell.Word {
	var words []shell.Word
	var word strings.Builder
	var quote rune
	escaped := false

	for _, char := range alias + " " {
		switch {
		case escaped:
			word.WriteRune(char)
			escaped = false
		case char == '\\' && quote != '\'':
			escaped = true
		case char == quote:
			quote = 0
		case quote == 0 && (char == '"' || char == '\''):
			quote = char
		case quote != 0 || !strings.ContainsRune(" \t\n", char):
			word.WriteRune(char)
		case word.Len() > 0:
			words = append(words, shell.Word(word.String()))
			word.Reset()
		}
	}
	return words
}

func (c *Call) runByRebase() shell.Expansion {
	return shell.Expansion{Dir: c.WorkDir(), Scripts: c.Parsed.Values("exec")}
}

func (c *Call) runByBisect() shell.Expansion {
	if !c.hasVerb("run") {
		return shell.Expansion{}
	}
	return shell.Expansion{Args: c.Rest[1:]}
}

func (c *Call) runInSubmodules() shell.Expansion {
	words := shell.Grammar("").Leading(c.Rest[slices.Index(c.Rest, "foreach")+1:]).Operands
	if !c.hasVerb("foreach") || len(words) == 0 {
		return shell.Expansion{}
	}

	// Each submodule is a directory of its own, which only running the command would tell.
	script := `cd "$sm_path"; ` + words[0] + ` "$@"`
	return shell.Expansion{Dir: c.WorkDir(), Scripts: []shell.Word{script}, Params: words[1:]}
}

func (c *Call) pushesSubtree() bool { return c.hasVerb("push") && len(c.Parsed.Operands) == 3 }

// runBySubtree reads git subtree push as the push that it ends in, which sends a part of HEAD.
func (c *Call) runBySubtree() shell.Expansion {
	if !c.pushesSubtree() {
		return shell.Expansion{}
	}

	remote, refspec := c.Parsed.Operands[1], c.Parsed.Operands[2]
	if !strings.Contains(string(refspec), ":") {
		refspec = "HEAD:" + refspec
	}
	return shell.Expansion{Args: c.withSubcommand("push", remote, refspec)}
}
