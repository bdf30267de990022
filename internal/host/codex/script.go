package codex

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/harness/harness/internal/host"
)

// This file finds the calls in the JavaScript with which a model uses tools. Older clients keep no other record of
// those, and no client keeps one of a call that was refused.

// literal matches a string of JavaScript.
const literal = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`(?:[^`\\\\]|\\\\(?s:.))*`"

// token matches a string, a comment, a name with its dots, or any other character.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(literal + `|//.*|/\*(?s:.*?)\*/|[\w$.]+|\S`)
})

// script is the tokens of one, and the strings that it has given a name so far.
type script struct {
	tokens []string
	named  map[string]string
}

// callsInScript returns the calls of a script, given what they share. One whose input is computed has none.
func callsInScript(shared host.PastCall, text string) []host.PastCall {
	s := script{token().FindAllString(text, -1), map[string]string{}}

	var calls []host.PastCall
	for i, word := range s.tokens {
		if value, isText := s.textAt(i + 2); isText && s.at(i+1) == "=" {
			s.named[word] = value
		}
		tool, isCall := strings.CutPrefix(word, "tools.")
		if !isCall || s.at(i+1) != "(" || unjudged.ActionOf(tool) != "" {
			continue
		}

		call := shared
		call.ID, call.Tool, call.Input = fmt.Sprint(shared.ID, " ", i), strings.Clone(tool), ""
		switch tool {
		case "exec_command", "shell_command":
			call.Tool = "Bash"
			if line, isText := s.member(i+2, "cmd", "command"); isText {
				dir, _ := s.member(i+2, "workdir")
				call.Input, call.Dir = commandInput(line), host.PathFrom(call.Start, dir)
			}
		case "apply_patch":
			if patch, isText := s.textAt(i + 2); isText {
				call.Input = commandInput(patch)
			}
		}
		calls = append(calls, call)
	}
	return calls
}

func (s script) at(i int) string {
	if i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i]
}

// member returns the text under one of some keys, in the object that starts at a token.
func (s script) member(start int, keys ...string) (string, bool) {
	depth := 0
	for i := start; s.at(start) == "{" && i < len(s.tokens); i++ {
		switch word := s.tokens[i]; {
		case word == "{":
			depth++
		case word == "}" && depth == 1:
			return "", false
		case word == "}":
			depth--
		case depth != 1 || !slices.Contains(keys, strings.Trim(word, `"'`)) || (s.at(i-1) != "{" && s.at(i-1) != ","):
		case s.at(i+1) == ":":
			return s.textAt(i + 2)
		default:
			return s.textAt(i)
		}
	}
	return "", false
}

// textAt returns the string that a token spells or names, unless that is only a part of an expression.
func (s script) textAt(i int) (string, bool) {
	word, next := s.at(i), s.at(i+1)
	if word == "" || next == "+" || next == "?" || strings.HasPrefix(next, ".") {
		return "", false
	}
	if len(word) < 2 || !strings.ContainsRune("\"'`", rune(word[0])) {
		value, isNamed := s.named[word]
		return value, isNamed
	}
	return unquoted(word)
}

// unquoted returns the value of a string, unless that has a substitution in it.
func unquoted(quoted string) (string, bool) {
	var value strings.Builder
	for rest := quoted[1 : len(quoted)-1]; rest != ""; {
		if quoted[0] == '`' && strings.HasPrefix(rest, "${") {
			return "", false
		}

		char, _, tail, err := strconv.UnquoteChar(rest, 0)
		if err != nil {
			// Before any other character, a backslash stands for nothing.
			var size int
			char, size = utf8.DecodeRuneInString(rest[1:])
			tail = rest[1+size:]
		}
		value.WriteRune(char)
		rest = tail
	}
	return value.String(), true
}
