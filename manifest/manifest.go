package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/jsonedit"
)

const (
	// FileName is the manifest's name in a project's root.
	FileName = "harness.yaml"
	// MaxSize is the most bytes that a manifest may have, with its aliases expanded.
	MaxSize = 1 << 20

	formatVersion = 1
)

// Manifest says which hooks and gates a repository's coding agents run under.
type Manifest struct {
	Version         int                    `json:"version" doc:"The manifest format: 1."`
	Hosts           []Host                 `json:"hosts" default:"claude" doc:"The coding agents to wire."`
	Requires        map[Program]Constraint `json:"requires,omitempty" doc:"Programs that must be installed, each with a version constraint such as \">= 1.6\"."`
	WhenGateMissing WhenMissing            `json:"when_gate_missing" default:"warn" doc:"What happens on a machine without the gate binary: tell the user at session start, say nothing, or refuse tools."`
	Hooks           []Hook                 `json:"hooks,omitempty" doc:"Your own programs, run on a host's events."`
	Gates           []Gate                 `json:"gates,omitempty" doc:"Rules that harness enforces."`
	Workflows       []Workflow             `json:"workflows,omitempty" doc:"Steps that an agent can't skip."`
	Tests           []Test                 `json:"tests,omitempty" doc:"Calls and the verdicts that they should get, for harness test."`

	places places
}

func (m *Manifest) check(d *decoder) {
	if d.given(&m.Hosts) && len(m.Hosts) == 0 && d.sound(&m.Hosts) {
		d.failAt(&m.Hosts, finding.InvalidValue, "hosts is empty, so nothing would be wired", "list a host, or leave the key out for [claude]")
	}
	hooks, gates := nameSet{}, nameSet{}
	for i := range m.Hooks {
		hooks.claim(d, "hook", &m.Hooks[i].Name)
	}
	for _, gate := range m.Gates {
		gates.claim(d, "gate", &gate.Common().Name)
	}
	for i := range m.Workflows {
		gates.claim(d, "gate or workflow", &m.Workflows[i].Name)
	}
}

// Lists reports whether the manifest wires a host.
func (m *Manifest) Lists(host Host) bool { return slices.Contains(m.Hosts, host) }

// Policy returns the manifest as JSON with defaults filled in and with every
// list whose order means nothing sorted, so that manifests which say the same
// give the same bytes. The tests enforce nothing, and are left out.
func (m *Manifest) Policy() json.RawMessage {
	resolved := *m
	resolved.Tests = nil
	resolved.Hooks = slices.SortedFunc(slices.Values(m.Hooks), func(a, b Hook) int { return cmp.Compare(a.Name, b.Name) })
	resolved.Gates = slices.SortedFunc(slices.Values(m.Gates), func(a, b Gate) int {
		return cmp.Compare(a.Common().Name, b.Common().Name)
	})
	resolved.Workflows = slices.SortedFunc(slices.Values(m.Workflows), func(a, b Workflow) int { return cmp.Compare(a.Name, b.Name) })
	return jsonedit.Marshal(resolved)
}

// Locate returns where a field of m was written, or where its item starts if
// the field was left out.
func Locate[T any](m *Manifest, field *T) finding.Place { return m.places[field].Place }

// places maps the address of each decoded field to its source.
type places map[any]source

type source struct {
	finding.Place
	given, faulty bool
}

// nameSet finds names that are used twice.
type nameSet map[Name]*Name

func (s nameSet) claim(d *decoder, what string, name *Name) {
	first, taken := s[*name]
	if !taken || *name == "" {
		s[*name] = name
		return
	}
	d.failAt(name, finding.DuplicateName,
		fmt.Sprintf("the %s on line %d is already named %q", what, d.places[first].Line, *name), "give each "+what+" its own name")
}
