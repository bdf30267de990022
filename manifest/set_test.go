package manifest_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/harness/harness/manifest"
)

func TestSetChangesOnlyTheValue(t *testing.T) {
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	saved := map[string]func(string) string{
		"plain": func(text string) string { return text + "\n" }, "unended": func(text string) string { return text }, "UTF-16": utf16,
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text+"\n", "\n", "\r\n") },
	}
	// Each text is what follows "gates:", with «before|after» where it changes.
	for _, c := range []struct{ key, value, text string }{
		{"gates.a.mode", "off", "\n- name: a # é\n  mode: «'warn'|off»  # why\n  kind: git"},
		{"gates.a.mode", "off", " [{name: b, kind: git, mode: warn}, {hint: é, name: a, kind: git, mode: «warn|off»}]"},
		{"gates.a.mode", "off", "\n- name: a\n  kind: git«|\n  mode: off»\n# b\n- {name: b, kind: git}"},
		{"gates.a.b.mode", "ask", "\n- {name: a, kind: git}\n- {name: a.b, kind: git, mode: «warn|ask»}"},
		{"gates.a.hint", "no: #1", "\n- name: a\n  kind: git\n  hint: «old|\"no: #1\"»"},
		{"gates.a.agents", "[qa, coder]", "\n- name: a\n  kind: git\n  agents: «[scout]|[qa, coder]»"},
	} {
		head, rest, _ := strings.Cut("version: 1\ngates:"+c.text, "«")
		change, tail, _ := strings.Cut(rest, "»")
		before, after, _ := strings.Cut(change, "|")
		for how, save := range saved {
			got, err := set([]byte(save(head+before+tail)), c.key, c.value)
			if want := save(head + after + tail); err != nil || string(got) != want {
				t.Errorf("%s: got %q, %v\nwant %q", how, got, err, want)
			}
		}
	}
}

func TestSetLeavesWhatSharesAnAnchor(t *testing.T) {
	const text = "version: 1\ngates:\n- {name: a, kind: git, mode: &m warn}\n- {name: b, kind: git, mode: *m}\n"
	if got, err := set([]byte(text), "gates.a.mode", "off"); err == nil {
		t.Errorf("got %q", got)
	}
	if got, err := set([]byte(text), "gates.b.mode", "off"); err != nil || string(got) != strings.Replace(text, "*m", "off", 1) {
		t.Errorf("got %q, %v", got, err)
	}
}

func set(content []byte, key, value string) ([]byte, error) {
	m, err := manifest.Parse(manifest.FileName, content)
	if err != nil {
		return nil, err
	}
	return m.Set(key, value)
}
