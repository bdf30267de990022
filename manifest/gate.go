package manifest

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// Gate is a rule that harness enforces. Each kind is one type, such as *[GitGate].
type Gate interface {
	Common() *GateCommon
}

// GateCommon holds the keys that every gate takes.
type GateCommon struct {
	Name    Name    `json:"name" stricter:"unknown" doc:"The rule that a refusal cites."`
	Kind    Kind    `json:"kind" stricter:"unknown" doc:"What the gate watches."`
	Mode    Mode    `json:"mode" default:"block" stricter:"later" doc:"What an objection does: nothing, go into the journal, tell the model, tell the user, ask the user, or refuse."`
	Hint    string  `json:"hint,omitempty" stricter:"neutral" doc:"Your own advice. It comes first, and replaces the gate's where that is generic."`
	OnError OnError `json:"on_error" default:"allow" stricter:"later" doc:"What happens to the call when the gate itself fails."`
	Agents  []Agent `json:"agents,omitempty" stricter:"more-or-all" doc:"Those it applies to: agent types, main-agent or subagents. By default, all."`
}

// Common returns g.
func (g *GateCommon) Common() *GateCommon { return g }

// Kind names a type of gate.
type Kind string

// kinds holds the struct type of each kind. The decoder, the schema and the policy diff read it.
var kinds = map[Kind]reflect.Type{}

// registerKind gives the type T its name in a manifest. Each kind's file calls it from init.
func registerKind[T any](name Kind) { kinds[name] = reflect.TypeFor[T]() }

func (Kind) values() []string { return texts(slices.Sorted(maps.Keys(kinds))) }

// newGate returns an empty gate of a kind.
func newGate(name Kind) Gate { return reflect.New(typeOfKind(name)).Interface().(Gate) }

// typeOfKind returns the struct type of a kind. One that this release doesn't know has the common keys alone.
func typeOfKind(name Kind) reflect.Type { return cmp.Or(kinds[name], reflect.TypeFor[GateCommon]()) }

// A contextChecker is a kind whose keys are right or wrong depending on the rest of the manifest.
type contextChecker interface {
	checkIn(m *Manifest, d *decoder)
}
