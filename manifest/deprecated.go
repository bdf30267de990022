package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/tidwall/gjson"
)

// DecodeGate reads one gate of a [Manifest.Policy]. It fails on a kind, key or choice that this release doesn't know,
// and then returns the common keys alone, so that the caller can follow the gate's on_error.
//
// Deprecated: This is how harness reads its own snapshot. Other programs get gates from [Load].
func DecodeGate(policy json.RawMessage) (Gate, error) {
	stored := gjson.ParseBytes(policy)
	kind := Kind(stored.Get("kind").Str)
	gate, known := newGate(kind)
	var err error
	if known {
		err = decodeStored(stored, reflect.ValueOf(gate).Elem(), nil)
	} else {
		err = fmt.Errorf("unknown kind %q", kind)
	}
	if err == nil {
		return gate, nil
	}
	var common GateCommon
	_ = json.Unmarshal([]byte(stored.Raw), &common) // what can't be read stays empty
	return &common, err
}

// DecodeWorkflow reads one workflow of a [Manifest.Policy]. It fails on a key or a choice that this release doesn't
// know, and on steps that wait for each other.
//
// Deprecated: This is how harness reads its own snapshot. Other programs get workflows from [Load].
func DecodeWorkflow(policy json.RawMessage) (*Workflow, error) {
	var w Workflow
	err := decodeStored(gjson.ParseBytes(policy), reflect.ValueOf(&w).Elem(), nil)
	if err == nil && (len(w.Steps) > maxSteps || w.cycle() != nil) {
		err = fmt.Errorf("its steps wait for each other, or are more than %d", maxSteps)
	}
	return &w, err
}
