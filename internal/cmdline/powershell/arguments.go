package powershell

import (
	"encoding/base64"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// This file reads the arguments of pwsh itself.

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
