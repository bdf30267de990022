package gate

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/comments"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// maxSource is the size above which a file is taken for generated, and not read.
const maxSource = 4 << 20

type commentsGate struct{ *manifest.CommentsGate }

// prints holds, for each version of a file, a fingerprint of each comment line.
type prints map[content.Entry][]string

func (g commentsGate) printsFile(root string) string {
	return "comments-" + state.Key(string(g.Name)+"\x00"+root)
}

// scanner returns how a file's comments are found, or nil if the gate doesn't read it.
func (g commentsGate) scanner(file content.Path) *comments.Syntax {
	if !(fileSet{g.Paths, g.Except}).takes(file) {
		return nil
	}
	return comments.SyntaxOf(string(file))
}

func fingerprints(lines []comments.Line) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = state.Key(line.Text)
	}
	return keys
}

// keepBase keeps the comments of the files that aren't committed, since git won't have those versions.
func (g commentsGate) keepBase(c *call, b base) error {
	kept := prints{}
	for _, change := range b.Changes {
		if syntax := g.scanner(change.Path); syntax != nil && change.To.IsFile() {
			text, _ := disk.Read(filepath.Join(string(b.Root), string(change.Path)), maxSource) // nor is it read at the end
			kept[change.To] = fingerprints(syntax.Scan(text))
		}
	}
	return c.turn().Save(g.printsFile(string(b.Root)), jsonedit.Marshal(kept))
}

func (g commentsGate) atEnd(c *call, trees []worked) (*objection, error) {
	match, err := regexp.Compile(string(g.Match))
	if err != nil {
		return nil, err
	}
	var found []string
	for _, w := range trees {
		added, err := g.added(c, w)
		if err != nil {
			return nil, err
		}
		for _, change := range w.Changes {
			for _, line := range added[change.Path] {
				if match.MatchString(line.Text) || match.MatchString(line.Body) {
					found = append(found, fmt.Sprintf("%s:%d: %s", printable(c.shown(filepath.Join(w.Root, string(change.Path))), 200), line.Number, printable(line.Text, 120)))
				}
			}
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	const mostShown = 20
	if c.detail[event.Rule(g.Name)] = found[0]; len(found) > mostShown {
		found = append(found[:mostShown], fmt.Sprintf("and %d more", len(found)-mostShown))
	}
	return &objection{what: "this turn added comments that aren't allowed here:\n" + strings.Join(found, "\n") + "\n", instead: "Remove them before you end the turn."}, nil
}

// added returns the comment lines that a turn wrote and that are still there. A
// line that was there before, or that only moved between files, isn't among them.
func (g commentsGate) added(c *call, w worked) (map[content.Path][]comments.Line, error) {
	known, now := prints{}, map[content.Path][]comments.Line{}
	_ = json.Unmarshal(c.turn().Read(g.printsFile(w.Root)), &known) // a version that isn't known gives no finding
	var skipped []content.Path
	for _, change := range w.Changes {
		if !change.To.IsFile() || !(fileSet{g.Paths, g.Except}).takes(change.Path) {
			continue
		}
		text, err := disk.Read(filepath.Join(w.Root, string(change.Path)), maxSource)
		if syntax := g.scanner(change.Path); syntax == nil || err != nil {
			skipped = append(skipped, change.Path)
		} else {
			now[change.Path] = syntax.Scan(text)
			known[change.To] = fingerprints(now[change.Path])
		}
	}
	g.noteSkipped(c, skipped)
	if err := g.readStored(w, known); err != nil {
		return nil, err
	}
	written, removed := map[content.Path]map[string]int{}, map[string]int{}
	for _, edit := range w.Edits {
		if written[edit.Path] == nil {
			written[edit.Path] = map[string]int{}
		}
		for key, count := range known.growth(edit) {
			written[edit.Path][key] += count
		}
	}
	for _, change := range w.Changes {
		for key, count := range known.growth(change) {
			removed[key] += max(0, -count)
		}
	}
	added := map[content.Path][]comments.Line{}
	for _, change := range w.Changes {
		growth := known.growth(change)
		for _, line := range slices.Backward(now[change.Path]) {
			key := state.Key(line.Text)
			if growth[key]--; growth[key] < 0 || written[change.Path][key] <= 0 {
				continue
			}
			if removed[key]--; removed[key] < 0 {
				added[change.Path] = append(added[change.Path], line)
			}
		}
		slices.Reverse(added[change.Path])
	}
	return added, nil
}

// growth returns how many more of each comment a file has after a change.
func (p prints) growth(change content.Change) map[string]int {
	growth := map[string]int{}
	if _, known := p[change.From]; !known && change.From.IsFile() {
		return growth
	}
	for _, key := range p[change.To] {
		growth[key]++
	}
	for _, key := range p[change.From] {
		growth[key]--
	}
	return growth
}

// readStored adds the versions that only git has.
func (g commentsGate) readStored(w worked, known prints) error {
	var wanted []content.Entry
	syntaxes := map[content.Entry]*comments.Syntax{}
	for _, change := range slices.Concat(w.Changes, w.Edits) {
		for _, entry := range []content.Entry{change.From, change.To} {
			if _, has := known[entry]; !has && entry.IsFile() && g.scanner(change.Path) != nil {
				wanted, syntaxes[entry] = append(wanted, entry), g.scanner(change.Path)
			}
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	texts, err := w.tree.Stored(wanted, maxSource)
	for entry, text := range texts {
		known[entry] = fingerprints(syntaxes[entry].Scan(text))
	}
	return err
}

// noteSkipped names in the journal, once in a session for each extension, the files that weren't read.
func (g commentsGate) noteSkipped(c *call, files []content.Path) {
	files = slices.DeleteFunc(files, func(file content.Path) bool {
		first, _ := c.session.Claim("skipped-" + state.Key(string(g.Name)+"\x00"+filepath.Ext(string(file))))
		return !first
	})
	for chunk := range slices.Chunk(files, 5) {
		_ = journal.Of(c.store).Append(journal.Record{
			Time: c.now, Kind: journal.Notice, Event: c.Kind, Rule: event.Rule(g.Name), Detail: "not read, being of an unknown kind or too large: " + workflow.Named(chunk),
		})
	}
}
