package gate

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/snapshot"
	"github.com/harness/harness/internal/state"
	"github.com/harness/harness/manifest"
)

// lastGood is the file in a project's state with the snapshot that the latest
// session started under.
const lastGood = "last-good.json"

// armed is a gate of the policy that isn't off.
type armed struct {
	*manifest.GateCommon
	evaluator evaluator
	// unreadable is why this release can't enforce it.
	unreadable error
}

// policy is the gates in force.
type policy struct {
	gates []armed
	// content is the snapshot beside the launcher, if that is where the gates are from.
	content []byte
	// faults say what isn't enforced as written.
	faults []string
}

// loadPolicy reads the project's snapshot or, failing that, the last good one.
func loadPolicy(root string, store state.Folder) policy {
	content, err := disk.Read(filepath.Join(root, project.Snapshot), snapshot.MaxSize)
	if err == nil {
		var p policy
		if p, err = parsePolicy(content); err == nil {
			p.content = content
			return p
		}
	}
	fault := fmt.Sprintf("%s can't be read (%v), so ", project.Snapshot, err)
	for _, name := range []string{lastGood, state.Applied} {
		if p, err := parsePolicy(store.Read(name)); err == nil {
			p.faults = append(p.faults, fault+"the last good policy stays in force")
			return p
		}
	}
	return policy{faults: []string{fault + "no gate is in force"}}
}

func parsePolicy(content []byte) (policy, error) {
	var p policy
	resolved, err := snapshot.Policy(content)
	resolved.Get("gates").ForEach(func(_, stored gjson.Result) bool {
		if stored.Get("mode").Str == string(manifest.Off) {
			return true
		}
		g, err := manifest.DecodeGate(json.RawMessage(stored.Raw))
		if err != nil {
			p.faults = append(p.faults, fmt.Sprintf("gate %s is not enforced, since this release can't read it (%v)", g.Common().Name, err))
		}
		p.gates = append(p.gates, armed{g.Common(), evaluatorFor(g), err})
		return true
	})
	return p, err
}
