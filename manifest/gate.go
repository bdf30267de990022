package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/tidwall/gjson"
)

// Gate is a rule that harness enforces. Each kind is one type, such as *[GitGate].
type Gate interface {
	Common() *GateCommon
}

// GateCommon holds the keys that every gate takes.
type GateCommon struct {
	Name    Name    `json:"name" doc:"The rule that a refusal cites."`
	Kind    Kind    `json:"kind" doc:"What the gate watches."`
	Mode    Mode    `json:"mode" default:"block" doc:"What an objection does: nothing, tell the user, ask the user, or refuse."`
	Hint    string  `json:"hint,omitempty" doc:"Your own advice, added to the gate's."`
	OnError OnError `json:"on_error" default:"allow" doc:"What happens to the call when the gate itself fails."`
	Agents  []Agent `json:"agents,omitempty" doc:"Those it applies to: agent types, main-agent or subagents. By default, all."`
}

// Common returns g.
func (g *GateCommon) Common() *GateCommon { return g }

// Kind names a type of gate.
type Kind string

// kinds pairs each kind with its type. The decoder and the schema read it.
var kinds = []struct {
	name Kind
	typ  reflect.Type
}{
	{"git", reflect.TypeFor[GitGate]()},
	{"command", reflect.TypeFor[CommandGate]()},
	{"paths", reflect.TypeFor[PathsGate]()},
	{"read-size", reflect.TypeFor[ReadSizeGate]()},
	{"read-after", reflect.TypeFor[ReadAfterGate]()},
	{"subagents", reflect.TypeFor[SubagentsGate]()},
	{"self-protect", reflect.TypeFor[SelfProtectGate]()},
	{"check", reflect.TypeFor[CheckGate]()},
	{"comments", reflect.TypeFor[CommentsGate]()},
	{"idle-turn", reflect.TypeFor[IdleTurnGate]()},
}

func (Kind) values() []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind.name)
	}
	return names
}

// newGate returns an empty gate of that kind, or nil.
func newGate(name Kind) Gate {
	for _, kind := range kinds {
		if kind.name == name {
			gate, _ := reflect.New(kind.typ).Interface().(Gate)
			return gate
		}
	}
	return nil
}

// DecodeGate reads one gate of a [Manifest.Policy]. It fails on a kind, key or
// choice that this release doesn't know, and then returns the common keys
// alone, so that the caller can follow the gate's on_error.
func DecodeGate(policy json.RawMessage) (Gate, error) {
	var err error
	stored := gjson.ParseBytes(policy)
	if gate := newGate(Kind(stored.Get("kind").Str)); gate == nil {
		err = fmt.Errorf("unknown kind %q", stored.Get("kind").Str)
	} else if err = decodeStored(stored, reflect.ValueOf(gate).Elem()); err == nil {
		return gate, nil
	}
	var common GateCommon
	_ = json.Unmarshal(policy, &common) // what can't be read stays empty
	return &common, err
}
