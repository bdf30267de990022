package app

import (
	"time"

	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/store/state"
)

// Account is the result of why.
type Account struct {
	// Decisions are the latest, newest first, with the failures and pauses among them.
	Decisions []journal.Record `json:"decisions"`
	Passed    int              `json:"passed"`
	// LastRun is when the gate last recorded anything. It is absent if it never has.
	LastRun time.Time `json:"last_run,omitzero"`
	// Armed is the number of gates in force.
	Armed int `json:"armed"`
}

func (a App) journal() journal.Journal { return journal.Of(state.Project(a.root)) }

// Why returns the last decisions.
func (a App) Why(count int) Account {
	log := a.journal()
	account := Account{
		Decisions: []journal.Record{},
		Passed:    log.Passed(),
		LastRun:   log.LastRun(),
		Armed:     len(armedIn(a.inForce())),
	}
	for record := range log.Decisions() {
		if len(account.Decisions) == count {
			break
		}
		account.Decisions = append(account.Decisions, record)
	}
	return account
}
