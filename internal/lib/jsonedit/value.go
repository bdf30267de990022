package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// Marshal encodes a value that is known to be encodable. Unlike json.Marshal it
// leaves <, > and & as they are, since people read the commands that hold them.
func Marshal[T any](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic("jsonedit: " + err.Error())
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Canonical returns one spelling for all JSON texts that mean the same to a
// host, whatever their key order, spacing, escapes and number forms.
func Canonical(text []byte) string {
	// Most values are plain strings, which have one spelling.
	if len(text) > 1 && text[0] == '"' && !bytes.ContainsFunc(text, func(r rune) bool { return r == '\\' || r > '~' }) && text[len(text)-1] == '"' {
		return string(text)
	}
	var value any
	if json.Unmarshal(text, &value) != nil {
		return string(text)
	}
	return string(Marshal(value))
}

// Member is a key and its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// ObjectOf returns an object with the members in the order given.
func ObjectOf(members ...Member) json.RawMessage {
	out := []byte{'{'}
	for i, member := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, Marshal(member.Key)...), ':'), member.Value...)
	}
	return append(out, '}')
}

// Fields returns the members of a JSON object. It is for reading a hook's input,
// where encoding/json's reflection would cost more than the rest of the call.
func Fields(text []byte) (map[string]gjson.Result, error) {
	text = bytes.TrimPrefix(text, []byte(bom))
	if tooDeep(text) >= 0 {
		return nil, fmt.Errorf("it nests more than %d deep", maxDepth)
	}
	if object := gjson.ParseBytes(text); object.IsObject() && gjson.ValidBytes(text) {
		return object.Map(), nil
	}
	return nil, errors.New("it is not a JSON object")
}
