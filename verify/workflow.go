package verify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/content"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// checkWorkflows returns what would keep a workflow from being finished, or a turn from being checked.
func checkWorkflows(site install.Site, m *manifest.Manifest) finding.List {
	findings := append(checkRefusals(site.Root, m), checkBareGit(m)...)
	for i := range m.Tests {
		_, unknown := workflow.Assumed(m, &m.Tests[i])
		findings = append(findings, unknown...)
	}
	if _, err := content.Open(site.Root); err != nil && site.Scope != project.User && slices.ContainsFunc(gate.Armed(m.Policy()), gate.Summary.FollowsFiles) {
		findings = append(findings, finding.NoRepository.In(site.Manifest(),
			"workflows and gates at the end of a turn won't be enforced: "+err.Error(), "run `git init`").With(finding.Warning))
	}
	return findings
}

// checkBareGit finds needed steps that are git commands which an agent hardly ever runs without more words.
func checkBareGit(m *manifest.Manifest) finding.List {
	var findings finding.List
	for _, w := range m.Workflows {
		for i := range w.Steps {
			s := &w.Steps[i]
			needed := slices.ContainsFunc(w.Steps, func(other manifest.Step) bool { return slices.Contains(other.Needs, s.Name) })
			if needed && len(s.Run) == 1 && slices.Contains([]manifest.Command{"git add", "git commit", "git merge", "git push", "git tag"}, s.Run[0]) {
				findings = append(findings, finding.StepTooExact.At(manifest.Locate(m, &s.Run),
					fmt.Sprintf("other steps need %s, and only %q with no further word proves it", s.Name, s.Run[0]), fmt.Sprintf("write run: %s *", s.Run[0])).With(finding.Warning))
			}
		}
	}
	return findings
}

func checkTimeouts(m *manifest.Manifest) finding.List {
	var sum time.Duration
	for _, g := range m.Gates {
		if check, ok := g.(*manifest.CheckGate); ok && check.Mode != manifest.Off {
			if sum += time.Duration(check.Timeout); sum > host.GateTimeout(event.Stop) {
				return finding.List{finding.TimeoutTooLong.At(manifest.Locate(m, &check.Timeout),
					fmt.Sprintf("with this one, the checks may take %s, and the host waits only %s at the end of a turn", sum, host.GateTimeout(event.Stop)),
					"shorten their timeouts, or make the slow one a workflow's step")}
			}
		}
	}
	return nil
}

// checkRefusals plays the workflows through against the real gates: it takes every
// step that someone may take, until none is left or all that are left are refused.
func checkRefusals(root string, m *manifest.Manifest) finding.List {
	left, done := workflow.Of(gjson.ParseBytes(m.Policy())).Steps(), map[event.Rule]bool{}
	refusals := map[*workflow.Step]event.Rule{}
	for count := -1; count != len(left); {
		count = len(left)
		left = slices.DeleteFunc(left, func(s *workflow.Step) bool {
			if !slices.ContainsFunc(s.Requires, func(need *workflow.Step) bool { return !done[need.Rule()] }) {
				refusals[s] = refusalOf(root, m, s, done)
				done[s.Rule()] = refusals[s] == ""
			}
			return done[s.Rule()]
		})
	}
	var findings finding.List
	for _, s := range left {
		if refusals[s] != "" {
			w := m.Workflows[slices.IndexFunc(m.Workflows, func(w manifest.Workflow) bool { return w.Name == s.Workflow.Name })]
			findings = append(findings, finding.StepRefused.At(manifest.Locate(m, &w.Steps[slices.Index(s.Workflow.Steps, s)].Name),
				fmt.Sprintf("step %s can never be taken: rule %s refuses it to everyone who may take it", s.Rule(), refusals[s]),
				"give that rule an exception or other agents, or change the step"))
		}
	}
	return findings
}

// refusalOf returns a rule that refuses a step, unless someone may take it in some spelling.
func refusalOf(root string, m *manifest.Manifest, s *workflow.Step, done map[event.Rule]bool) (rule event.Rule) {
	var calls []event.Call
	for _, command := range s.Run {
		calls = append(calls, event.Call{Tool: "Bash", Action: event.Run, Command: strings.TrimSuffix(string(command), " *")})
	}
	if s.Subagent != "" {
		calls = append(calls, event.Call{Tool: "Agent", Action: event.Launch, AgentType: string(s.Subagent)})
	} else if s.Tool != "" {
		calls = append(calls, event.Call{Tool: string(s.Tool)})
	}
	takers := s.Agents
	if len(takers) == 0 {
		takers = []manifest.Agent{manifest.MainAgent, manifest.AnySubagents}
	}
	policy := unconditional(*m, s).Policy()
	for _, call := range calls {
		for _, taker := range takers {
			explained := gate.Trial{Root: root, Policy: policy, Dir: s.Folder(root), Agent: taker, Call: call, Done: done}.Explain()
			if rule = explained.Rule; explained.Verdict != event.Block {
				return ""
			}
		}
	}
	return rule
}

// unconditional returns the manifest as it holds on every branch that a step is
// for: a rule for some branches is either for all of those, or left out.
func unconditional(m manifest.Manifest, s *workflow.Step) *manifest.Manifest {
	covers := func(patterns []manifest.Branch) bool {
		return len(patterns) == 0 || len(s.Branches) > 0 && !slices.ContainsFunc(s.Branches, func(own manifest.Branch) bool {
			return !slices.ContainsFunc(patterns, func(pattern manifest.Branch) bool { return shell.Word(pattern).Matches(shell.Word(own)) })
		})
	}
	m.Gates, m.Workflows = slices.Clone(m.Gates), slices.Clone(m.Workflows)
	for i, g := range m.Gates {
		if command, ok := g.(*manifest.CommandGate); ok {
			always := *command
			if always.Branches, m.Gates[i] = nil, &always; !covers(command.Branches) {
				always.Mode = manifest.Off
			}
		}
	}
	for i := range m.Workflows {
		steps := slices.Clone(m.Workflows[i].Steps)
		for j := range steps {
			if !covers(steps[j].Branches) {
				steps[j].Mode = manifest.Off
			}
			steps[j].Branches = nil
		}
		m.Workflows[i].Steps = steps
	}
	return &m
}
