package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// checkHostLimits says where a listed host can't do what the manifest asks.
func checkHostLimits(m *manifest.Manifest) (findings finding.List) {
	for _, h := range hosts.Listed(m) {
		can := h.Abilities()
		limit := func(place finding.Place, severity finding.Severity, message, fix string) {
			findings = append(findings, finding.HostLimit.At(place, h.Title()+" "+message, fix).With(severity))
		}
		rule := func(name string, mode *manifest.Mode, inForce manifest.Mode, agents *[]manifest.Agent) {
			if inForce == manifest.Ask && can.CannotAsk {
				limit(manifest.Locate(m, mode), finding.Info, fmt.Sprintf("can't ask the user, so %s refuses there", name), "nothing to do, unless you prefer mode: warn")
			}
			if inForce == manifest.Warn && can.CannotWarn {
				limit(manifest.Locate(m, mode), finding.Info, fmt.Sprintf("shows no warning, so those of %s reach only `harness why`", name), "nothing to do")
			}
			if inForce != manifest.Off && len(*agents) > 0 && can.HidesSubagents {
				limit(manifest.Locate(m, agents), finding.Warning, fmt.Sprintf("doesn't mark a subagent's calls, so %s can't tell agents apart there: every call counts as the main agent's", name),
					"remove agents, or don't rely on this rule there")
			}
		}
		for _, g := range m.Gates {
			common := g.Common()
			rule("gate "+string(common.Name), &common.Mode, common.Mode, &common.Agents)
			if retries := gjson.GetBytes(jsonedit.Marshal(g), "max_retries").Int(); h.Runtime().MostRetries > 0 && retries > int64(h.Runtime().MostRetries) {
				limit(manifest.Locate(m, &common.Name), finding.Warning, fmt.Sprintf("ends a turn after %d refusals, before gate %s gives up and says so", h.Runtime().MostRetries, common.Name), "lower max_retries")
			}
			if common.Mode == manifest.Off || !can.HidesSubagents {
				continue
			}
			if _, ok := g.(*manifest.ReadSizeGate); ok {
				limit(manifest.Locate(m, &common.Name), finding.Warning, fmt.Sprintf("doesn't mark a subagent's calls, so gate %s judges their reads too", common.Name), "have subagents read by ranges there")
			}
			if crew, ok := g.(*manifest.SubagentsGate); ok && crew.MaxConcurrent != nil {
				limit(manifest.Locate(m, &crew.MaxConcurrent), finding.Warning, fmt.Sprintf("doesn't mark a subagent's start, so gate %s counts one as running for its first minute only", common.Name), "rely on max_total there")
			}
		}
		for _, w := range m.Workflows {
			for i := range w.Steps {
				if s := &w.Steps[i]; w.Mode != manifest.Off {
					rule(fmt.Sprintf("step %s/%s", w.Name, s.Name), &s.Mode, cmp.Or(s.Mode, w.Mode), &s.Agents)
				}
			}
		}
	}
	return append(findings, checkHookHosts(m)...)
}

func checkHookHosts(m *manifest.Manifest) (findings finding.List) {
	for i := range m.Hooks {
		hook := &m.Hooks[i]
		switch runsOn := slices.DeleteFunc(slices.Clone(m.Hosts), func(h manifest.Host) bool { return !hook.RunsOn(h) }); {
		case len(runsOn) > 1:
			findings = append(findings, finding.NativeInput.At(manifest.Locate(m, &hook.Name),
				fmt.Sprintf("hook %s runs on %d hosts, and gets each one's own input, with other keys and tool names", hook.Name, len(runsOn)),
				"have it read all of them, or give it hosts").With(finding.Info))
		case len(runsOn) == 0:
			findings = append(findings, finding.InvalidValue.At(manifest.Locate(m, &hook.Hosts),
				fmt.Sprintf("hook %s is for none of the manifest's hosts, so it isn't wired", hook.Name), "add its host to hosts").With(finding.Warning))
		}
	}
	return findings
}
