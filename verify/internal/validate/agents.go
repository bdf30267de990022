package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/suggest"
	"github.com/harness/harness/manifest"
)

// definitions reads the agents that a host defines for a project, at most once.
type definitions struct {
	root string
	read map[manifest.Host]map[manifest.Agent]string
}

func definitionsIn(root string) definitions {
	return definitions{root, map[manifest.Host]map[manifest.Agent]string{}}
}

func (d definitions) of(h host.Host) map[manifest.Agent]string {
	if _, done := d.read[h.Name()]; !done && h.Agents != nil {
		d.read[h.Name()] = h.Agents(d.root)
	}
	return d.read[h.Name()]
}

// checkSubagents finds steps that wait for a subagent which a host doesn't define.
func checkSubagents(agents definitions, m *manifest.Manifest) finding.List {
	var findings finding.List
	for _, w := range m.Workflows {
		for i := range w.Steps {
			kind := &w.Steps[i].Subagent
			isPlugins := strings.Contains(string(*kind), ":")
			if *kind == "" || w.Mode == manifest.Off || isPlugins {
				continue
			}

			for _, h := range hosts.Listed(m) {
				if _, defined := agents.of(h)[*kind]; !defined && h.Layout().Agents != "" {
					findings = append(findings, finding.UndefinedAgent.At(manifest.Locate(m, kind),
						fmt.Sprintf("%s has no subagent named %q", h.Title(), *kind),
						fmt.Sprintf("define it in %s/%s.md, with name: %[2]s in its front matter", h.Layout().Agents, *kind),
					).With(finding.Warning))
				}
			}
		}
	}
	return findings
}

// checkAudiences finds the slips in a rule's agents, which make it apply to nobody. Any other unknown type may be a
// plugin's or another host's.
func checkAudiences(agents definitions, m *manifest.Manifest) finding.List {
	named := audiences(m)
	if len(named) == 0 {
		return nil
	}

	files := map[manifest.Agent]string{manifest.MainAgent: "", manifest.AnySubagents: ""}
	for _, h := range hosts.Listed(m) {
		maps.Copy(files, agents.of(h))
	}
	suggestions := []string{string(manifest.MainAgent), string(manifest.AnySubagents)}
	for _, agent := range slices.Sorted(maps.Keys(files)) {
		if files[agent] != "" {
			suggestions = append(suggestions, string(agent))
		}
	}

	var findings finding.List
	for _, agent := range named {
		_, isDefined := files[*agent]
		if fix := fixForAgent(*agent, suggestions); !isDefined && fix != "" {
			findings = append(findings, finding.UndefinedAgent.At(manifest.Locate(m, agent),
				fmt.Sprintf("no agent has the type %q", *agent), fix).With(finding.Warning))
		}
	}
	return findings
}

// fixForAgent says what to write for an unknown type that looks like a slip, or returns "".
func fixForAgent(agent manifest.Agent, suggestions []string) string {
	switch nearest, isSlip := suggest.Nearest(string(agent), suggestions); {
	case slices.Contains([]manifest.Agent{"*", "all", "any"}, agent):
		return "remove agents, and the rule is for all of them"
	case strings.Contains(string(agent), ","):
		return "make each type an item of the list"
	case isSlip:
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return ""
}

// audiences returns every item of a gate's or a step's agents.
func audiences(m *manifest.Manifest) (named []*manifest.Agent) {
	add := func(agents []manifest.Agent) {
		for i := range agents {
			named = append(named, &agents[i])
		}
	}

	for _, g := range m.Gates {
		add(g.Common().Agents)
	}

	for _, w := range m.Workflows {
		for _, step := range w.Steps {
			add(step.Agents)
		}
	}
	return named
}
