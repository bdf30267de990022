package yamltree

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestReadResolvesAliasesAndKeepsPlaces(t *testing.T) {
	root, faults := Read("a.yaml", []byte("x: &base {mode: warn, size: 1.10}\r\nlist:\r\n  - {<<: *base, name: a.b, mode: ask}\r\n"))
	if len(faults) > 0 {
		t.Fatal(faults)
	}

	values, isWhole := root.Along("list.a.b.mode")
	if !isWhole || values[2].Text != "ask" || values[2].Place.String() != "a.yaml:3:34" {
		t.Errorf("the mode is %+v", values[len(values)-1])
	}
	if got, want := string(root.Child("list").JSON()), `[{"mode":"ask","name":"a.b","size":1.10}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReadSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "1:1: the manifest is empty",
		"a: 1\na: 2":             `2:1: "a" is already set on line 1`,
		"a: *.md":                "read as an alias",
		"a: !x y":                "read as a YAML tag",
		"a: 1\n---\nb: 2":        "second YAML document",
		"a: \xE9":                "1:4: this character is not valid",
		"a:\n\u00A0 b: 1":        "2:1: a no-break space",
		"a:\u00A01\nb: 2":        "1:1: a no-break space after a key",
		"<<<<<<< ours\n":         "merge conflict marker",
		strings.Repeat("[", 300): "nest more than 256 deep",
	} {
		if _, faults := Read("a.yaml", []byte(text)); !strings.Contains(faults.Error(), want) {
			t.Errorf("%.20q: got %q, want %q", text, faults.Error(), want)
		}
	}
}

func TestAnEditChangesNothingElse(t *testing.T) {
	set := func(path, spelling string) func(*Draft) bool {
		return func(d *Draft) bool { return d.Set(strings.Split(path, "."), spelling, ReadValue(spelling)) }
	}
	item := FromJSON(gjson.Parse(`{"name": "b", "run": "it's #1", "args": [1, true, null]}`))
	appendItem := func(d *Draft) bool { return d.Append("l", item) }
	const itemText = "- name: b\n  run: 'it''s #1'\n  args: [1, true, null]\n"

	for _, c := range []struct {
		before string
		edit   func(*Draft) bool
		after  string
	}{
		{"a: 1 # one\nb: 2\n", set("a", "x"), "a: x # one\nb: 2\n"},
		{"\uFEFFa: 1\r\n", set("b.c", "2"), "\uFEFFa: 1\r\nb: {c: 2}\r\n"},
		{"l: [{name: a}, {name: b}]", set("l.a.on", "true"), "l: [{name: a, on: true}, {name: b}]"},
		{"a:\n  - x # why\n  - y\n", set("a", "[z]"), "a: [z]\n# why\n"},
		{"l:\n- name: a\n# End.\n", appendItem, "l:\n- name: a\n" + itemText + "# End.\n"},
		{"l:\n- name: a\n- name: c\n", func(d *Draft) bool { return d.Splice("l", d.Root.Child("l").Child("a")) }, "l:\n- name: c\n"},
		{"l: [a, # Of a.\n  b]\n", func(d *Draft) bool { d.Unfold("l"); return true }, "l:\n  # Of a.\n  - a\n  - b\n"},
	} {
		d, err := NewDraft("a.yaml", []byte(c.before))
		if err != nil || !c.edit(d) {
			t.Fatalf("%q can't be edited: %v", c.before, err)
		}
		if got, err := d.Bytes(); string(got) != c.after {
			t.Errorf("%q: got %q, want %q (%v)", c.before, got, c.after, err)
		}
	}
}

func TestAValueThatAnAliasSharesIsNotEdited(t *testing.T) {
	const text = "a: &shared {x: 1}\nb: *shared\n"
	d, err := NewDraft("a.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}

	isSet := d.Set([]string{"a", "x"}, "2", ReadValue("2"))
	if got, _ := d.Bytes(); isSet || string(got) != text {
		t.Errorf("the edit gave %q", got)
	}
}
