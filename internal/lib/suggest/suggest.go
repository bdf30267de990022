// Package suggest finds the word that someone probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/harness/harness/internal/lib/phrase"
)

// Nearest returns the candidate that word is a likely slip for.
func Nearest[S ~string](word S, candidates []S) (S, bool) {
	const longestSlip = 64
	if len(word) > longestSlip {
		return "", false
	}

	slip := fold(string(word))
	best, least := S(""), max(2, len(slip)/3)+1
	for _, candidate := range candidates {
		folded := fold(string(candidate))
		distance := levenshtein.ComputeDistance(slip, folded)
		if (len(slip) >= 3 && strings.HasPrefix(folded, slip)) || (len(folded) >= 4 && strings.HasPrefix(slip, folded)) {
			distance = min(distance, 2)
		}
		if distance < least && distance < len(slip) {
			best = candidate
			least = distance
		}
	}
	return best, best != ""
}

// Fix returns advice for a word that isn't among the candidates.
func Fix[S ~string](word S, candidates []S) string {
	if nearest, ok := Nearest(word, candidates); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of: " + phrase.List(candidates)
}

// fold removes the differences between naming conventions.
func fold(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(word, "_", ""), "-", ""))
}
