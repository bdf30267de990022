package validate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/rules"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/manifest"
)

// checkHostLimits says where a listed host can't do what the manifest asks.
func checkHostLimits(m *manifest.Manifest) finding.List {
	var findings finding.List
	for _, h := range hosts.Listed(m) {
		limits := hostLimits{h, m}
		for _, g := range m.Gates {
			findings = append(findings, limits.ofGate(g)...)
		}
		for _, w := range m.Workflows {
			if w.Mode == manifest.Off {
				continue
			}
			for i := range w.Steps {
				s := &w.Steps[i]
				name := fmt.Sprintf("step %s/%s", w.Name, s.Name)
				findings = append(findings, limits.ofRule(name, &s.Mode, cmp.Or(s.Mode, w.Mode), &s.Agents)...)
			}
		}
	}
	return append(findings, checkHookHosts(m)...)
}

// hostLimits finds what one host can't do of a manifest.
type hostLimits struct {
	host     host.Host
	manifest *manifest.Manifest
}

// at returns a finding whose message is the end of a sentence about the host.
func (l hostLimits) at(place finding.Place, severity finding.Severity, message, fix string) finding.Finding {
	return finding.HostLimit.At(place, l.host.Title()+" "+message, fix).With(severity)
}

// ofRule checks the keys that gates and steps share. The mode that is in force may be inherited, and not the one
// written.
func (l hostLimits) ofRule(name string, written *manifest.Mode, mode manifest.Mode, agents *[]manifest.Agent) finding.List {
	can := l.host.Abilities()
	var findings finding.List
	if mode == manifest.Ask && can.CannotAsk {
		findings = append(findings, l.at(manifest.Locate(l.manifest, written), finding.Info,
			fmt.Sprintf("can't ask the user, so %s refuses there", name), "nothing to do, unless you prefer mode: warn"))
	}
	if mode == manifest.Warn && can.CannotWarn {
		findings = append(findings, l.at(manifest.Locate(l.manifest, written), finding.Info,
			fmt.Sprintf("shows no warning, so those of %s reach only `harness why`", name), "nothing to do"))
	}
	if mode == manifest.Advise && !can.CanTellModelAt(event.BeforeTool) {
		findings = append(findings, l.at(manifest.Locate(l.manifest, written), finding.Info,
			fmt.Sprintf("lets no hook speak to the model before a call, so the advice of %s comes after it", name),
			"nothing to do, unless you prefer mode: block"))
	}
	if mode != manifest.Off && len(*agents) > 0 && can.HidesSubagents {
		findings = append(findings, l.at(manifest.Locate(l.manifest, agents), finding.Warning,
			"doesn't mark a subagent's calls, so "+name+" can't tell agents apart there: every call counts as the main agent's",
			"remove agents, or don't rely on this rule there"))
	}
	return findings
}

func (l hostLimits) ofGate(g manifest.Gate) finding.List {
	common := g.Common()
	name := "gate " + string(common.Name)
	findings := l.ofRule(name, &common.Mode, common.Mode, &common.Agents)
	most := l.host.Runtime().MostRetries
	if end, ok := rules.For(g).(engine.TurnEnd); ok && most > 0 && end.Keys.MaxRetries > most {
		findings = append(findings, l.at(manifest.Locate(l.manifest, &common.Name), finding.Warning,
			fmt.Sprintf("ends a turn after %d refusals, before %s gives up and says so", most, name), "lower max_retries"))
	}
	for _, need := range l.manifest.HostNeeds(g) {
		if common.Mode != manifest.Off && !l.has(need.Feature) {
			severity := finding.Warning
			if need.IsMinor {
				severity = finding.Info
			}
			findings = append(findings, l.at(need.Place, severity,
				fmt.Sprintf("doesn't %s, so %s %s", need.Feature, name, need.Otherwise), need.Fix))
		}
	}
	return findings
}

// has reports false for a feature that isn't listed here, so that a new one is never passed over in silence.
func (l hostLimits) has(feature manifest.HostFeature) bool {
	switch feature {
	case manifest.MarksSubagentCalls, manifest.MarksSubagentStarts:
		return !l.host.Abilities().HidesSubagents
	case manifest.NamesMCPServers:
		return !l.host.Abilities().HidesMCPServers
	case manifest.AddsToPrompts:
		return l.host.Abilities().CanTellModelAt(event.Prompt)
	case manifest.MarksCompactions:
		return !l.host.Abilities().HidesCompaction
	}
	return false
}

func checkHookHosts(m *manifest.Manifest) (findings finding.List) {
	for i := range m.Hooks {
		hook := &m.Hooks[i]
		switch runsOn := slices.DeleteFunc(slices.Clone(m.Hosts), func(h manifest.Host) bool { return !hook.RunsOn(h) }); {
		case len(runsOn) > 1:
			findings = append(findings, finding.NativeInput.At(manifest.Locate(m, &hook.Name),
				fmt.Sprintf("hook %s runs on %d hosts, and gets each one's own input, with other keys and tool names",
					hook.Name, len(runsOn)),
				"have it read all of them, or give it hosts").With(finding.Info))
		case len(runsOn) == 0:
			findings = append(findings, finding.InvalidValue.At(manifest.Locate(m, &hook.Hosts),
				fmt.Sprintf("hook %s is for none of the manifest's hosts, so it isn't wired", hook.Name),
				"add its host to hosts").With(finding.Warning))
		}
	}
	return findings
}
