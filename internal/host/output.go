package host

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// Output is the JSON object that the gate prints. The zero value is silence. The launcher holds some outputs, so the
// order in which an adapter adds their members is part of a committed file.
type Output json.RawMessage

// With returns the output with text at a dotted path, unless the text is empty.
func (o Output) With(path, text string) Output {
	if text == "" {
		return o
	}
	return Output(jsonedit.Set(json.RawMessage(o), path, text))
}

// WithJSON returns the output with any JSON value at a dotted path, in the bytes that it has.
func (o Output) WithJSON(path, value string) Output {
	// The value may be long, and this way it is copied once. JSON has no null byte of its own.
	before, after, _ := bytes.Cut(jsonedit.SetRaw(json.RawMessage(o), path, []byte{0}), []byte{0})
	edited := make(Output, 0, len(before)+len(value)+len(after)+1)
	return append(append(append(edited, before...), value...), after...)
}

// Line returns the bytes to print.
func (o Output) Line() []byte {
	if o == nil {
		return nil
	}
	return append(o, '\n')
}

// Relayed returns what the model is told on a host that shows the user nothing.
func Relayed(answer event.Answer) string {
	lines := slices.Clone(answer.ToModel)
	for _, notice := range answer.ToUser {
		lines = append(lines, "Tell the user: "+notice)
	}
	return strings.Join(lines, "\n")
}

// MisreadOutput is [Wiring.Misread] for a host that doesn't read Claude Code's form of a decision.
func MisreadOutput(_ string, output []byte) string {
	if !json.Valid(output) {
		return MisreadText(output)
	}
	if gjson.GetBytes(output, "hookSpecificOutput.permissionDecision").Exists() {
		return "this is Claude Code's form of a decision, which is ignored"
	}
	return ""
}

// MisreadText says how output that isn't JSON was meant to be, or returns "" for plain text.
func MisreadText(output []byte) string {
	output = bytes.TrimSpace(output)
	brace := bytes.IndexByte(output, '{')
	switch {
	case brace == 0:
		return "it starts like JSON and isn't, so the answer is dropped"
	case brace > 0 && json.Valid(output[brace:]):
		return "text comes before its JSON, so the answer is dropped"
	}
	return ""
}
