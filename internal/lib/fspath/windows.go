package fspath

import (
	"os"
	"slices"
	"strings"
)

// This file has the spellings of a path on Windows. It is built for every system, so that it is tested on each.

// splitOnWindows is [System.Split]. It also reads the paths of Git Bash, Cygwin and WSL, such as /c/work.
func splitOnWindows(text string) (root, rest string) {
	isUnixStyle := strings.HasPrefix(text, "/")
	text = strings.ReplaceAll(text, `\`, "/")
	if strings.HasPrefix(text, "//?/") || strings.HasPrefix(text, "//./") {
		text = text[len("//?/"):]
		if share, isShare := strings.CutPrefix(text, "UNC/"); isShare {
			text = "//" + share
		}
	}

	if names := strings.SplitN(text, "/", 5); len(names) >= 4 && names[0]+names[1] == "" && names[2] != "" {
		return "//" + names[2] + "/" + names[3] + "/", strings.Join(names[4:], "")
	}

	rest, isRooted := strings.CutPrefix(text, "/")
	first, below, _ := strings.Cut(rest, "/")
	second, further, _ := strings.Cut(below, "/")
	if isUnixStyle && (first == "cygdrive" || first == "mnt") && isLetter(second) {
		first, below = second, further
	}

	// An editor may spell a drive as in a URL: /c:/work.
	switch drive, hasColon := strings.CutSuffix(first, ":"); {
	case isLetter(drive) && (hasColon || isUnixStyle):
		return strings.ToUpper(drive) + ":/", below
	case !isRooted:
		return "", text
	case isUnixStyle && first == "tmp" && !strings.HasPrefix(os.TempDir(), "/"):
		// Git Bash shows the person's temporary folder there.
		return splitOnWindows(os.TempDir() + "/" + below)
	}
	return "/", rest
}

func isLetter(text string) bool { return len(text) == 1 && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z' }

// isDevice reports whether a name below the root is one of the devices that Git Bash has, and no file in \dev.
func isDevice(name string) bool {
	devices := []string{"dev/null", "dev/stdin", "dev/stdout", "dev/stderr", "dev/tty", "dev/zero", "dev/urandom"}
	return slices.Contains(devices, name) || strings.HasPrefix(name, "dev/fd/")
}

// plainOnWindows returns a name without what Windows ignores at its end: dots, spaces and the stream of its content.
func plainOnWindows(name string) string {
	const content = "::$DATA"
	if at := len(name) - len(content); at > 0 && strings.EqualFold(name[at:], content) {
		name = name[:at]
	}
	if plain := strings.TrimRight(name, ". "); plain != "" {
		return plain
	}
	return name
}
