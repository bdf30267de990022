package app

import (
	"cmp"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/journal"
)

// SecretTotal says in how many results a secret was hidden, and in how many it reached the model.
type SecretTotal struct {
	Name    string    `json:"name"`
	Hidden  int       `json:"hidden"`
	Exposed int       `json:"exposed"`
	Last    time.Time `json:"last"`
}

// secretTotals puts those first that have reached the model.
func secretTotals(entries []Entry) []SecretTotal {
	totals := []SecretTotal{}
	indexes := map[string]int{}
	for _, entry := range entries {
		if entry.Kind != journal.Hidden && entry.Kind != journal.Exposed {
			continue
		}
		if _, isListed := indexes[entry.Detail]; !isListed {
			indexes[entry.Detail] = len(totals)
			totals = append(totals, SecretTotal{Name: entry.Detail})
		}

		total := &totals[indexes[entry.Detail]]
		if entry.Kind == journal.Hidden {
			total.Hidden++
		} else {
			total.Exposed++
		}
		if entry.Time.After(total.Last) {
			total.Last = entry.Time
		}
	}

	slices.SortFunc(totals, func(a, b SecretTotal) int {
		return cmp.Or(cmp.Compare(b.Exposed, a.Exposed), cmp.Compare(b.Hidden, a.Hidden), cmp.Compare(a.Name, b.Name))
	})
	return totals
}
