// Package suggest finds the word that someone probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that word is a likely slip for.
func Nearest(word string, candidates []string) (string, bool) {
	const longestSlip = 64
	if len(word) > longestSlip {
		return "", false
	}

	word = fold(word)
	best, least := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		folded := fold(candidate)
		distance := levenshtein.ComputeDistance(word, folded)
		if (len(word) >= 3 && strings.HasPrefix(folded, word)) || (len(folded) >= 4 && strings.HasPrefix(word, folded)) {
			distance = min(distance, 2)
		}
		if distance < least && distance < len(word) {
			best = candidate
			least = distance
		}
	}
	return best, best != ""
}

// Fix returns advice for a word that isn't among the candidates.
func Fix(word string, candidates []string) string {
	if nearest, ok := Nearest(word, candidates); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of: " + strings.Join(candidates, ", ")
}

// fold removes the differences between naming conventions.
func fold(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(word, "_", ""), "-", ""))
}
