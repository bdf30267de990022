package mask

import (
	"iter"
	"strings"
)

// assignments yields each name in a text that is followed by = or : and a value. That reads dotenv, shell, INI, TOML,
// YAML and JSON files alike, and needs none of them to be valid. A line that is commented out counts, and so does a
// setting within a value, as in Server=db;Password=x.
func assignments(text string) iter.Seq2[Name, string] {
	return func(yield func(Name, string) bool) {
		for at := range len(text) {
			if text[at] != '=' && text[at] != ':' {
				continue
			}

			name := nameBefore(text[:at])
			rest := text[at+1:]
			switch {
			case name == "" || strings.HasPrefix(rest, "="):
				continue
			case text[at] == ':' && strings.HasPrefix(rest, "//"):
				// An address on a line of its own, as in git's store of credentials, has its scheme for a name.
				rest = text[at-len(name):]
			}

			if value := valueAt(rest); value != "" && !yield(name, value) {
				return
			}
		}
	}
}

func isNamePart(char byte) bool {
	return isAlphanumeric(char) || char == '_' || char == '-' || char == '.'
}

func isAlphanumeric(char byte) bool {
	return ('a' <= char && char <= 'z') || ('A' <= char && char <= 'Z') || ('0' <= char && char <= '9')
}

// nameBefore returns the name that a text ends in, which may be in quotes, or "".
func nameBefore(text string) Name {
	text = strings.TrimRight(strings.TrimRight(text, " \t"), `"'`)
	start := len(text)
	for start > 0 && isNamePart(text[start-1]) {
		if start--; len(text)-start > longestName {
			return ""
		}
	}
	return Name(strings.TrimLeft(text[start:], "-."))
}

// valueAt returns the value that a text starts with. In quotes it may have several lines, and keeps its escapes.
func valueAt(text string) string {
	const longestQuoted, longestBare = 16 << 10, 8 << 10
	text = strings.TrimLeft(text[:min(len(text), longestQuoted)], " \t")
	if text != "" && strings.ContainsAny(text[:1], "\"'`") {
		for end := 1; end < len(text); end++ {
			if text[end] == text[0] {
				return text[1:end]
			}
			if text[end] == '\\' && text[0] == '"' {
				end++
			}
		}
		text = text[1:]
	}

	text, _, _ = strings.Cut(text[:min(len(text), longestBare)], "\n")
	text, _, _ = strings.Cut(text, "\x00")
	text, _, _ = strings.Cut(" "+text, " #")
	return strings.TrimSpace(text)
}
