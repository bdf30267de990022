package effects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
)

// Message is what a line gives a commit for its message.
type Message struct {
	// Text has the trailers too. It may have parts that only running the line would tell.
	Text shell.Word
	// IsKept says that git supplies the message or its first line: that of the commit which is amended, reused or fixed
	// up, or that of a merge. Text is then only what the line adds.
	IsKept bool
}

// Message returns the commit's message, however the line gives it.
func (c Commit) Message() Message {
	args := c.Parsed
	paragraphs := args.Values("message")
	if file, isGiven := args.Value("file"); isGiven {
		paragraphs = append(paragraphs, c.textOf(file))
	}
	message := Message{IsKept: len(paragraphs) == 0 || args.Has("fixup", "squash")}
	text := string(shell.Join(paragraphs, "\n\n"))

	var trailers []string
	for _, word := range args.Values("trailer") {
		trailer := string(word)
		// Git takes either mark, and writes a colon.
		if at := strings.IndexAny(trailer, ":="); at >= 0 {
			trailer = strings.TrimSpace(trailer[:at]) + ": " + strings.TrimSpace(trailer[at+1:])
		}
		trailers = append(trailers, trailer)
	}

	text = strings.TrimSpace(strings.TrimSpace(text) + "\n\n" + strings.Join(trailers, "\n"))
	message.Text = shell.Word(disk.PlainText(text))
	isForRebase := func(start string) bool { return strings.HasPrefix(text, start) }
	message.IsKept = message.IsKept || slices.ContainsFunc([]string{"fixup! ", "squash! ", "amend! "}, isForRebase)
	return message
}

// textOf returns what a file that git is given holds by the time of the commit.
func (c Commit) textOf(file shell.Word) shell.Word {
	e := c.effects
	path := file.In(c.WorkDir())
	if file == "-" || file == "/dev/stdin" {
		sources := e.filesFedTo(c.Command)
		if len(sources) != 1 {
			return cmp.Or(c.Input, shell.Unknown)
		}
		path = sources[0].Path
	}
	if !path.Known() {
		return shell.Unknown
	}

	var text shell.Word
	isKnown := false
	if e.setting.Mode != Replay {
		present, err := disk.ReadText(e.locate(path).Resolved, maxText)
		text = shell.Word(present)
		isKnown = err == nil
	}

	for _, write := range e.writesTo(path, c.Command) {
		if !write.KeepsRest {
			text = ""
		}
		text += cmp.Or(write.Text, shell.Unknown)
		isKnown = true
	}

	if !isKnown {
		return shell.Unknown
	}
	return text
}

// ConcludesMerge reports whether the commit ends a merge, a cherry-pick or their like, whose changes aren't new.
func (c Commit) ConcludesMerge() (bool, error) {
	for _, run := range c.effects.Git().CallsBefore(c.Command) {
		if run.Subcommand == "merge" && run.Parsed.Has("no-commit") && !run.Parsed.Has("squash") {
			return true, nil
		}
	}

	repo, top, _ := c.Checkout() // a repository that isn't known is taken to be at rest
	if top == "" {
		return false, nil
	}
	return repo.Unfinished()
}
