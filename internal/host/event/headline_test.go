package event_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/scratch"
)

func TestWithHeadline(t *testing.T) {
	const lead = "harness refused this (rule=r): "
	words, name := strings.Repeat("word ", 40), strings.Repeat("é", 200)
	for _, c := range []struct{ name, message, headlineEnds, rest string }{
		{"a short one", lead + "no.\nAsk.", "no.", "Ask."},
		{"a long command", lead + "`echo " + words + "` is no good.\nAsk.", "…` is no good.", "Ask."},
		{"a second sentence", lead + "no. `a. b` " + words + "end.", "no.", "`a. b` " + words + "end."},
		{"a long name", lead + "it takes `" + name + "` away.", "é` away.", "In full: it takes `" + name + "` away."},
		{"a long clause", lead + "it failed: " + words + "end.", "it failed.", "In full: it failed: " + words + "end."},
	} {
		headline, rest, _ := strings.Cut(event.WithHeadline(c.message), "\n")
		if !strings.HasPrefix(headline, lead) || !strings.HasSuffix(headline, c.headlineEnds) || rest != c.rest {
			t.Errorf("%s: got %q, and then %q", c.name, headline, rest)
		}
	}
}

func TestAnyHeadlineFits(t *testing.T) {
	scratch.SeedProperties(t)
	parts := rapid.SampledFrom([]string{"harness: ", "`", ". ", ", ", " ", "é", "\xff", strings.Repeat("long", 30), "a few words "})
	rapid.Check(t, func(t *rapid.T) {
		message := event.WithHeadline(strings.Join(rapid.SliceOfN(parts, 10, 80).Draw(t, "parts"), ""))
		if headline, _, _ := strings.Cut(message, "\n"); utf8.RuneCountInString(headline) > event.LongestHeadline {
			t.Fatalf("too long: %q", headline)
		}
		if again := event.WithHeadline(message); again != message {
			t.Fatalf("%q became %q", message, again)
		}
	})
}
