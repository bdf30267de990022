package gate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

const (
	// lastGood is the file in a project's state with the snapshot that the latest
	// session started under.
	lastGood = "last-good.json"
	// pinned is the file in a session's state with the snapshot that it runs under.
	pinned = "policy.json"
)

// policy is the gates in force.
type policy struct {
	gates     []armed
	workflows workflow.Set
	// resolved is the policy as the snapshot has it.
	resolved gjson.Result
	// content is the snapshot beside the launcher, if that is where the gates are from.
	content []byte
	// faults say what isn't enforced as written.
	faults []string
}

// loadPolicy reads a site's snapshot or, failing that, the last good one.
func loadPolicy(site project.Site) policy {
	content, err := disk.Read(site.Path(site.Snapshot()), snapshot.MaxSize)
	if err == nil {
		var p policy
		if p, err = parseSnapshot(content); err == nil {
			p.content = content
			return p
		}
	}
	fault := fmt.Sprintf("%s can't be read (%v), so ", site.Snapshot(), err)
	for _, name := range []string{lastGood, state.Applied} {
		if p, err := parseSnapshot(site.Store().Read(name)); err == nil {
			p.faults = append(p.faults, fault+"the last good policy stays in force")
			return p
		}
	}
	return policy{faults: []string{fault + "no gate is in force"}}
}

// InForce returns the policy that a new session would get from the sites, or nil.
// Of several, only the gates and workflows are kept.
func InForce(sites ...project.Site) json.RawMessage {
	var whole json.RawMessage
	joined := map[string][]json.RawMessage{}
	for _, site := range sites {
		p := loadPolicy(site)
		if !p.resolved.Exists() {
			continue
		}
		for _, key := range []string{"gates", "workflows"} {
			for _, item := range p.resolved.Get(key).Array() {
				joined[key] = append(joined[key], json.RawMessage(item.Raw))
			}
		}
		if whole == nil {
			whole = json.RawMessage(p.resolved.Raw)
		} else {
			whole = jsonedit.Marshal(joined)
		}
	}
	return whole
}

// sessionPolicy returns the policy for the call's session. Under self-protect, a
// session takes on another snapshot only if apply wrote it or it is committed.
func (c *call) sessionPolicy() policy {
	p, pin := loadPolicy(c.site), c.session.Read(pinned)
	if pin != nil && !bytes.Equal(pin, p.content) && !c.vouchedFor(p.content, pin) {
		if kept, err := parseSnapshot(pin); err == nil {
			how := " was changed, but not by `harness apply` or by git"
			if p.content == nil {
				how = " can't be read"
			}
			kept.faults = append(kept.faults, c.site.Snapshot()+how+", so this session keeps the policy that it had")
			return kept
		}
	}
	switch protected := slices.ContainsFunc(p.gates, func(g armed) bool { return g.evaluator == selfProtectGate{} }); {
	case protected && p.content != nil && !bytes.Equal(pin, p.content):
		_ = c.session.Save(pinned, p.content) // without it, the snapshot itself is in force
	case !protected && pin != nil:
		_ = c.session.Remove(pinned)
	}
	return p
}

func (c *call) vouchedFor(content, pin []byte) bool {
	policyOf := func(content []byte) string {
		resolved, _ := snapshot.Policy(content)
		return jsonedit.Canonical([]byte(resolved.Raw))
	}
	if content == nil {
		return false
	}
	wanted := policyOf(content)
	if wanted == policyOf(pin) || wanted == policyOf(c.site.Store().Read(state.Applied)) {
		return true
	}
	committed, _ := git.Repo{Dir: c.site.Root}.Blob("HEAD:./"+c.site.Snapshot(), snapshot.MaxSize)
	return wanted == policyOf(committed)
}

func parseSnapshot(content []byte) (policy, error) {
	resolved, err := snapshot.Policy(content)
	return parsePolicy(resolved), err
}

func parsePolicy(resolved gjson.Result) policy {
	p := policy{resolved: resolved}
	roles := roleModels(resolved)
	resolved.Get("gates").ForEach(func(_, stored gjson.Result) bool {
		if stored.Get("mode").Str == string(manifest.Off) {
			return true
		}
		g, err := manifest.DecodeGate(json.RawMessage(stored.Raw))
		each := armed{g.Common(), evaluatorFor(g)}
		if crew, ok := each.evaluator.(subagentsGate); ok {
			crew.roles = roles
			each.evaluator = crew
		}
		if err != nil {
			each.evaluator = unreadableGate{err: err}
			p.faults = append(p.faults, fmt.Sprintf("gate %s is not enforced, since this release can't read it (%v)", g.Common().Name, err))
		}
		p.gates = append(p.gates, each)
		return true
	})
	p.workflows = workflow.Of(resolved)
	for _, w := range p.workflows {
		if p.gates = append(p.gates, derive(w)...); w.Err != nil {
			p.faults = append(p.faults, fmt.Sprintf("workflow %s is not enforced, since this release can't read it (%v)", w.Name, w.Err))
		}
	}
	// idle-turn reads what the other gates leave open, so it comes last.
	idle := func(g armed) bool { return g.Kind == "idle-turn" }
	last := slices.DeleteFunc(slices.Clone(p.gates), func(g armed) bool { return !idle(g) })
	p.gates = append(slices.DeleteFunc(p.gates, idle), last...)
	return p
}
