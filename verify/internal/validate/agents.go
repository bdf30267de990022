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

// agentsOf returns the agents that a host defines for the project. It reads them at most once.
func (c *checker) agentsOf(h host.Host) map[manifest.Agent]string {
	if c.agents[h.Name()] == nil && h.Agents != nil {
		c.agents[h.Name()] = h.Agents(c.site.Root)
	}
	return c.agents[h.Name()]
}

// checkSubagents finds steps that wait for a subagent which a host doesn't define.
func (c *checker) checkSubagents() {
	for _, w := range c.m.Workflows {
		for i := range w.Steps {
			kind := &w.Steps[i].Subagent
			isPlugins := strings.Contains(string(*kind), ":")
			if *kind == "" || w.Mode == manifest.Off || isPlugins {
				continue
			}

			for _, h := range hosts.Listed(c.m) {
				if _, defined := c.agentsOf(h)[*kind]; !defined && h.Agents != nil {
					c.warn(finding.UndefinedAgent.At(manifest.Locate(c.m, kind),
						fmt.Sprintf("%s has no subagent named %q", h.Title(), *kind),
						fmt.Sprintf("define it in %s/%s.md, with name: %[2]s in its front matter", h.Layout().Agents, *kind)))
				}
			}
		}
	}
}

// checkAudiences finds the slips in a rule's agents, which make it apply to nobody. Any other unknown type may be a
// plugin's or another host's.
func (c *checker) checkAudiences() {
	var named []*manifest.Agent
	for _, g := range c.m.Gates {
		named = append(named, valuesOf[manifest.Agent](g.Common())...)
	}
	for _, w := range c.m.Workflows {
		for _, step := range w.Steps {
			for i := range step.Agents {
				named = append(named, &step.Agents[i])
			}
		}
	}
	if len(named) == 0 {
		return
	}

	files := map[manifest.Agent]string{manifest.MainAgent: "", manifest.AnySubagents: ""}
	for _, h := range hosts.Listed(c.m) {
		maps.Copy(files, c.agentsOf(h))
	}
	suggestions := []manifest.Agent{manifest.MainAgent, manifest.AnySubagents}
	for _, agent := range slices.Sorted(maps.Keys(files)) {
		if files[agent] != "" {
			suggestions = append(suggestions, agent)
		}
	}

	for _, agent := range named {
		_, isDefined := files[*agent]
		if fix := fixForAgent(*agent, suggestions); !isDefined && fix != "" {
			c.warn(finding.UndefinedAgent.At(manifest.Locate(c.m, agent), fmt.Sprintf("no agent has the type %q", *agent), fix))
		}
	}
}

// fixForAgent says what to write for an unknown type that looks like a slip, or returns "".
func fixForAgent(agent manifest.Agent, suggestions []manifest.Agent) string {
	switch nearest, isSlip := suggest.Nearest(agent, suggestions); {
	case slices.Contains([]manifest.Agent{"*", "all", "any"}, agent):
		return "remove agents, and the rule is for all of them"
	case strings.Contains(string(agent), ","):
		return "make each type an item of the list"
	case isSlip:
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return ""
}
