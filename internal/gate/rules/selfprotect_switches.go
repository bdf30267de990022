package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/phrase"
)

// This file guards the switches that no settings file holds: a host's flags and variables.

// startupFiles set the variables of a person's next shell.
var startupFiles = []string{
	".bash_profile", ".bashrc", ".envrc", ".profile", ".zprofile", ".zshenv", ".zshrc", "config.fish",
	"Microsoft.PowerShell_profile.ps1", "profile.ps1",
}

// judgeUnguardedStart asks about a line that starts a host with its gates switched off, now or from now on.
func judgeUnguardedStart(commands []*shell.Command) *engine.Objection {
	for _, command := range commands {
		for _, h := range hosts.All() {
			for _, name := range h.Runtime.OffSwitches {
				if switchesOff(command, h, name) {
					return &engine.Objection{
						What:    fmt.Sprintf("with %s, this call would start %s without its gates.", name, h.Title()),
						Instead: "Start it without that.",
						AtMost:  event.Ask,
						About:   command,
					}
				}
			}
		}
	}
	return nil
}

// switchesOff reports whether a command gives a host one of its flags or variables. Windows' setx gives a variable to
// all later programs.
func switchesOff(command *shell.Command, h host.Host, name string) bool {
	if len(command.Args) == 0 {
		return false
	}

	switch string(command.Tool()) {
	case "setx":
		return turnsOn(string(shell.Join(command.Args, " ")), name)
	case string(h.Name()), h.Runtime.Package:
		return host.IsOn(string(command.Env[name])) || slices.ContainsFunc(command.Args, func(arg shell.Word) bool {
			flag, value, hasValue := strings.Cut(string(arg), "=")
			return flag == name && (!hasValue || host.IsOn(value))
		})
	}
	return false
}

// judgeStartupFile asks about a write that adds a variable which switches the gates off to a shell's startup file.
func judgeStartupFile(file effects.File) *engine.Objection {
	base := path.Base(string(file.Path))
	if !slices.Contains(startupFiles, base) {
		return nil
	}

	for _, h := range hosts.All() {
		for _, name := range h.Runtime.OffSwitches {
			if turnsOn(file.WrittenText(), name) && !turnsOn(file.PresentText(), name) {
				return &engine.Objection{
					What: fmt.Sprintf("%s would set %s in %s, with which %s runs without its gates.",
						file.Actor(), name, phrase.Quoted(base), h.Title()),
					AtMost: event.Ask,
					About:  file.By,
				}
			}
		}
	}
	return nil
}

// turnsOn reports whether a script gives a variable a value that takes effect, in the syntax of any shell.
func turnsOn(script, variable string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n=:;'\"", r) }
	for line := range strings.Lines(script) {
		code, _, _ := strings.Cut(line, "#")
		words := strings.FieldsFunc(code, isSeparator)
		if at := slices.Index(words, variable); at >= 0 && at+1 < len(words) && host.IsOn(words[at+1]) {
			return true
		}
	}
	return false
}
