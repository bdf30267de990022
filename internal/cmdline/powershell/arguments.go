package powershell

import (
	"encoding/base64"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// This file reads the arguments of pwsh itself.

// Start is what the arguments of pwsh have it run.
type Start struct {
	// IsInline says that it runs Source, which is empty for its standard input.
	IsInline bool
	Source   string
	// File is a script's file and its arguments, and Dir the folder to start in.
	File []string
	Dir  string
}

// StartOf reads the arguments of pwsh. Windows PowerShell, unlike pwsh, takes an operand for a command.
func StartOf(args []string, operandIsCommand bool) Start {
	var start Start
	for i := 0; i < len(args); i++ {
		name := strings.ToLower(strings.TrimLeft(args[i], "-/"))
		abbreviates := func(full string) bool { return name != "" && strings.HasPrefix(full, name) }
		switch rest := args[i+1:]; {
		case !isOption(args[i]) && operandIsCommand:
			start.Source, start.IsInline = strings.Join(args[i:], " "), true
		case !isOption(args[i]):
			start.File = args[i:]
		case abbreviates("command"), name == "cwa", name == "commandwithargs":
			start.Source, start.IsInline = strings.TrimPrefix(strings.Join(rest, " "), "-"), true
		case (abbreviates("encodedcommand") || name == "ec") && len(rest) > 0:
			start.Source, start.IsInline = decode(rest[0])
		case abbreviates("file"):
			start.File = rest
		case abbreviates("version"), abbreviates("help"):
		case len(rest) == 0:
			continue
		case name == "wd", len(name) > 1 && abbreviates("workingdirectory"):
			start.Dir = rest[0]
			i++
			continue
		case abbreviates("executionpolicy"), abbreviates("windowstyle"), abbreviates("outputformat"),
			abbreviates("inputformat"), name == "ep":
			i++
			continue
		default:
			continue
		}
		return start
	}

	start.IsInline = true
	return start
}

// isOption reports whether an argument of pwsh is one such as -Command or /Command, and not a path.
func isOption(arg string) bool {
	// Git Bash needs two slashes.
	name, hasSlash := strings.CutPrefix(strings.Replace(arg, "//", "/", 1), "/")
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
