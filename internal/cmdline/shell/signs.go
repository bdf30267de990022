package shell

import (
	"strings"

	"github.com/harness/harness/internal/cmdline/cmdexe"
	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/cmdline/program"
)

// This file finds what tells the language of a line.

// signs are what a line has, outside its quotes and comments, that only one shell would be given.
type signs struct {
	sh, powerShell, cmd bool
	// cmdlet is the plainest of PowerShell's signs.
	cmdlet bool
	// windowsPath is a sign of either of Windows' shells.
	windowsPath bool
	// shHabit is something that PowerShell takes too, and that is seldom written for it.
	shHabit bool
	// notCmd is syntax that cmd takes for plain text, so that its reading would miss a command or a value.
	notCmd bool
}

// signsIn goes through a line once, and allocates nothing. PowerShell ends "C:\dir\" where sh doesn't, so a line whose
// quotes stay open is gone through again.
func signsIn(text string) signs {
	s := signScanner{text: text, escape: '\\'}
	if !s.commands(0) {
		s = signScanner{text: text, escape: '`'}
		s.commands(0)
	}
	return s.signs
}

type signScanner struct {
	signs
	text   string
	at     int
	escape byte
	// name is the first word of the present command, and count the number of its words so far.
	name  string
	count int
	// hasHashTable says that name=value may be an entry of one.
	hasHashTable bool
}

// commands reads up to the end or, at some depth, to a closing bracket. It reports false if a quote stays open.
func (s *signScanner) commands(depth int) bool {
	const deepest = 16

	s.count = 0
	for s.at < len(s.text) && depth < deepest {
		rest := s.text[s.at:]
		switch char := rest[0]; {
		case strings.HasPrefix(rest, "<<"):
			// The text of a here-document follows.
			s.sh = true
			s.at = len(s.text)
		case strings.HasPrefix(rest, "<#"):
			s.powerShell = true
			s.skipPast("#>")
		case char == '#':
			s.skipPast("\n")
			s.count = 0
		case char == ')' && depth > 0:
			s.at++
			return true
		case char == '(':
			s.bracket(rest)
			if !s.nested(depth) {
				return false
			}
		case strings.IndexByte(";|&\n){}", char) >= 0:
			s.operator(rest)
		case strings.IndexByte(" \t\r<>", char) >= 0:
			s.at++
		case !s.word(depth):
			return false
		}
	}
	return true
}

func (s *signScanner) skipPast(end string) bool {
	_, after, found := strings.Cut(s.text[s.at+1:], end)
	s.at = len(s.text) - len(after)
	return found
}

// nested reads what stands in the bracket that comes next.
func (s *signScanner) nested(depth int) bool {
	name, count := s.name, s.count
	s.at++
	isClosed := s.commands(depth + 1)
	s.name, s.count = name, max(count, 1)
	return isClosed
}

func (s *signScanner) bracket(rest string) {
	s.shHabit = s.shHabit || (s.count == 0 && strings.HasPrefix(rest, "(cd "))
	s.powerShell = s.powerShell || strings.HasPrefix(rest, "($?)") ||
		(s.count == 1 && strings.EqualFold(s.name, "foreach") && strings.HasPrefix(rest, "($"))
}

func (s *signScanner) operator(rest string) {
	before := strings.TrimRight(s.text[max(0, s.at-16):s.at], " \t")
	startsCommand := s.count == 0 && (before == "" || strings.IndexByte(";\n{(", before[len(before)-1]) >= 0)
	isCallOperator := startsCommand && len(rest) > 1 && rest[0] == '&' && strings.IndexByte(` "'$.`, rest[1]) >= 0
	opensBlock := rest[0] == '{' && s.count == 1 &&
		(s.name == "%" || s.name == "?" || s.name == "try" || (s.name == "if" && strings.HasSuffix(before, ")")))

	s.powerShell = s.powerShell || isCallOperator || opensBlock
	s.notCmd = s.notCmd || rest[0] == ';'
	s.at++
	s.count = 0
}

// word reads one, and reports false if a quote stays open.
func (s *signScanner) word(depth int) bool {
	start := s.at
	for s.at < len(s.text) && strings.IndexByte(" \t\r\n;|&<>()", s.text[s.at]) < 0 {
		switch rest := s.text[s.at:]; {
		case s.at == start && (strings.HasPrefix(rest, "@'") || strings.HasPrefix(rest, `@"`)) && startsLine(rest[2:]):
			s.powerShell = true
			s.skipPast("\n" + rest[1:2] + "@")
		case strings.HasPrefix(rest, "@{") && startsHashTable(rest[2:]):
			s.powerShell = true
			s.hasHashTable = true
			s.at += len("@{")
		case rest[0] == '\'':
			s.notCmd = true
			if !s.skipPast("'") {
				return false
			}
		case rest[0] == '"':
			if !s.quoted(depth) {
				return false
			}
		case rest[0] == '{' && s.at > start && s.text[s.at-1] != '$' && s.count == 0:
			s.judge(s.text[start:s.at])
			return true
		default:
			s.character(rest, false)
		}
	}

	s.judge(s.text[start:s.at])
	return true
}

func startsLine(text string) bool {
	return strings.HasPrefix(text, "\n") || strings.HasPrefix(text, "\r\n")
}

// startsHashTable tells the text after @{ from that of git's @{u} and @{1}.
func startsHashTable(text string) bool {
	key, _, hasValue := strings.Cut(text[:min(len(text), 48)], "=")
	return hasValue && isName(strings.Trim(key, " \t\r\n"))
}

// quoted reads a string in double quotes, and reports whether it ends.
func (s *signScanner) quoted(depth int) bool {
	for s.at++; s.at < len(s.text); {
		switch rest := s.text[s.at:]; {
		case rest[0] == '"':
			s.at++
			return true
		case strings.HasPrefix(rest, "$("):
			s.notCmd = true
			s.at++
			if !s.nested(depth) {
				return false
			}
			if s.at >= len(s.text) {
				return s.sh
			}
		default:
			s.character(rest, true)
		}
	}
	return false
}

// character moves past one, and what it escapes.
func (s *signScanner) character(rest string, inQuotes bool) {
	s.at++
	s.notCmd = s.notCmd || rest[0] == '$' || rest[0] == '`'
	switch {
	case len(rest) < 2:
	case rest[0] == '$':
		s.variable(rest[1:], inQuotes)
	case rest[0] == '`' && !inQuotes:
		if startsLine(rest[1:]) && s.text[max(0, s.at-2)] == ' ' && s.escape != '`' {
			s.powerShell = true
			s.at += strings.IndexByte(rest, '\n')
		}
		s.shHabit = s.shHabit || isLower(rest[1])
	case rest[0] == '\\' && inQuotes:
		s.shHabit = s.shHabit || (rest[1] == '"' && len(rest) > 2 && strings.IndexByte(" \r\n;|,)", rest[2]) < 0)
	case rest[0] == '\\':
		s.shHabit = s.shHabit || strings.IndexByte("\n('", rest[1]) >= 0 ||
			(rest[1] == '$' && s.text[max(0, s.at-2)] == '/') || (rest[1] == ';' && s.text[max(0, s.at-2)] == ' ')
	}

	// A folder's name may end in a backslash.
	if rest[0] == s.escape && len(rest) > 1 && (inQuotes || (rest[1] != ';' && rest[1] != ' ')) {
		s.at++
	}
}

func (s *signScanner) variable(rest string, inQuotes bool) {
	const powerShells = "$null $true $false $LASTEXITCODE $PSScriptRoot $PSVersionTable $ErrorActionPreference"
	length := 0
	for length < len(rest) && isNameCharacter(rest[length]) {
		length++
	}
	name, after := rest[:length], rest[length:]

	switch {
	case strings.EqualFold(name, "env") && len(after) > 1 && after[0] == ':' && isNameCharacter(after[1]):
		// A line for sh may hand that to another shell.
		row, _ := program.Named(s.name)
		isHandedOn := inQuotes && s.count > 0 && (row.Language != 0 || row.Is(program.Remote|program.RemoteVerbs))
		s.powerShell = s.powerShell || !isHandedOn
	case name == "":
		name, _, _ = strings.Cut(rest[:min(len(rest), 32)], "}")
		// To sh, ${env:1} is a part of a value.
		if variable, isOfEnvironment := strings.CutPrefix(name, "{env:"); isOfEnvironment && isName(variable) {
			s.powerShell = s.powerShell || !isDigit(variable[0])
		}
		s.sh = s.sh || (strings.HasPrefix(name, "{") && (strings.ContainsAny(name, "#%/") ||
			strings.Contains(name, ":-") || strings.Contains(name, ":?")))
	case !inQuotes:
		isItem := name == "_" && len(after) > 1 && after[0] == '.'
		s.powerShell = s.powerShell || isItem || program.Lists(powerShells, s.text[s.at-1:s.at+length])
	}
}

func isLower(char byte) bool { return char >= 'a' && char <= 'z' }

func isNameCharacter(char byte) bool {
	return isLower(char|0x20) || char == '_' || isDigit(char)
}

func isDigit(char byte) bool { return char >= '0' && char <= '9' }

// judge notes what a word says by its place in the command.
func (s *signScanner) judge(word string) {
	if name, _, hasValue := strings.Cut(word, "="); s.count == 0 && hasValue && isName(name) {
		s.sh = s.sh || !s.hasHashTable
		return
	}

	if s.count == 0 {
		s.name = word
		s.judgeName(word)
	} else {
		s.judgeArgument(word)
	}
	s.count++

	s.powerShell = s.powerShell || (word[0] == '[' && strings.Contains(word, "]::"))
	s.windowsPath = s.windowsPath || isWindowsPath(word)
	_, inBraces, _ := strings.Cut(word, "{")
	hasChoices := strings.Contains(inBraces, ",") && strings.Contains(inBraces, "}") && !strings.ContainsAny(word, `'"`)
	s.shHabit = s.shHabit || hasChoices || word == "/dev/null" || word == "-exec" ||
		(strings.HasSuffix(word, `\`) && strings.Contains(word, "/") && strings.Count(word, `\`) == 1)
}

func (s *signScanner) judgeName(word string) {
	const shells = "[ [[ case declare done elif esac export fi local source then unset"
	name, _, hasValue := strings.Cut(word, "=")
	switch {
	case hasValue:
		s.powerShell = s.powerShell || (word[0] == '$' && isName(name[1:]))
	case program.Lists(shells, word):
		s.sh = true
	case word == "xargs":
		s.shHabit = true
	case isCmdlet(word):
		s.powerShell = true
		s.cmdlet = true
	}
}

func (s *signScanner) judgeArgument(word string) {
	const parameters = "-Recurse -Force -Path -LiteralPath -Filter -ItemType -Destination -ErrorAction " +
		"-TotalCount -Tail -Raw -Pattern -recurse"

	switch {
	case s.count == 1 && strings.HasPrefix(s.name, "$") && (word[0] == '=' || word == "+="):
		s.powerShell = true
	case s.count == 1 && s.name == "set":
		s.sh = s.sh || word[0] == '-'
	case s.count == 1 && s.name == "if":
		s.cmd = s.cmd || word == "exist" || (word == "not" && strings.HasPrefix(s.text[s.at:], " exist "))
	case word[0] == '-':
		s.powerShell = s.powerShell || (program.Lists(parameters, word) && powershell.IsCmdlet(s.name))
	case word[0] == '/':
		s.cmd = s.cmd || s.isSwitchOfCmd(word)
	case strings.Contains(word, `%\`) && strings.HasPrefix(strings.TrimPrefix(word, `"`), "%"):
		s.cmd = s.cmd || cmdexe.IsFileCommand(s.name)
	case strings.Contains(word, `\`) && !strings.ContainsAny(word, `'"`) && !strings.Contains(word, `\\`):
		// A shell would drop the backslash that one of Windows' own commands is meant to get.
		const ofWindows = "cmd copy del dir erase findstr move powershell pwsh rd ren robocopy type xcopy"
		s.windowsPath = s.windowsPath || program.Lists(ofWindows, program.Plain(s.name))
	}
}

// isSwitchOfCmd tells a switch from a path. Where Unix has the command too, it must be one that cmd's takes.
func (s *signScanner) isSwitchOfCmd(word string) bool {
	switch s.name {
	case "cd":
		// To Git Bash, a /d without another operand is a drive.
		next := strings.TrimPrefix(strings.TrimLeft(s.text[s.at:], " \t"), "2")
		return strings.EqualFold(word, "/d") && next != "" && strings.IndexByte(";&|<>)\r\n", next[0]) < 0
	case "rmdir":
		return program.Lists("/s /q /s/q /q/s /S /Q /S/Q /Q/S", word)
	case "mkdir", "pushd":
		return false
	}
	return cmdexe.IsSwitch(word) && cmdexe.IsFileCommand(s.name)
}

func isName(word string) bool {
	for i := range len(word) {
		if !isNameCharacter(word[i]) {
			return false
		}
	}
	return word != ""
}

// isCmdlet reports whether a word is spelled as Verb-Noun is. In lower case, it must be one that is known, since the
// names of programs look the same.
func isCmdlet(word string) bool {
	const verbs = "Add Clear Compare Compress Convert ConvertFrom ConvertTo Copy Expand Export ForEach Format Get Group " +
		"Import Install Invoke Join Measure Move New Out Pop Push Read Remove Rename Resolve Restart Select Set Sort Split " +
		"Start Stop Tee Test Wait Where Write"
	verb, noun, hasDash := strings.Cut(word, "-")
	if !hasDash || !isName(noun) {
		return false
	}
	return (program.Lists(verbs, verb) && !isLower(noun[0])) || powershell.IsCmdlet(word)
}

// isWindowsPath reports whether a word starts as .\name, ..\name, ~\name or C:\name does. A shell would drop the
// backslash.
func isWindowsPath(word string) bool {
	start, rest, hasBackslash := strings.Cut(word, `\`)
	isDrive := len(start) == len("C:") && start[1] == ':' && isLower(start[0]|0x20)
	isFolder := isDrive || program.Lists(". .. ~ $HOME $PWD", start)
	return hasBackslash && isFolder && rest != "" && (isNameCharacter(rest[0]) || rest[0] == '.')
}
