package textsearch_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/textsearch"
)

func joinedAtRandom(source *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range source.IntN(most) + 1 {
		text.WriteString(pieces[source.IntN(len(pieces))])
	}
	return text.String()
}

func TestLinesAreThoseThatRegexpMatches(t *testing.T) {
	source := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		expression := joinedAtRandom(source, 5, "ab", "b", "É", "(?i)", "|", "a?", "[ab]", "(ab|ba)", "(b.)+", "^", "$", `\b`, "b{2}", "@", "c*")
		text := joinedAtRandom(source, 30, "a", "b", "ab", "B", "é", "É", "\n", "\r\n", " ", "`", "@")
		plain, err := regexp.Compile(expression)
		if err != nil {
			continue
		}
		var want []textsearch.Line
		for i, line := range slices.Collect(strings.Lines(text)) {
			if line = strings.TrimRight(line, "\r\n"); plain.MatchString(line) {
				want = append(want, textsearch.Line{Number: i + 1, Text: line})
			}
		}
		compiled, err := textsearch.Compile(expression)
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Collect(compiled.Lines(text)); !slices.Equal(got, want) {
			t.Fatalf("%q in %q: got %v, want %v", expression, text, got, want)
		}
		if why := textsearch.WhyNoMatch(expression, true); why != "" && len(want) > 0 {
			t.Fatalf("%q matches %q, although %s", expression, text, why)
		}
	}
}

func TestExpressionsThatMatchNothing(t *testing.T) {
	for expression, want := range map[string]string{
		"\bdrop": "backspace", `a\nb`: "line break", `a^b`: "before ^", `(a$b|c^d)`: "after $", `[^\s\S]`: "empty class",
		`a\n?b`: "", `a|b\n`: "", `\s*^a`: "", `a$\s*`: "", `\bdrop`: "",
	} {
		if got := textsearch.WhyNoMatch(expression, true); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q: got %q, want %q", expression, got, want)
		}
	}
}
