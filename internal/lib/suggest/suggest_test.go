package suggest_test

import (
	"testing"

	"github.com/harness/harness/internal/lib/suggest"
)

func TestNearest(t *testing.T) {
	candidates := []string{"mode", "model", "on_error", "PreToolUse", "description", "id"}
	for _, c := range []struct{ name, word, want string }{
		{"a missing letter", "on_eror", "on_error"},
		{"swapped letters", "on_erorr", "on_error"},
		{"another naming convention", "pre-tool-use", "PreToolUse"},
		{"an abbreviation", "desc", "description"},
		{"a longer form", "descriptionOfTheGate", "description"},
		{"the nearer of two", "models", "model"},
		{"an unrelated word", "timeout", ""},
		{"a short word with no letter in common", "xy", ""},
		{"no word", "", ""},
	} {
		if got, ok := suggest.Nearest(c.word, candidates); got != c.want || ok != (c.want != "") {
			t.Errorf("%s: got %q and %t, want %q", c.name, got, ok, c.want)
		}
	}
}

func TestFixListsTheChoicesWhenNoneIsNear(t *testing.T) {
	for word, want := range map[string]string{"blok": `did you mean "block"?`, "silent": "use one of: warn, block"} {
		if got := suggest.Fix(word, []string{"warn", "block"}); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
