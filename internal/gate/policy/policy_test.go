package policy

import (
	"reflect"
	"testing"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/manifest"
)

// TestASnapshotGivesThePolicyOfItsManifest keeps test and explain, which start from a manifest, true to the live gate.
func TestASnapshotGivesThePolicyOfItsManifest(t *testing.T) {
	m, err := manifest.Load(manifest.FileName, []byte(`version: 1
extends: [{git: ../base, ref: v1}]
start_dirs: ["packages/*"]
preset: cheap
roles: [{name: qa, presets: {cheap: {model: haiku}, best: {model: opus}}}]
gates:
  - {name: z, kind: check, run: lint, timeout: 90s, agents: [qa], hint: "<é>"}
  - {name: off, kind: git, mode: off}
  - {name: a, kind: subagents, max_total: 0}
workflows:
  - {name: ship, steps: [{name: test, run: [a, b], valid_for: 1h}, {name: end, turn_end: true, max_retries: 1}]}
  - {name: later, mode: off, steps: [{name: a, approve: true}]}
`), func(manifest.Base) ([]byte, string, error) { return []byte("version: 1"), "0123abcd", nil })
	if err != nil {
		t.Fatal(err)
	}
	got, err := Decode((&snapshot.Snapshot{Version: snapshot.Version, Policy: m.Policy()}).Bytes())
	if err != nil || len(got.ChangesTo(m)) > 0 {
		t.Fatal(err)
	}
	got.stored = ""
	if want := Of(m); !reflect.DeepEqual(got, want) || len(want.Gates) != 2 || len(want.Workflows) != 1 {
		t.Errorf(" got %s\nwant %s", jsonedit.Marshal(got), jsonedit.Marshal(want))
	}
}
