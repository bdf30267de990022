// Package powershell turns a PowerShell line into the POSIX shell line that runs the same programs and touches the same
// files. The result is only ever read, and never run.
//
// It knows plain commands, pipes, redirects, variables and the common cmdlets. Of any other statement it takes the
// commands in its blocks and brackets, and returns the statement as unread.
package powershell

import (
	"encoding/base64"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// maxDepth bounds blocks, brackets and Invoke-Expression within each other.
const maxDepth = 32

// ToShell returns the POSIX shell line for a PowerShell line, and the statements that it doesn't stand for in full.
func ToShell(source string) (script string, unread []string) {
	t := &translator{}
	return t.script(source), t.unread
}

type translator struct {
	unread []string
	depth  int
}

func (t *translator) script(source string) string {
	if t.depth >= maxDepth {
		t.unread = append(t.unread, source)
		return ":"
	}
	t.depth++
	defer func() { t.depth-- }()
	s := scanner{translator: t, text: source}
	var out strings.Builder
	joiner := ""
	for s.at < len(s.text) {
		start := s.at
		words, redirects, separator := s.statement()
		if len(words)+len(redirects) == 0 {
			continue
		}
		command, understood := t.command(words, joiner == "|")
		if !understood {
			t.unread = append(t.unread, s.text[start:s.at])
		}
		out.WriteString(joiner + " " + command + " " + strings.Join(redirects, " ") + " ")
		joiner = separator
	}
	if out.Len() == 0 {
		return ":"
	}
	return out.String()
}

// command returns the shell's text for one command, and whether that is all that it does.
func (t *translator) command(words []word, isPiped bool) (string, bool) {
	if len(words) == 0 {
		return ":", true
	}
	first := words[0]
	switch {
	case len(words) > 2 && words[1].is("=") && first.variable != "":
		return t.assignment(first, words[2:])
	case (first.is("&") || first.is(".")) && len(words) > 1:
		return t.call(words[1:], isPiped)
	case !first.bare:
		// A value on its own is printed. Anything more is an expression.
		return "echo " + spell(words), len(words) == 1
	case isKeyword(first.text):
		return ": " + spell(words[1:]), true
	case strings.ContainsAny(first.text, "[(") || !first.plain:
		return ": " + spell(words), false
	}
	return t.call(words, isPiped)
}

func isKeyword(text string) bool {
	const keywords = " catch do else elseif finally for foreach function if switch try while "
	return strings.Contains(keywords, " "+strings.ToLower(text)+" ")
}

func (t *translator) assignment(target word, value []word) (string, bool) {
	prefix := target.variable + "="
	if target.inEnvironment {
		prefix = "export " + prefix
	}
	if len(value) == 1 && !value[0].bare {
		return prefix + value[0].shell, true
	}
	command, understood := t.command(value, false)
	return prefix + `"$( ` + command + `)"`, understood
}

// call returns the shell's text for a cmdlet or a program.
func (t *translator) call(words []word, isPiped bool) (string, bool) {
	name := words[0].asPath()
	if translate := cmdletNamed(strings.ToLower(words[0].text)); translate != nil {
		return translate(invocation{t, words[1:], isPiped})
	}
	// Windows finds a program by its name in any case.
	lower := strings.ToLower(words[0].text)
	if words[0].plain && (lower == "git" || strings.HasSuffix(lower, ".exe")) {
		name = strings.ToLower(name)
	}
	return name + " " + spell(words[1:]), true
}

// Source returns the text that the arguments of pwsh have it run, which is empty for its standard input. It reports
// false if they name a file. Windows PowerShell, unlike pwsh, takes an operand for a command.
func Source(args []string, operandIsCommand bool) (source string, isInline bool) {
	for i := 0; i < len(args); i++ {
		name := strings.ToLower(strings.TrimLeft(args[i], "-/"))
		abbreviates := func(full string) bool { return name != "" && strings.HasPrefix(full, name) }
		switch rest := args[i+1:]; {
		case !isOption(args[i]):
			return strings.Join(args[i:], " "), operandIsCommand
		case abbreviates("command"), name == "cwa", name == "commandwithargs":
			return strings.TrimPrefix(strings.Join(rest, " "), "-"), true
		case (abbreviates("encodedcommand") || name == "ec") && len(rest) > 0:
			return decode(rest[0])
		case abbreviates("file"), abbreviates("version"), abbreviates("help"):
			return "", false
		case abbreviates("executionpolicy"), abbreviates("windowstyle"), abbreviates("workingdirectory"),
			abbreviates("outputformat"), abbreviates("inputformat"), name == "ep", name == "wd":
			i++
		}
	}
	return "", true
}

// isOption reports whether an argument of pwsh is one such as -Command or /Command, and not a path.
func isOption(arg string) bool {
	name, hasSlash := strings.CutPrefix(arg, "/")
	return strings.HasPrefix(arg, "-") || (hasSlash && !strings.ContainsAny(name, "/. "))
}

func decode(encoded string) (string, bool) {
	wide, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return "", false
	}
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(wide)
	return string(text), err == nil
}
