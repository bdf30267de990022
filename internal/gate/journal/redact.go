package journal

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/harness/harness/internal/lib/secret"
)

const (
	mask = secret.Redacted
	// longestDetail is in characters. longestScanned is in bytes, and far enough
	// beyond it that a secret cut off there is rarely in what is kept.
	longestDetail  = 300
	longestScanned = 8 << 10

	secretName = `(?:pass(?:word|wd|phrase)?|pwd|[_-]pw|secret(?:value)?|token|key|credentials?|` +
		`auth|authorization|cookie|signature|sig|dsn|pat)s?`
	// value is a shell word, or the rest of the quotes that it stands in.
	value = `(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\\.|[^\s"'&;|\\])(?:"[^\s"]*"|'[^\s']*'|\\.|[^\s"'&;|\\])*`
)

// secrets are compiled on first use, since most runs of the gate record no text.
// In each, the first group stays and the rest of the match is masked.
var secrets = sync.OnceValue(func() []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, pattern := range []string{
		`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).*`,
		`(\w://)(?:[^\s/:]+:\S*|[^\s/]+)@`,
		`(?i)((?:authorization|cookie|api-?key|-token|-secret|-auth)["']?\s*:\s*["']?)[^"'\n]+`,
		`(\b(?i:bearer)\s+|\bBasic\s+)[\w.~+/=-]{8,}`,
		`(?i)(\b(?:password|identified\s+by)\s+)['"]\S+`,
		`(<<<\s*)` + value,
		`(?i)(` + secretName + `(?:[_.-][\w.-]*)?\\?["']?\s*[=:]\s*)` + value,
		`(?i)((?:\s--?[\w-]*|\s\w+_|:_\w*)` + secretName + `\s+)` + value,
		`(\s(?:-[a-zA-Z]*u|--user|--proxy-user)[\s=]*)(?:"[^":]*:[^"]*"?|'[^':]*:[^']*'?|[^\s:]*:\S*)`,
		`(\bcurl\b[^;|&]*?\s-[a-zA-Z]*b\s*)` + value,
		`(\b(?:mysql\w*|mariadb\w*|mongo\w*|sshpass|login|7z|unzip|zip)\b[^;|&]*?\s-[pP]\s*)` + value,
		`(\bredis-cli\b[^;|&]*?\s-a\s*)` + value,
		`(\bsecret\s+set\b[^;|&]*?\s(?:-b|--body)[\s=]*)` + value,
		`()\b(?:` + credentialStarts() + `)[\w.+/=-]{10,}`,
	} {
		compiled = append(compiled, regexp.MustCompile(pattern))
	}
	return compiled
})

// credentialStarts returns an expression for how well-known credentials begin. Whatever follows is masked, since a
// needless mask costs nothing.
func credentialStarts() string {
	starts := secret.Starts()
	for i, start := range starts {
		starts[i] = regexp.QuoteMeta(start)
	}
	return strings.Join(starts, "|")
}

var (
	// fed is text that is piped to a program which takes a password there.
	fed = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\b(?:echo|printf)\s)[^|;&]*(\|[^|;&]*(?:-stdin|-with-token|sudo -S|passwd|secret))`)
	})
	longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+_=-]{24,}`) })
)

// Redact returns text on one short line, with what looks like a credential
// masked, and without the body of a here-document.
func Redact(text string) string {
	if text == "" {
		return ""
	}
	text = text[:min(len(text), longestScanned)]
	if at := strings.Index(text, "<<"); at >= 0 {
		if end := strings.IndexByte(text[at:], '\n'); end >= 0 {
			text = text[:at+end] + " …"
		}
	}
	line := []rune(strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimSpace(Mask(text)), "\n", " ⏎ ")), " "))
	if len(line) > longestDetail {
		line = append(line[:longestDetail], '…')
	}
	return string(line)
}

// Mask returns text with what looks like a credential masked.
func Mask(text string) string {
	text = fed().ReplaceAllString(text, "${1}"+mask+" ${2}")
	for _, pattern := range secrets() {
		text = pattern.ReplaceAllString(text, "${1}"+mask)
	}
	return longWord().ReplaceAllStringFunc(text, func(word string) string {
		if strings.ContainsFunc(word, unicode.IsUpper) &&
			strings.ContainsFunc(word, unicode.IsLower) && strings.ContainsFunc(word, unicode.IsDigit) {
			return mask
		}
		return word
	})
}
