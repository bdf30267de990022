package rules

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/turn"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/comments"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.CommentsGate) engine.Rule {
		return engine.TurnEnd{Rule: commentsRule{g}, Keys: &g.TurnGate}
	})
}

// commentsRule objects to comment lines that a turn has added.
type commentsRule struct{ *manifest.CommentsGate }

// maxSource is the size above which a file is taken for generated, and not read.
const maxSource = 4 << 20

// commentKeys holds, for each version of a file, a fingerprint of each comment line.
type commentKeys map[content.Entry][]string

// keysFile, in a turn's state, has the commentKeys of a work tree's base. The session's state has the latest copy.
func (r commentsRule) keysFile(root string) string {
	return "comments-" + state.Key(string(r.Name)+"\x00"+root)
}

func (r commentsRule) covers(file content.Path) bool {
	return effects.FileSet{Paths: r.Paths, Except: r.Except}.Has(file)
}

// syntaxOf returns how a file's comments are found, or nil if the gate doesn't read it.
func (r commentsRule) syntaxOf(file content.Path) *comments.Syntax {
	if !r.covers(file) {
		return nil
	}
	return comments.SyntaxOf(string(file))
}

func keysOf(lines []comments.Line) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = state.Key(line.Text)
	}
	return keys
}

// KeepBase keeps the comments of the files that aren't committed, since git won't have those versions. It reads only
// those that the session's last turn didn't have.
func (r commentsRule) KeepBase(f *engine.Facts, base turn.Base) error {
	name := r.keysFile(string(base.Root))
	earlier, _ := state.Load[commentKeys](f.Memory, name) // without them, every file is read
	kept := commentKeys{}
	for _, change := range base.Changes {
		// What was too much to read for its id is too much to read for its comments.
		if !change.To.IsFile() || change.To.IsStamp() {
			continue
		}
		if keys, known := earlier[change.To]; known {
			kept[change.To] = keys
		} else if syntax := r.syntaxOf(change.Path); syntax != nil {
			// A file that can't be read now isn't read at the end of the turn either.
			text, _ := disk.Read(filepath.Join(string(base.Root), string(change.Path)), maxSource)
			kept[change.To] = keysOf(syntax.Scan(text))
		}
	}
	encoded := jsonedit.Marshal(kept)
	return errors.Join(f.Turn.Memory.Save(name, encoded), f.Memory.Save(name, encoded))
}

func (r commentsRule) JudgeTurn(f *engine.Facts, work []turn.Work) (*engine.Objection, error) {
	match, err := regexp.Compile(string(r.Match))
	if err != nil {
		return nil, err
	}
	var found []string
	for _, w := range work {
		added, err := r.addedComments(f, w)
		if err != nil {
			return nil, err
		}
		for _, change := range w.Changes {
			name := phrase.Printable(f.Repository.Shown(filepath.Join(w.Tree.Root, string(change.Path))), 200)
			for _, line := range added[change.Path] {
				if isUnwanted(match, line) {
					found = append(found, fmt.Sprintf("%s:%d: %s", name, line.Number, phrase.Printable(line.Text, 120)))
				}
			}
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	const mostShown = 20
	if len(found) > mostShown {
		found = append(found[:mostShown], fmt.Sprintf("and %d more", len(found)-mostShown))
	}
	return &engine.Objection{
		What:    "this turn added comments that aren't allowed here:\n" + strings.Join(found, "\n") + "\n",
		Instead: "Remove them before you end the turn.",
		Detail:  found[0],
	}, nil
}

// isUnwanted reports whether a comment line matches. A directive does only if the expression names words of it, as noqa
// does, and doesn't if it would match any words of that shape, as .* does.
func isUnwanted(match *regexp.Regexp, line comments.Line) bool {
	matches := func(change func(rune) rune) bool {
		return match.MatchString(strings.Map(change, line.Text)) || match.MatchString(strings.Map(change, line.Body))
	}
	same := func(char rune) rune { return char }
	nextLetter := func(char rune) rune {
		if unicode.IsLetter(char) && unicode.IsLetter(char+1) {
			return char + 1
		}
		return char
	}
	return matches(same) && (!line.IsDirective || !matches(nextLetter))
}

// addedComments returns the comment lines that a turn wrote and that are still there. A line that was there before, or
// that only moved between files, isn't among them.
func (r commentsRule) addedComments(f *engine.Facts, w turn.Work) (map[content.Path][]comments.Line, error) {
	kept, err := state.Load[commentKeys](f.Turn.Memory, r.keysFile(w.Tree.Root))
	if err != nil {
		return nil, err
	}
	known := commentKeys{}
	maps.Copy(known, kept)
	present := r.readPresent(f, w, known)
	if err := r.readCommitted(w, known); err != nil {
		return nil, err
	}
	written := map[content.Path]map[string]int{}
	for _, edit := range w.Edits {
		if written[edit.Path] == nil {
			written[edit.Path] = map[string]int{}
		}
		for key, count := range known.growth(edit) {
			written[edit.Path][key] += count
		}
	}
	removed := map[string]int{}
	for _, change := range w.Changes {
		for key, count := range known.growth(change) {
			removed[key] += max(0, -count)
		}
	}
	added := map[content.Path][]comments.Line{}
	for _, change := range w.Changes {
		growth := known.growth(change)
		// Of equal lines in a file, the last are taken for the new ones.
		for _, line := range slices.Backward(present[change.Path]) {
			key := state.Key(line.Text)
			growth[key]--
			if growth[key] < 0 || written[change.Path][key] <= 0 {
				continue
			}
			removed[key]--
			if removed[key] < 0 {
				added[change.Path] = append(added[change.Path], line)
			}
		}
		slices.Reverse(added[change.Path])
	}
	return added, nil
}

// growth returns how many more of each comment a file has after a change.
func (k commentKeys) growth(change content.Change) map[string]int {
	growth := map[string]int{}
	if _, known := k[change.From]; !known && change.From.IsFile() {
		return growth
	}
	for _, key := range k[change.To] {
		growth[key]++
	}
	for _, key := range k[change.From] {
		growth[key]--
	}
	return growth
}

// readPresent returns the comments of the changed files as they are now, and adds those versions to known.
func (r commentsRule) readPresent(f *engine.Facts, w turn.Work, known commentKeys) map[content.Path][]comments.Line {
	present := map[content.Path][]comments.Line{}
	var skipped []content.Path
	for _, change := range w.Changes {
		if !change.To.IsFile() || !r.covers(change.Path) {
			continue
		}
		syntax := comments.SyntaxOf(string(change.Path))
		text, err := disk.Read(filepath.Join(w.Tree.Root, string(change.Path)), maxSource)
		if syntax == nil || err != nil || change.From.IsStamp() {
			skipped = append(skipped, change.Path)
			continue
		}
		present[change.Path] = syntax.Scan(text)
		known[change.To] = keysOf(present[change.Path])
	}
	r.noteSkipped(f, skipped)
	return present
}

// readCommitted adds to known the versions that only git has.
func (r commentsRule) readCommitted(w turn.Work, known commentKeys) error {
	var wanted []content.Entry
	syntaxes := map[content.Entry]*comments.Syntax{}
	for _, change := range slices.Concat(w.Changes, w.Edits) {
		syntax := r.syntaxOf(change.Path)
		for _, entry := range []content.Entry{change.From, change.To} {
			if _, has := known[entry]; !has && entry.IsFile() && syntax != nil {
				wanted = append(wanted, entry)
				syntaxes[entry] = syntax
			}
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	texts, err := w.Tree.Stored(wanted, maxSource)
	for entry, text := range texts {
		known[entry] = keysOf(syntaxes[entry].Scan(text))
	}
	return err
}

// noteSkipped names in the journal, once in a session for each extension, the files that weren't read.
func (r commentsRule) noteSkipped(f *engine.Facts, files []content.Path) {
	files = slices.DeleteFunc(files, func(file content.Path) bool {
		first, err := f.Memory.Claim("skipped-" + state.Key(string(r.Name)+"\x00"+filepath.Ext(string(file))))
		return err != nil || !first
	})
	for some := range slices.Chunk(files, 5) {
		f.Notice(event.Rule(r.Name), "not read, being of an unknown kind or too large: "+content.Named(some))
	}
}
