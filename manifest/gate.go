package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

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
	kind := Kind(gjson.GetBytes(policy, "kind").Str)
	err := fmt.Errorf("unknown kind %q", kind)
	if gate := newGate(kind); gate != nil {
		if err = decodeStored(policy, reflect.ValueOf(gate)); err == nil {
			return gate, nil
		}
	}
	var common GateCommon
	_ = json.Unmarshal(policy, &common) // what can't be read stays empty
	return &common, err
}

// decodeStored reads part of a policy into what target points to, strictly.
func decodeStored(policy json.RawMessage, target reflect.Value) error {
	decoder := json.NewDecoder(bytes.NewReader(policy))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(target.Interface()); err != nil {
		return err
	}
	return knownChoices(target.Elem())
}

// knownChoices checks every enumerated value in v.
func knownChoices(v reflect.Value) (err error) {
	switch v.Kind() {
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			err = knownChoices(v.Field(i))
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = knownChoices(v.Index(i))
		}
	default:
		if choice, ok := v.Interface().(enum); ok && !v.IsZero() && !slices.Contains(choice.values(), v.String()) {
			err = fmt.Errorf("unknown choice %q", v.String())
		}
	}
	return err
}
