package gitcmd

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/repo/git"
)

// Expander returns a [shell.Context.Expand] for one line. It resolves git's
// aliases, those that the line itself defines included, and finds the commands
// that rebase, bisect and submodule run. Where the line's directory can't be
// known, aliases are looked up in start.
func Expander(client *git.Client, start string) func(*shell.Command) shell.Expansion {
	defined := map[string]shell.Word{}
	return func(command *shell.Command) shell.Expansion {
		call, ok := ParseFor(client, command)
		if !ok {
			return shell.Expansion{}
		}
		if push, ok := call.subtreePush(); ok {
			return push
		}
		if isBuiltin(call.Subcommand) || !call.Subcommand.Known() {
			if key, value, sets := call.setsConfig(); sets {
				defined[key] = value
			}
			return call.nested()
		}
		key := "alias." + strings.ToLower(string(call.Subcommand))
		alias, found := call.inlineConfig()[key]
		if !found {
			alias, found = defined[key]
		}
		if !found {
			repo, known := call.Repo()
			if !known {
				repo = client.At(start)
			}
			alias = shell.Word(repo.Config(key))
		}
		return call.expandAlias(alias)
	}
}

// subtreePush reads git subtree push as the push that it ends in, which sends a part of HEAD.
func (c *Call) subtreePush() (shell.Expansion, bool) {
	if c.Subcommand != "subtree" {
		return shell.Expansion{}, false
	}
	words := shell.Grammar("P|prefix= m|message= b|branch= annotate= onto=").Parse(c.Rest).Operands
	if len(words) != 3 || words[0] != "push" {
		return shell.Expansion{}, false
	}
	refspec := words[2]
	if !strings.Contains(string(refspec), ":") {
		refspec = "HEAD:" + refspec
	}
	return shell.Expansion{Args: slices.Concat(c.Args[:len(c.Args)-len(c.Rest)-1],
		[]shell.Word{"push", words[1], refspec})}, true
}

func (c *Call) setsConfig() (key string, value shell.Word, ok bool) {
	operands := c.Parsed.Operands
	if c.verb() == "set" {
		operands = operands[1:]
	}
	if c.Subcommand != "config" || len(operands) < 2 {
		return "", "", false
	}
	return strings.ToLower(string(operands[0])), operands[1], true
}

func (c *Call) expandAlias(alias shell.Word) shell.Expansion {
	if script, isShell := strings.CutPrefix(string(alias), "!"); isShell {
		// git runs a shell alias at the top of the work tree, with its arguments appended.
		dir := c.WorkDir()
		if top, ok := git.TopLevel(string(dir)); ok && dir.Known() {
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
	return shell.Expansion{Replaces: true, Args: slices.Concat(c.Args[:len(c.Args)-len(c.Rest)-1], words, c.Rest)}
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

// nested returns the commands that a built-in subcommand is told to run.
func (c *Call) nested() shell.Expansion {
	expansion := shell.Expansion{Dir: c.WorkDir()}
	switch verb := c.verb(); {
	case c.Subcommand == "rebase":
		expansion.Scripts = c.Parsed.Values("exec")
	case c.Subcommand == "bisect" && verb == "run":
		expansion.Args = c.Rest[1:]
	case c.Subcommand == "submodule" && verb == "foreach":
		words := shell.Grammar("").Leading(c.Rest[slices.Index(c.Rest, verb)+1:]).Operands
		if len(words) > 0 {
			// Each submodule is a directory of its own, which only running it would tell.
			expansion.Scripts = []shell.Word{`cd "$sm_path"; ` + words[0] + ` "$@"`}
			expansion.Params = words[1:]
		}
	}
	return expansion
}
