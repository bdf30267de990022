package mask

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/secret"
)

// value is one spelling of a secret that was learned.
type value struct {
	name     Name
	text     string
	strength strength
}

// strength says how surely a text that equals a value is the secret, and not something else by chance.
type strength int

const (
	// none is a value that is never hidden: an ordinary word, a number, a path or a placeholder.
	none strength = iota
	// weak is short, as hunter2 and dev-secret are. It is hidden only after its name, and as an address's password.
	weak
	// phrase is in words. It is weak if another variable, such as a database's name, has the same value.
	phrase
	strong
)

// learn takes in a variable, and the settings and addresses within its value.
func (f *Finder) learn(name Name, text string) {
	f.learnValue(name, text)
	// A list of folders has many colons, and no setting.
	if !strings.ContainsAny(text, `="`) {
		return
	}

	for inner, innerText := range assignments(text) {
		if isSecretName(inner) {
			f.learnValue(inner, innerText)
		}
	}
}

// LearnAssignments takes in the variables that a text sets.
func (f *Finder) LearnAssignments(text string) {
	for name, value := range assignments(text) {
		f.learnValue(name, value)
	}
}

// learnFile is LearnAssignments for a file. A text that is only one word, such as that of master.key, is the value of a
// variable with the file's name.
func (f *Finder) learnFile(name Name, text string) {
	f.LearnAssignments(text)

	text = strings.TrimSpace(text)
	if !strings.ContainsAny(strings.TrimRight(text, "="), " \t\n=") && strengthOf(text) == strong {
		f.add(name, text)
	}
}

func (f *Finder) learnValue(name Name, text string) {
	text = strings.TrimSpace(text)
	for _, password := range passwordsInAddresses(text) {
		f.add(name, password)
	}

	if !isSecretName(name) {
		f.plain = append(f.plain, text)
		return
	}

	// Of an address, only a webhook's last part is a secret.
	if scheme, _, isAddress := strings.Cut(text, "://"); isAddress && !strings.ContainsAny(scheme, " \n\"{") {
		if last := path.Base(text); strings.Contains(strings.ToLower(string(name)), "webhook") && isLongAndStrong(last) {
			f.add(name, last)
		}
		return
	}

	f.add(name, text)
	// Readers differ on where a value without quotes ends, and a header has a scheme before its token.
	for _, part := range []string{firstField(text), text[strings.LastIndexByte(text, ' ')+1:]} {
		if part != text && strengthOf(part) == strong {
			f.add(name, part)
		}
	}
	for line := range strings.Lines(unescaped(text)) {
		if line = strings.TrimSpace(line); line != text && !strings.Contains(line, " ") && isLongAndStrong(line) {
			f.add(name, line)
		}
	}
}

func isLongAndStrong(text string) bool {
	const long = 20
	return len(text) >= long && strengthOf(text) == strong
}

func firstField(text string) string {
	if end := strings.IndexAny(text, " \t;&,#"); end >= 0 {
		return text[:end]
	}
	return text
}

// passwordsInAddresses returns the one of each address such as postgres://app:PASSWORD@db/shop.
func passwordsInAddresses(text string) []string {
	if !strings.Contains(text, "@") {
		return nil
	}

	var passwords []string
	for _, address := range strings.Split(text, "://")[1:] {
		if end := strings.IndexAny(address, " \n\"'"); end >= 0 {
			address = address[:end]
		}

		// People leave a slash in a password unescaped, so the host is what follows the last @.
		login := address[:max(strings.LastIndexByte(address, '@'), 0)]
		user, password, _ := strings.Cut(login, ":")
		port, _, hasPath := strings.Cut(password, "/")
		if password != "" && !strings.Contains(user, "/") && (!hasPath || !isNumber(port)) {
			passwords = append(passwords, password)
		}
	}
	return passwords
}

// add learns a secret as it is written, as it is once its escapes are read, and as a form spells it.
func (f *Finder) add(name Name, text string) {
	level := strengthOf(text)
	if level == none {
		return
	}

	for _, spelling := range []string{text, unescaped(text), strings.ReplaceAll(text, " ", "+")} {
		next := value{name, spelling, level}
		// The first name of a value that is hidden everywhere will do.
		isSame := func(v value) bool { return v == next || (v.text == spelling && v.strength == strong) }
		if len(spelling) >= shortestValue && !slices.ContainsFunc(f.values, isSame) {
			f.values = append(f.values, next)
			f.hasUnusual = f.hasUnusual || strings.ContainsFunc(spelling, func(r rune) bool { return r > unicode.MaxASCII })
		}
	}
}

const shortestValue = 4

func strengthOf(text string) strength {
	const shortestStrong, shortestPhrase, shortestNumber = 8, 15, 12
	isInWords := secret.ReadsAsWords(text)
	switch {
	case len(text) < shortestValue, secret.IsWord(text), isReference(text), isPath(text, isInWords):
		return none
	case isPlaceholder(text, isInWords), strings.HasPrefix(text, "-----") && !strings.Contains(text[5:], "-----END"):
		return none
	case isNumber(text) && len(text) < shortestStrong:
		return none
	case len(text) < shortestStrong, secret.IsPatterned(text), isNumber(text) && len(text) < shortestNumber:
		return weak
	case !isInWords:
		return strong
	case len(text) < shortestPhrase && !strings.ContainsFunc(text, unicode.IsDigit):
		return weak
	}
	return phrase
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789.") == "" }

// isReference reports whether a value is worked out from others, as $TOKEN and $(op read ...) are.
func isReference(text string) bool {
	name, isVariable := strings.CutPrefix(text, "$")
	isVariable = isVariable && strings.ToUpper(name) == name && secret.ReadsAsWords(name)
	isCode := secret.ReadsAsWords(text) && (strings.Contains(text, "env.") || strings.Contains(text, "()"))
	return isVariable || isCode || strings.Contains(text, placeholderStart) ||
		slices.ContainsFunc([]string{"$(", "${", "{{"}, func(start string) bool { return strings.HasPrefix(text, start) })
}

func isPath(text string, isInWords bool) bool {
	const extensions = ".json .pem .key .p8 .p12 .pfx .jks .crt .txt .yaml .yml .sock"
	return program.Lists(extensions, path.Ext(text)) || (isInWords && strings.Contains(text, "/") && !strings.ContainsFunc(text, unicode.IsDigit)) ||
		strings.HasPrefix(text, "./") || strings.HasPrefix(text, "~/") || (filepath.IsAbs(text) && disk.Exists(text))
}

// isPlaceholder reports whether a value is one that a template has, such as your-key-here or sk-xxxxxxxx.
func isPlaceholder(text string, isInWords bool) bool {
	lower := strings.ToLower(text)
	if strings.HasSuffix(lower, "xxxxxx") || strings.HasSuffix(text, "...") || strings.Trim(text, text[:1]) == "" {
		return true
	}

	isMarked := secret.HasPlaceholderWord(text) || text[0] == '<' || strings.HasPrefix(lower, "change")
	return isInWords && isMarked && !strings.ContainsFunc(text, unicode.IsDigit)
}

// isLabelled reports whether the texts around a value show that it is the secret: its name, or an address.
func (v value) isLabelled(before, after string) bool {
	if strings.HasSuffix(before, ":") && strings.HasPrefix(after, "@") {
		return true
	}

	const longestSeparator = 8
	tail := before[max(len(before)-longestSeparator-len(v.name), 0):]
	name := strings.TrimRight(tail, " \t\"'\\=:>")
	isWhole := after == "" || !isNamePart(after[0])
	return isWhole && strings.HasSuffix(name, string(v.name)) && strings.ContainsAny(tail[len(name):], "=:")
}
