// Package frontmatter reads the keys between the two lines of --- that start a Markdown file. It says where each
// stands, so that one can be changed without touching the others.
package frontmatter

import (
	"strings"

	"github.com/goccy/go-yaml"
)

// Matter is the front matter of a text. Offsets count bytes of that text.
type Matter struct {
	// AtTop says that the text starts with the opening line, and Closed that there is a closing one.
	AtTop, Closed bool
	// End is where the closing line starts.
	End int

	text string
	keys []Key
}

// Key is a top-level key, with the indented lines that continue its value.
type Key struct {
	Name       string
	Start, End int
}

// Read finds the front matter of a text that has no byte order mark.
func Read(text string) Matter {
	matter := Matter{text: text}
	opened := false
	end := 0

	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		content := strings.TrimSpace(line)
		last := len(matter.keys) - 1

		switch {
		case content == "---" && opened:
			matter.Closed = true
			matter.End = start
			return matter
		case content == "---":
			opened = true
			matter.AtTop = start == 0
		case !opened, content == "", content[0] == '#':
		case line[0] != ' ':
			name, _, _ := strings.Cut(line, ":")
			matter.keys = append(matter.keys, Key{strings.Trim(name, ` "'`), start, end})
		case last >= 0 && matter.keys[last].End == start:
			matter.keys[last].End = end
		}
	}
	return matter
}

// Find returns each place where a key is written.
func (m Matter) Find(name string) []Key {
	var found []Key
	for _, key := range m.keys {
		if key.Name == name {
			found = append(found, key)
		}
	}
	return found
}

// Value returns what a key is first set to. It is empty unless that is a single value which YAML can read.
func (m Matter) Value(name string) string {
	keys := m.Find(name)
	if len(keys) == 0 {
		return ""
	}
	var values map[string]string
	if yaml.Unmarshal([]byte(m.text[keys[0].Start:keys[0].End]), &values) != nil {
		return ""
	}
	return strings.TrimSpace(values[name])
}
