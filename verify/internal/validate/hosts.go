package validate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate/rules"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/manifest"
)

// checkHostLimits says where a listed host can't do what the manifest asks.
func checkHostLimits(m *manifest.Manifest) finding.List {
	var findings finding.List
	shared := sharedKeysOf(m)
	for _, h := range hosts.Listed(m) {
		limits := hostLimits{h, m}
		findings = append(findings, limits.ofModes(shared)...)
		findings = append(findings, limits.ofAgents(shared)...)
		for _, g := range m.Gates {
			findings = append(findings, limits.ofGate(g)...)
		}
	}
	return append(findings, checkHookHosts(m)...)
}

// sharedKeys are the keys that gates and steps share. The mode that is in force may be inherited, and not the one
// written.
type sharedKeys struct {
	name        string
	writtenMode *manifest.Mode
	mode        manifest.Mode
	agents      *[]manifest.Agent
}

func sharedKeysOf(m *manifest.Manifest) []sharedKeys {
	var all []sharedKeys
	for _, g := range m.Gates {
		common := g.Common()
		all = append(all, sharedKeys{"gate " + string(common.Name), &common.Mode, common.Mode, &common.Agents})
	}

	for _, w := range m.Workflows {
		if w.Mode == manifest.Off {
			continue
		}
		for i := range w.Steps {
			s := &w.Steps[i]
			name := fmt.Sprintf("step %s/%s", w.Name, s.Name)
			all = append(all, sharedKeys{name, &s.Mode, cmp.Or(s.Mode, w.Mode), &s.Agents})
		}
	}
	return all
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

// ofModes has one finding for each mode that works differently on the host, at the first rule in that mode.
func (l hostLimits) ofModes(all []sharedKeys) finding.List {
	can := l.host.Abilities
	var findings finding.List
	if can.CannotAsk {
		findings = append(findings, l.ofMode(all, manifest.Ask,
			"can't ask the user, so %s refuses there", "nothing to do, unless you prefer mode: warn")...)
	}
	if can.CannotWarn {
		findings = append(findings, l.ofMode(all, manifest.Warn,
			"shows no warning, so those of %s reach only `harness why`", "nothing to do")...)
	}

	if !can.CanTellModelAt(event.BeforeTool) {
		findings = append(findings, l.ofMode(all, manifest.Advise,
			"lets no hook speak to the model before a call, so the advice of %s comes after it",
			"nothing to do, unless you prefer mode: block")...)
	}
	return findings
}

// ofMode has a finding if any rule is in the mode. The message has a %s for those rules.
func (l hostLimits) ofMode(all []sharedKeys, mode manifest.Mode, message, fix string) finding.List {
	concerned := slices.DeleteFunc(slices.Clone(all), func(keys sharedKeys) bool { return keys.mode != mode })
	if len(concerned) == 0 {
		return nil
	}
	subject := concerned[0].name
	if len(concerned) > 1 {
		subject = fmt.Sprintf("each of the %d rules with mode: %s", len(concerned), mode)
	}
	place := manifest.Locate(l.manifest, concerned[0].writtenMode)
	return finding.List{l.at(place, finding.Info, fmt.Sprintf(message, subject), fix)}
}

func (l hostLimits) ofAgents(all []sharedKeys) finding.List {
	var findings finding.List
	for _, keys := range all {
		if keys.mode == manifest.Off || len(*keys.agents) == 0 || !l.host.Abilities.HidesSubagents {
			continue
		}
		message := "doesn't mark a subagent's calls, so " + keys.name +
			" can't tell agents apart there: every call counts as the main agent's"
		findings = append(findings, l.at(manifest.Locate(l.manifest, keys.agents), finding.Warning, message,
			"remove agents, or don't rely on this rule there"))
	}
	return findings
}

func (l hostLimits) ofGate(g manifest.Gate) finding.List {
	common := g.Common()
	name := "gate " + string(common.Name)
	var findings finding.List
	most := l.host.Runtime.MostRetries
	if keys := rules.For(g).Turn; keys != nil && most > 0 && keys.MaxRetries > most {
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
		return !l.host.Abilities.HidesSubagents
	case manifest.NamesMCPServers:
		return !l.host.Abilities.HidesMCPServers
	case manifest.AddsToPrompts:
		return l.host.Abilities.CanTellModelAt(event.Prompt)
	case manifest.MarksCompactions:
		return !l.host.Abilities.HidesCompaction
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
