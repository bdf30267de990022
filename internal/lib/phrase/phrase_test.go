package phrase_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/phrase"
)

func TestPrintable(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"white space", " a\n\tb \r\n", "a b"},
		{"just short enough", "éééééééé", "éééééééé"},
		{"too long", "ééééééééé", "éééééééé…"},
		{"an escape sequence", "\x1b[2Ja", "\uFFFD[2Ja"},
		{"a change of direction", "a\u202eb", "a\uFFFDb"},
		{"invalid UTF-8", "a\xffb", "a\uFFFDb"},
	} {
		if got := phrase.Printable(c.text, 8); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestHarmlessKeepsOnlyLineEnds(t *testing.T) {
	if got := phrase.Harmless("a\nb\rc\x1b\u202e"); got != "a\nb\uFFFDc\uFFFD\uFFFD" {
		t.Errorf("got %q", got)
	}
}

func TestLastLines(t *testing.T) {
	for _, c := range []struct{ name, output, want string }{
		{"colours", "\x1b[1;31mFAIL\x1b[0m\ta\n", "FAIL\ta"},
		{"a window title", "\x1b]0;title\adone", "done"},
		{"a progress bar", "10%\r50%\r100%\r\nok", "100%\nok"},
		{"a bell", "a\ab", "ab"},
		{"many lines", "first\n" + strings.Repeat("x\n", 40), strings.Repeat("x\n", 39) + "x"},
		{"a long line", "first" + strings.Repeat("é", 4000), strings.Repeat("é", 4000)},
	} {
		if got := phrase.LastLines([]byte(c.output)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestFirstFew(t *testing.T) {
	for names, want := range map[string]string{
		"": "", "a b c d e": "a, b, c, d, e", "a b c d e f g": "a, b, c, d, e and 2 more",
	} {
		if got := phrase.FirstFew(strings.Fields(names)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCount(t *testing.T) {
	for n, want := range map[int]string{
		0: "0 calls", 1: "1 call", 999: "999 calls", 1000: "1,000 calls", 12_003_040: "12,003,040 calls",
	} {
		if got := phrase.Count(n, "call"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
