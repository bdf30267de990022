package stake

import "testing"

func TestWhichUncommittedLinesSurvive(t *testing.T) {
	const committed = "import a\nfunc old() {}\n"
	const saved = committed + "total := price * count\nreturn total + tax\n"
	for name, c := range map[string]struct {
		later       string
		allowsEdits bool
		surviving   int
	}{
		"appended to":        {later: saved + "more\n", surviving: 2},
		"formatted":          {later: committed + "total:=price*count; return total+tax\r\n", surviving: 2},
		"one line left":      {later: "return total + tax\n", surviving: 1},
		"written over":       {later: "done\n"},
		"reset, then edited": {later: committed + "log(started)\n", allowsEdits: true},
		"emptied":            {},
	} {
		added, surviving := survivors([]byte(saved), []byte(committed), []byte(c.later), c.allowsEdits)
		if added != 2 || surviving != c.surviving {
			t.Errorf("%s: %d of %d lines survive, want %d of 2", name, surviving, added, c.surviving)
		}
	}
}

func TestALineSurvivesTheChangeOfAWord(t *testing.T) {
	saved, later := []byte("send(user, subject, body)\n"), []byte("send(member, subject, body)\n")
	for allowsEdits, want := range map[bool]int{true: 1, false: 0} {
		if _, surviving := survivors(saved, nil, later, allowsEdits); surviving != want {
			t.Errorf("with edits %t, %d lines survive, want %d", allowsEdits, surviving, want)
		}
	}
}

func TestWhatAFormatterChooses(t *testing.T) {
	const original = "f('a', b)\n"
	for other, want := range map[string]bool{
		"f(\n\t\"a\",\n\tb,\n);\n": true,
		"\ufefff('a', b)\r\n":      true,
		"f('a', c)\n":              false,
		"f('a', -b)\n":             false,
	} {
		if got := differInLayout([]byte(original), []byte(other)); got != want {
			t.Errorf("%q differs only in layout: %t, want %t", other, got, want)
		}
	}
}
