package replay

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/recorded"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// reasonOf returns the first line of a ruling's objection. What that quotes of the call may be a secret, so a quotation
// keeps only the words that the call's record or the gate's own keys have.
func reasonOf(p *policy.Policy, ruling engine.Ruling, detail string) string {
	known := strings.Fields(detail)
	for _, g := range p.Gates {
		if g.Common().Name == ruling.Gate.Name {
			known = append(known, strings.FieldsFunc(string(jsonedit.Marshal(g.Gate)), endsWord)...)
		}
	}
	for _, word := range strings.Fields(detail) {
		known = append(known, strings.FieldsFunc(word, endsWord)...)
	}

	headline, _, _ := strings.Cut(ruling.Decision.What(), "\n")
	parts := strings.Split(headline, "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = onlyKnown(parts[i], known)
	}
	return recorded.OneLine(strings.Join(parts, "`"))
}

func endsWord(char rune) bool { return strings.ContainsRune(` "',[]`, char) }

func onlyKnown(quotation string, known []string) string {
	words := strings.Fields(quotation)
	for i, word := range words {
		// A path may be shown from the project's root, and recorded as it was written.
		isKnown := slices.ContainsFunc(known, func(other string) bool {
			return other == word || strings.HasSuffix(strings.TrimSuffix(other, "/"), "/"+word)
		})
		if !isKnown {
			words[i] = "…"
		}
	}
	return strings.Join(slices.Compact(words), " ")
}
