package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/mask"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/phrase"
)

// judgeWriteOfPlaceholder keeps a file that the model has read masked from being written back that way.
func judgeWriteOfPlaceholder(f *engine.Facts) (*engine.Objection, error) {
	var inCall []string
	for _, text := range f.Call.Input.Texts {
		inCall = append(inCall, mask.Placeholders(text)...)
	}
	if inCall = append(inCall, mask.Placeholders(f.Call.Command+f.Call.Patch)...); len(inCall) == 0 {
		return nil, nil
	}

	files, err := f.Effects.Files()
	for _, file := range files {
		for _, placeholder := range placeholdersWritten(f, file, inCall) {
			if !strings.Contains(file.PresentText(), placeholder) {
				return objectionToPlaceholder(f, file, placeholder), err
			}
		}
	}
	return nil, err
}

// placeholdersWritten returns those that go into a file, given all that the call holds. The text of a script, such as
// sed's or jq's, isn't read further.
func placeholdersWritten(f *engine.Facts, file effects.File, inCall []string) []string {
	switch {
	case !file.Writes():
		return nil
	case file.InPlace || file.ByInlineCode:
		return inCall
	case file.IsWrittenByHand():
		return mask.Placeholders(file.WrittenText())
	}

	var written []string
	for _, command := range f.Effects.Line().Commands {
		if command.Replaces == file.Path && command.Row().Reader != program.Search {
			written = append(written, mask.Placeholders(command.String())...)
		}
	}
	return written
}

func objectionToPlaceholder(f *engine.Facts, file effects.File, placeholder string) *engine.Objection {
	name := f.Repository.Root.Shown(cmp.Or(file.Resolved(), fspath.Path(file.Path.String())))
	return &engine.Objection{
		What: fmt.Sprintf("%s would write %s into %s, in the place of the secret that it hides.",
			file.Actor(), phrase.Quoted(placeholder), phrase.Quoted(name)),
		Instead: "Change only the other lines, or have a command copy the value without printing it.",
		Detail:  fmt.Sprintf("write a placeholder into %s, by %s", name, file.Actor()),
	}
}
