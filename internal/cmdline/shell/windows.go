package shell

import (
	"path"
	"strings"

	"github.com/harness/harness/internal/cmdline/cmdexe"
	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// This file reads the text of Windows' two shells.

// translate parses text in PowerShell's language or in cmd's, with the arguments of a script.
func translate(language program.Language, source Word, args []Word) translated.Script {
	if language == program.Cmd {
		return cmdexe.Parse(string(source), retyped[string](args)...)
	}
	return powershell.Parse(string(source), retyped[string](args)...).Script
}

// translatedScript is [reader.script] for PowerShell or cmd. The file is empty for text that is in none.
func (r *reader) translatedScript(script translated.Script, file Word, in stream) result {
	r.notes.Add(script.Notes)
	if len(r.scope.vars[translated.Home]) == 0 {
		r.scope.set(translated.Home, Word(view{reader: r}.lookup("HOME").Str))
	}
	r.scope.set(translated.ScriptDir, "")
	if file != "" {
		r.scope.set(translated.ScriptDir, Word(path.Dir(string(file))))
	}

	out := r.topLevel(script.Statements, in)
	if len(script.Unread) > 0 {
		r.line.Unread = append(r.line.Unread, script.Unread...)
		out.implied = nil
	}
	return out
}

// windowsShell reads the text that PowerShell or cmd is given, unless it is in a file.
func (r *reader) windowsShell(command *Command, in stream) (result, bool) {
	language, args := command.Row().Language, retyped[string](command.Args[1:])
	dir := command.Dir
	var source string
	var isInline bool
	if language == program.Cmd {
		source, isInline = cmdexe.Source(args)
		isInline = isInline || (len(args) == 0 && in.text != "")
	} else {
		start := powershell.StartOf(args, command.Tool() == "powershell")
		source, isInline = start.Source, start.IsInline
		if start.Dir != "" {
			dir = withSlashes(Word(start.Dir)).In(dir)
		}
	}
	if !isInline {
		return result{}, false
	}

	if source == "" {
		source = string(in.text)
	}
	if trimmed := Word(strings.TrimSpace(source)); !trimmed[:min(len(trimmed), len(unknown))].Known() {
		r.line.Unread = append(r.line.Unread, r.computing())
	}
	return r.process(command, dir, func() result {
		if !r.spend(len(source) * wordCost) {
			return result{}
		}
		return r.translatedScript(translate(language, Word(source), nil), "", in)
	}), true
}

// languageOfFile returns the language that a script's extension stands for on Windows, or 0.
func languageOfFile(file Word) program.Language {
	switch strings.ToLower(path.Ext(string(file))) {
	case ".ps1":
		return program.PowerShell
	case ".bat", ".cmd":
		return program.Cmd
	}
	return 0
}

// AsWritten returns a cmdlet with its own name and words, or nil for any other command.
func (c *Command) AsWritten() *Command {
	words := strings.Fields(c.Cmdlet)
	if len(words) == 0 {
		return nil
	}
	for i, word := range words {
		words[i] = strings.Trim(word, `'"`)
	}
	return &Command{Args: Words(words), Dir: c.Dir, Input: c.Input, Guessed: true}
}
