package effects

import (
	"slices"
	"strings"
	"unicode"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// This file tells where the text comes from that the model gets.

// ListsEnvironment reports whether the line prints variables with their values, here or in a container.
func (e *Effects) ListsEnvironment() bool {
	lists := func(command *shell.Command) bool {
		if !command.Row().Is(program.ListsVariables) || command.Wraps {
			return false
		}
		usage := command.Usage()
		return len(usage.Operands) == 0 && len(usage.Among(shell.Grammar(usage.Row.Options))) == len(usage.Options)
	}

	for _, command := range e.Line().Commands {
		if lists(command) || slices.ContainsFunc(command.Elsewhere(), lists) {
			return true
		}
	}
	return false
}

// WorktreesShownByGit returns the tops of those whose changes or history the line prints.
func (e *Effects) WorktreesShownByGit() []fspath.Path {
	var shown []fspath.Path
	for _, run := range e.Git().Calls {
		if run.ShowsContent() && run.WorkDir().Known() {
			if top, inGit := git.TopLevel(fspath.Resolve(run.WorkDir())); inGit {
				shown = append(shown, top)
			}
		}
	}

	return shown
}

// Attached returns the files whose text the host sends along with a prompt: those that it lists, and those that the
// user names with @.
func (e *Effects) Attached(prompt event.Event) []File {
	mentions := slices.Clip(prompt.Attached)
	if prompt.Kind == event.Prompt && !prompt.Automatic && prompt.Agent.Main() {
		mentions = append(mentions, mentionsIn(prompt.Text)...)
	}

	var files []File
	for _, mention := range mentions {
		// A range of lines or the end of a sentence may follow the name.
		name, _, _ := strings.Cut(mention, "#")
		for _, name := range []string{mention, name, strings.TrimRightFunc(name, unicode.IsPunct)} {
			file := File{access.Access{Path: e.absolute(name), Kind: program.Show}, e}
			if place := file.location(); place.Exists && !place.IsDir {
				files = append(files, file)
				break
			}
		}
	}
	return files
}

// mentionsIn returns what follows each @ that starts a word. A name with spaces is in quotes, or has them escaped.
func mentionsIn(prompt string) []string {
	const most, longest = 1000, 1024
	var mentions []string
	for at := 0; at < len(prompt) && len(mentions) < most; at++ {
		if prompt[at] != '@' || (at > 0 && !strings.ContainsAny(prompt[at-1:at], " \t\r\n(")) {
			continue
		}

		rest := prompt[at+1 : min(at+longest, len(prompt))]
		if quoted, isQuoted := strings.CutPrefix(rest, `"`); isQuoted {
			name, _, _ := strings.Cut(quoted, `"`)
			mentions = append(mentions, name)
			continue
		}

		rest = strings.ReplaceAll(rest, `\ `, "\x00")
		if end := strings.IndexFunc(rest, unicode.IsSpace); end >= 0 {
			rest = rest[:end]
		}
		mentions = append(mentions, strings.ReplaceAll(rest, "\x00", " "))
	}
	return mentions
}
