package policy

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/internal/store/state"
)

// digestFile, in a session's state, has the pinned policy in a form that is decoded in half the time. A snapshot is
// indented and nested, so it takes six passes, and every tool call would pay for them.
//
// Its first line is the policy without its gates. Each gate follows on a line of its own, and the last line is the key
// of the snapshot. So a digest that is cut short, or is of another snapshot, is passed over.
const digestFile = "policy.digest"

// digestOf returns the digest of a policy that is current.
func digestOf(p *Policy) []byte {
	var rest, gates [][]byte
	for key, value := range gjson.Parse(p.stored).ForEach {
		if key.Str != "gates" {
			rest = append(rest, []byte(key.Raw+":"+value.Get("@ugly").Raw))
			continue
		}
		for _, gate := range value.ForEach {
			gates = append(gates, []byte(gate.Get("@ugly").Raw+"\n"))
		}
	}
	return fmt.Appendf(nil, "{%s}\n%s%s", bytes.Join(rest, []byte(",")), bytes.Join(gates, nil), keyOf(p.snapshot))
}

func keyOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// fromDigest returns the policy in a snapshot, if a session has a digest of that very snapshot.
func fromDigest(session state.Folder, content []byte) (*Policy, bool) {
	digest, _ := session.Read(digestFile) // without it, the snapshot is decoded
	if digest == nil {
		return nil, false
	}
	lines, isOfSnapshot := bytes.CutSuffix(digest, []byte(keyOf(content)))
	if !isOfSnapshot {
		return nil, false
	}
	rest, gates, _ := bytes.Cut(lines, []byte("\n"))
	p := decodeKeys(gjson.ParseBytes(rest))
	p.snapshot = content
	for gate := range bytes.Lines(gates) {
		p.addGate(gate)
	}
	p.sort()
	return p, true
}

// storedJSON returns the JSON that the policy was decoded from, or "" for that of a manifest.
func (p *Policy) storedJSON() string {
	if p.stored != "" || p.snapshot == nil {
		return p.stored
	}
	stored, _ := snapshot.Policy(p.snapshot) // it was read when its digest was made
	return stored.Raw
}
