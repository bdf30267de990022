// Package recorded spells a command for the journal, a recovery point, a replay or the page. It keeps only the words
// that harness understands, since no list of what to hide is ever complete:
//
//   - programs, and the subcommands and targets of those in the table;
//   - the names of options and of variables;
//   - words that the rule's own pattern names;
//   - operands that are real paths or refs.
//
// Any other word becomes an ellipsis, so `mysql -u root -pWinter app` is recorded as `mysql -u … -p… …`. Start with
// [Recorder.Line].
package recorded

import (
	"cmp"
	"regexp"
	"runtime"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/secret"
	"github.com/harness/harness/internal/repo/git"
)

const (
	ellipsis = "…"
	// longest is in characters. mostWords bounds the work on a command that names thousands of files.
	longest   = 300
	mostWords = 80
)

// Recorder spells the commands of one call.
type Recorder struct {
	// Dir is where the call starts, and Git tells which words are refs there. Git may be nil.
	Dir string
	Git *git.Client
	// Named are the words of the rule's pattern. A project has committed those, so they give nothing away.
	Named []string
}

// Call returns the line of a call that runs one.
func (r Recorder) Call(call event.Call) string {
	dialect := effects.DialectOf(call, runtime.GOOS)
	if len(call.Command) > shell.MaxLine || dialect.LanguageOf(call.Command) == program.Shell {
		return r.Line(call.Command)
	}

	line, _ := shell.Read(call.Command, shell.Context{Dir: r.Dir, Dialect: dialect}) // what was read is recorded
	var commands []string
	for _, command := range line.Commands[:min(len(line.Commands), mostWords)] {
		if !command.Wraps && !command.IsHelper {
			commands = append(commands, r.Command(command))
		}
	}
	return OneLine(cmp.Or(strings.Join(commands, "; "), ellipsis))
}

// Command returns one command of a line that has been read.
func (r Recorder) Command(command *shell.Command) string {
	s := &speller{Recorder: r, left: mostWords}
	s.Dir = command.Dir.String()
	if command.Cmdlet == "" {
		return OneLine(strings.Join(s.command(command.Args), " "))
	}

	words := []string{command.Name()}
	operands := command.Usage().Operands
	if command.Row().Prints == program.Formatted && len(operands) > 0 {
		operands = operands[1:]
	}
	for _, operand := range operands {
		words = s.add(words, s.operand(operand))
	}
	return OneLine(strings.Join(words, " "))
}

// Words returns some arguments of a program.
func (r Recorder) Words(program shell.Word, args []shell.Word) string {
	s := &speller{Recorder: r, left: mostWords}
	return strings.Join(s.command(append([]shell.Word{program}, args...))[1:], " ")
}

// Line returns a shell line, with its operators and redirects.
func (r Recorder) Line(text string) string {
	return OneLine((&speller{Recorder: r, left: mostWords}).line(text))
}

// Prose returns a text in which each part between backquotes is a recorded line.
func (r Recorder) Prose(text string) string {
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = r.Line(parts[i])
	}
	return secret.Masked(strings.Join(parts, "`"), secret.Redacted)
}

// Upgrade returns a line that 0.2 stored, which masked only what looked like a credential.
func (r Recorder) Upgrade(stored string) string {
	return r.Line(strings.ReplaceAll(stored, " ⏎ ", "\n"))
}

// OneLine returns a text on one short line, without a credential of a known shape.
func OneLine(text string) string {
	const longestScanned = 8 << 10
	text = secret.Masked(text[:min(len(text), longestScanned)], secret.Redacted)
	text = strings.ReplaceAll(strings.TrimSpace(text), "\n", " ⏎ ")

	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > longest {
		return string(line[:longest]) + ellipsis
	}
	return string(line)
}

// WordsOf returns the words that some patterns or regular expressions spell out, for [Recorder.Named].
func WordsOf[S ~string](patterns ...S) []string {
	var words []string
	for _, pattern := range patterns {
		withoutEscapes := regexp.MustCompile(`\\.`).ReplaceAllString(string(pattern), " ")
		words = append(words, strings.Fields(string(pattern))...)
		words = append(words, regexp.MustCompile(`[A-Za-z][\w-]+`).FindAllString(withoutEscapes, -1)...)
	}
	return words
}
