package frontmatter_test

import (
	"testing"

	"github.com/harness/harness/internal/lib/frontmatter"
)

func TestAKeysValueAndLines(t *testing.T) {
	for _, c := range []struct{ text, value, lines string }{
		{"---\nname: qa\n---\n", "qa", "name: qa\n"},
		{"---\r\nname: qa\r\n---\r\n", "qa", "name: qa\r\n"},
		{"---\n\"name\" : 'qa' # the tester\nmodel: x\n---", "qa", "\"name\" : 'qa' # the tester\n"},
		{"---\nname: >-\n  qa\n  # a note\n---\n", "qa", "name: >-\n  qa\n"},
		{"---\ndescription: use it: always\nname: qa\n---\n", "qa", "name: qa\n"},
		{"---\nname: [a, b]\n---\n", "", "name: [a, b]\n"},
		{"---\nmeta:\n  name: inner\n---\n", "", ""},
		{"---\n---\nname: in the body\n", "", ""},
		{"name: no front matter\n", "", ""},
	} {
		matter := frontmatter.Read(c.text)
		var lines string
		for _, key := range matter.Find("name") {
			lines += c.text[key.Start:key.End]
		}
		if value := matter.Value("name"); value != c.value || lines != c.lines {
			t.Errorf("%q: got %q in %q, want %q in %q", c.text, value, lines, c.value, c.lines)
		}
	}
}

func TestFences(t *testing.T) {
	for text, want := range map[string][2]bool{
		"---\na: b\n---\n":   {true, true},
		"\n---\na: b\n---\n": {false, true},
		"---\na: b\n":        {true, false},
		"":                   {false, false},
	} {
		if matter := frontmatter.Read(text); [2]bool{matter.AtTop, matter.Closed} != want {
			t.Errorf("%q: at the top %t, closed %t", text, matter.AtTop, matter.Closed)
		}
	}
}
