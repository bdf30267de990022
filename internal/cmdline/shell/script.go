package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/lib/fspath"
)

// scriptFile reads the shell script in a file that a command runs, if the line has written it or [Context.Script] has
// it. The command stays one whose effects aren't known, and the script's are guessed, so that they prove nothing.
func (r *reader) scriptFile(command *Command, in stream) {
	words, needsShell := command.scriptAndArguments()
	if len(words) == 0 || !words[0].Known() || r.context.Script == nil {
		return
	}
	file := words[0].In(command.Dir)
	if !file.Known() || slices.Contains(r.scriptFiles, file) {
		return
	}
	script, isKnown := r.textOf(file)
	language := languageOfFile(file)
	if !isKnown || (language == 0 && needsShell && !isForShell(script)) {
		return
	}

	defer func(files []Word, guessing, mayHaveLeft bool) {
		r.scriptFiles, r.guessing, r.mayHaveLeft = files, guessing, mayHaveLeft
	}(r.scriptFiles, r.guessing, r.mayHaveLeft)
	r.scriptFiles, r.guessing = append(slices.Clip(r.scriptFiles), file), true

	if language != 0 && r.spend(len(script)*wordCost) {
		r.process(command, command.Dir, func() result {
			return r.translatedScript(translate(language, script, words[1:]), file, in)
		})
		return
	}
	r.subshell(func() result {
		r.scope.set("0", words[0])
		r.scope.vars["BASH_SOURCE"] = []expand.Variable{list(words[:1])}
		return r.child(command, script, words[1:], in)
	})
}

// scriptAndArguments returns the words from the one that names a file which the command runs. With needsShell, that
// file's first line chooses what runs it.
func (c *Command) scriptAndArguments() (words []Word, needsShell bool) {
	switch runs := c.Row().Runs; {
	case c.Row().Language == program.PowerShell:
		words = Words(powershell.StartOf(retyped[string](c.Args[1:]), false).File)
		if len(words) > 0 {
			words[0] = withSlashes(words[0])
		}
		return words, false
	case runs == program.Source:
		return c.Args[1:], false
	case runs == program.ShellScript && !c.Usage().DoesNothing():
		return c.Usage().Operands, false
	case strings.Contains(string(c.Args[0]), "/"), languageOfFile(c.Args[0]) == program.Cmd:
		return c.Args, true
	}
	return nil, false
}

// textOf returns what a script's file holds by the time that the line runs it.
func (r *reader) textOf(file Word) (Word, bool) {
	isFile := func(path Word) bool { return fspath.Clean(string(path)) == fspath.Clean(string(file)) }
	var appended Word
	for _, redirect := range slices.Backward(r.line.Redirects) {
		if redirect.Write && isFile(redirect.Path) {
			if appended = redirect.Text + appended; !redirect.Appends {
				return appended, appended.Known()
			}
		}
	}

	for _, command := range slices.Backward(r.line.Commands) {
		isOperand := func(operand Word) bool { return isFile(operand.In(command.Dir)) }
		if command.Row().Prints == program.Input && slices.ContainsFunc(command.Usage().Operands, isOperand) {
			return command.Input + appended, (command.Input + appended).Known()
		}
	}

	text, isKnown := r.context.Script(file)
	return Word(text) + "\n" + appended, (isKnown || appended != "") && appended.Known()
}

// contentOrScript is [reader.content] that also reads a file which is named as a shell script, for cat tidy.sh | sh.
func (r *reader) contentOrScript(file Word, in stream) Word {
	path := file.In(view{reader: r}.dir())
	if r.context.Script == nil || !path.Known() || !listed(".sh .bash .zsh", Word(filepath.Ext(string(file)))) {
		return r.content(file, in)
	}
	if text, isKnown := r.textOf(path); isKnown {
		return text
	}
	return unknown
}

// isForShell reports whether a script names no interpreter, or a shell.
func isForShell(script Word) bool {
	first, _, _ := strings.Cut(string(script), "\n")
	interpreter, isNamed := strings.CutPrefix(first, "#!")
	return !isNamed || slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		row, _ := program.Named(path.Base(word))
		return row.Runs == program.ShellScript
	})
}
