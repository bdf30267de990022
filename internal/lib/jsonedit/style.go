package jsonedit

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
)

// style is how a file is laid out.
type style struct {
	newline, unit, colon, comma string
	oneLine                     bool
}

func detectStyle(d *Document) style {
	s := style{newline: disk.LineEnd(d.source), unit: "  ", colon: ": ", comma: " "}
	members := d.Root.Members()
	if len(members) == 0 {
		return s
	}

	s.oneLine = !strings.Contains(d.Root.text, "\n")
	if members[0].colon == ":" {
		s.colon = ":"
		s.comma = ""
	}

	for _, member := range members {
		if strings.Contains(member.before, "\n") {
			s.unit = strings.TrimPrefix(member.indent(), d.Root.indent())
			break
		}
	}
	return s
}

// render lays out a value that starts on a line with the given indentation.
func (s style) render(value json.RawMessage, indent string, spread bool) string {
	var indented bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(value), "", "\t"); err != nil {
		panic("jsonedit: the value to add is not JSON: " + err.Error())
	}

	var out strings.Builder
	for i, line := range strings.Split(indented.String(), "\n") {
		text := strings.TrimLeft(line, "\t")
		if spread && i > 0 {
			out.WriteString(s.newline + indent + strings.Repeat(s.unit, len(line)-len(text)))
		}
		if key, rest, ok := cutKey(text); ok {
			text = key + s.colon + rest
		}
		out.WriteString(text)
		if !spread && strings.HasSuffix(text, ",") {
			out.WriteString(s.comma)
		}
	}
	return out.String()
}

// cutKey splits a line of indented JSON after its key, if it has one.
func cutKey(line string) (key, rest string, ok bool) {
	if !strings.HasPrefix(line, `"`) {
		return "", "", false
	}
	end := 1
	for ; line[end] != '"'; end++ {
		if line[end] == '\\' {
			end++
		}
	}
	rest, ok = strings.CutPrefix(line[end+1:], ": ")
	return line[:end+1], rest, ok
}
