package state

import (
	"maps"
	"strings"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
)

const pausesFile = "pauses.json"

// AllRules stands for every rule in [Pauses].
const AllRules event.Rule = "*"

// Pauses holds when each paused rule comes back.
type Pauses map[event.Rule]time.Time

// Pauses returns those of a project's pauses that still last. With an error, there are none.
func (f Folder) Pauses(now time.Time) (Pauses, error) {
	pauses, err := Load[Pauses](f, pausesFile)
	if pauses == nil {
		return Pauses{}, err
	}
	maps.DeleteFunc(pauses, func(_ event.Rule, until time.Time) bool { return !until.After(now) })
	return pauses, nil
}

// ChangePauses lets change edit the project's pauses, and stores them. On a full disk it takes the reserve's room.
func (f Folder) ChangePauses(now time.Time, change func(Pauses)) error {
	if f.Writable() != nil {
		ReleaseReserve()
	}
	unlock, err := f.Lock("pauses", 5*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	pauses, _ := f.Pauses(now) // a file that can't be read is replaced
	change(pauses)
	if len(pauses) == 0 {
		return f.Remove(pausesFile)
	}
	return f.Save(pausesFile, jsonedit.Marshal(pauses))
}

// Cover reports whether a rule is paused: by name, or with all.
func (p Pauses) Cover(rule event.Rule) bool { return p.Name(rule) || !p[AllRules].IsZero() }

// Name reports whether a rule is paused itself, or as part of its gate. Only that turns off a gate that saves points,
// which stops nothing, and is needed most while the others are off.
func (p Pauses) Name(rule event.Rule) bool {
	whole, _, _ := strings.Cut(string(rule), "/")
	return !p[rule].IsZero() || !p[event.Rule(whole)].IsZero()
}
