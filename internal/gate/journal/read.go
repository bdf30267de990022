package journal

import (
	"bytes"
	"encoding/json"
	"iter"
	"os"
	"slices"
	"time"
)

// Decisions yields all that isn't a pass or a session, newest first.
func (j Journal) Decisions() iter.Seq[Record] { return j.newestFirst(decisions) }

// Passes yields the passes, newest first.
func (j Journal) Passes() iter.Seq[Record] { return j.newestFirst(passes) }

// Sessions yields the sessions, newest first.
func (j Journal) Sessions() iter.Seq[Record] { return j.newestFirst(sessions) }

// Passed returns the number of passes, without reading them.
func (j Journal) Passed() int {
	var size int64
	for _, path := range j.paths(passes) {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return int(size / passWidth)
}

// LastRun returns when the gate last recorded anything, or the zero time.
func (j Journal) LastRun() time.Time {
	var last time.Time
	for _, s := range []stream{passes, decisions, sessions} {
		for r := range j.newestFirst(s) {
			if r.Kind == Pause || r.Kind == Resume {
				continue
			}
			if r.Time.After(last) {
				last = r.Time
			}
			break
		}
	}
	return last
}

// Trimmed reports whether old records may have been dropped.
func (j Journal) Trimmed() bool {
	return slices.ContainsFunc(slices.Concat(j.paths(passes), j.paths(decisions)), func(path string) bool {
		_, err := os.Stat(path + older)
		return err == nil
	})
}

func (j Journal) paths(s stream) []string {
	if j.folder == "" {
		return nil
	}
	return []string{j.folder.Path(string(s)), j.folder.Path(string(s) + older)}
}

// newestFirst skips lines that are damaged.
func (j Journal) newestFirst(s stream) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for _, path := range j.paths(s) {
			for line := range linesBackward(path) {
				var r Record
				if json.Unmarshal(line, &r) == nil && r.Kind != "" && !yield(r) {
					return
				}
			}
		}
	}
}

// linesBackward reads no more of a file than its caller takes.
func linesBackward(path string) iter.Seq[[]byte] {
	const chunk = 16 << 10
	return func(yield func([]byte) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return
		}
		var rest []byte
		for end := info.Size(); end > 0; end -= chunk {
			block := make([]byte, min(end, chunk))
			if _, err := file.ReadAt(block, end-int64(len(block))); err != nil {
				return
			}
			lines := bytes.Split(append(block, rest[:min(len(rest), chunk)]...), []byte{'\n'})
			for _, line := range slices.Backward(lines[1:]) {
				if !yield(line) {
					return
				}
			}
			rest = lines[0]
		}
		yield(rest)
	}
}
