package access

import (
	"regexp"
	"strings"
	"sync"
)

// This file reads the scripts of sed and awk, far enough to tell that one only prints.

// scriptUses is what a script does beyond printing its input.
type scriptUses struct {
	reads, writes []string
	// isOpaque says that it may run a command, may write another file, or wasn't understood.
	isOpaque bool
}

// readSed reads each command of a script. Anything that it doesn't know makes the script opaque.
func readSed(script string) scriptUses {
	s := sedScanner{rest: script}
	for s.skip(" \t\n;{}"); s.rest != "" && !s.isOpaque; s.skip(" \t\n;{}") {
		s.addresses()
		s.command()
	}
	return s.scriptUses
}

type sedScanner struct {
	scriptUses
	rest string
}

func (s *sedScanner) skip(characters string) { s.rest = strings.TrimLeft(s.rest, characters) }

func (s *sedScanner) next() byte {
	if s.rest == "" {
		s.isOpaque = true
		return 0
	}
	char := s.rest[0]
	s.rest = s.rest[1:]
	return char
}

// upTo returns the text before the first of some characters, and leaves that character.
func (s *sedScanner) upTo(ends string) string {
	text := s.rest[:strings.IndexAny(s.rest+ends, ends)]
	s.rest = s.rest[len(text):]
	return strings.TrimLeft(text, " \t")
}

// delimited moves past the end of a pattern or a replacement. In a pattern, brackets may hold the delimiter.
func (s *sedScanner) delimited(delimiter byte, isPattern bool) {
	for char := s.next(); char != delimiter && !s.isOpaque; char = s.next() {
		if char == '\\' {
			s.next()
		} else if char == '[' && isPattern {
			bracket := bracketExpression().FindString(s.rest)
			s.rest, s.isOpaque = s.rest[len(bracket):], bracket == ""
		}
	}
}

// bracketExpression matches what follows the opening bracket of one.
var bracketExpression = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\^?\]?(?:\[:\w+:\]|[^\]\n])*\]`)
})

func (s *sedScanner) addresses() {
	for !s.isOpaque {
		s.skip("0123456789$,~+! \t")
		switch {
		case strings.HasPrefix(s.rest, "/"):
		case strings.HasPrefix(s.rest, `\`):
			s.next()
		default:
			return
		}
		s.delimited(s.next(), true)
		s.skip("IM")
	}
}

func (s *sedScanner) command() {
	switch name := s.next(); name {
	case '{', '}', '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
	case 'l', 'q', 'Q':
		s.skip(" 0123456789")
	case ':', 'b', 't', 'T':
		s.skip(" \t")
		s.upTo("; \t\n")
	case '#':
		s.upTo("\n")
	case 'a', 'c', 'i':
		for char := byte(0); s.rest != "" && char != '\n'; {
			if char = s.next(); char == '\\' {
				s.next()
			}
		}
	case 'r', 'R':
		s.reads = append(s.reads, s.upTo("\n"))
	case 'w', 'W':
		s.writes = append(s.writes, s.upTo("\n"))
	case 's', 'y':
		delimiter := s.next()
		s.delimited(delimiter, name == 's')
		s.delimited(delimiter, false)
		// The flags w and e mean what the commands of those names do.
		s.skip("0123456789gpiImM \t")
	default:
		s.isOpaque = true
	}
}

var awkFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(>|getline[^<;\n]*<)\s*"([^"\\]+)"`) })

// readAwk goes by signs, since only a full parser can tell awk's strings from its patterns. A script can write or run
// only through system, a pipe, a > after a print, or gawk's @.
func readAwk(script string) scriptUses {
	_, afterPrint, _ := strings.Cut(script, "print")
	withoutOr := strings.NewReplacer("||", "", ">=", "")
	hasPipe := strings.Contains(script, "getline") && strings.Contains(script, "|")
	uses := scriptUses{
		isOpaque: hasPipe || strings.ContainsAny(withoutOr.Replace(afterPrint), ">|") ||
			strings.Contains(script, "system") || strings.Contains(script, "@"),
	}
	if !uses.isOpaque && !strings.Contains(script, "getline") {
		return uses
	}

	for _, found := range awkFile().FindAllStringSubmatchIndex(script, -1) {
		name := script[found[4]:found[5]]
		if script[found[2]] != '>' {
			uses.reads = append(uses.reads, name)
		} else if found[0] >= len(script)-len(afterPrint) {
			uses.writes = append(uses.writes, name)
		}
	}
	return uses
}
