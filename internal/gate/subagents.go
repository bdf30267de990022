package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/manifest"
)

// The rules within a subagents gate.
const (
	ruleTypes      = "types"
	ruleModels     = "models"
	ruleRole       = "role"
	ruleTotal      = "max-total"
	ruleConcurrent = "max-concurrent"
)

type subagentsGate struct {
	beforeTool
	*manifest.SubagentsGate
	// roles holds the model that the manifest gives each role.
	roles map[string]string
}

func roleModels(resolved gjson.Result) map[string]string {
	models, preset := map[string]string{}, resolved.Get("preset").Str
	if preset == "" {
		return nil
	}
	for _, role := range resolved.Get("roles").Array() {
		models[role.Get("name").Str] = role.Get("presets").Map()[preset].Get("model").Str
	}
	return models
}

func (subagentsGate) parts() []string {
	return []string{ruleTypes, ruleModels, ruleRole, ruleTotal, ruleConcurrent}
}

func (g subagentsGate) counts() bool { return g.MaxTotal != nil || g.MaxConcurrent != nil }

func (g subagentsGate) inForce(c *call, part string) bool {
	return !c.pauses.Cover(event.Rule(g.Name).Part(part))
}

func (g subagentsGate) judge(c *call) (*objection, error) {
	if c.Call.Action != event.Launch {
		return nil, nil
	}
	found := g.choice(c)
	switch {
	case found != nil || !g.counts():
		return found, nil
	case c.dry:
		return g.limits(c, &ledger{}), nil
	case c.session == "":
		return nil, errors.New("the event has no usable session id, so subagents can't be counted")
	}
	// The slot is taken under the same lock as the count, so parallel requests can't share it.
	err := changeLedger(c, g.Name, func(l *ledger) {
		if found = g.limits(c, l); found == nil {
			l.reserve(c)
			c.reserved = append(c.reserved, g.Name)
		}
	})
	return found, err
}

func (g subagentsGate) choice(c *call) *objection {
	model, own := strings.ToLower(c.Call.Model), g.roles[c.Call.AgentType]
	switch {
	case len(g.Types) > 0 && !slices.Contains(g.Types, manifest.Agent(c.Call.AgentType)) && g.inForce(c, ruleTypes):
		return &objection{part: ruleTypes, what: quoted(c.Call.AgentType) + " is not a type of subagent that may start here.", instead: "Use one of: " + listed(g.Types) + "."}
	case own != "" && model != "" && !strings.Contains(model, strings.ToLower(own)) && g.inForce(c, ruleRole):
		return &objection{part: ruleRole, what: fmt.Sprintf("the role %s runs on %s, and this call asks for %s.", quoted(c.Call.AgentType), quoted(own), quoted(c.Call.Model)), instead: "Launch it without a model."}
	case len(g.Models) > 0 && model != "" && g.inForce(c, ruleModels) &&
		!slices.ContainsFunc(g.Models, func(allowed manifest.Model) bool { return strings.Contains(model, strings.ToLower(string(allowed))) }):
		return &objection{part: ruleModels, what: quoted(c.Call.Model) + " is not a model that a subagent may use here.", instead: "Use one of: " + listed(g.Models) + "."}
	}
	return nil
}

func (g subagentsGate) limits(c *call, l *ledger) *objection {
	switch {
	case g.MaxTotal != nil && len(l.Started)+len(l.Reserved) >= *g.MaxTotal && g.inForce(c, ruleTotal):
		return &objection{
			part: ruleTotal, what: fmt.Sprintf("this session has started as many subagents as it may (%d).", *g.MaxTotal),
			instead: "Do the work yourself, or ask the user to start a new session.",
		}
	case g.MaxConcurrent != nil && len(l.Running)+len(l.Reserved) >= *g.MaxConcurrent && g.inForce(c, ruleConcurrent):
		return &objection{
			part: ruleConcurrent, what: fmt.Sprintf("as many subagents are running as may at once (%d).", *g.MaxConcurrent),
			instead: "Wait for one to finish, and then launch this one.",
		}
	}
	return nil
}

func (g subagentsGate) observes() []event.Kind {
	if !g.counts() {
		return nil
	}
	return []event.Kind{event.SessionStart, event.BeforeTool, event.AfterTool, event.ToolFailed, event.AgentStart, event.AgentStop, event.Stop}
}

func (g subagentsGate) observe(c *call, verdict event.Verdict) error {
	if c.Call.Action == event.Halt && c.Kind == event.AfterTool && c.session != "" {
		return changeLedger(c, g.Name, (*ledger).halt)
	}
	ofCall := c.Call.Tool != ""
	if c.session == "" || ofCall && (c.Call.Action != event.Launch || !appliesTo(g.Agents, c.Agent)) {
		return nil
	}
	// What is left to do before a launch: give back a slot if another gate refused
	// it, and take one if it goes ahead past a warning, a question or a pause.
	if c.Kind == event.BeforeTool && slices.Contains(c.reserved, g.Name) != (verdict == event.Block) {
		return nil
	}
	return changeLedger(c, g.Name, func(l *ledger) {
		switch {
		case c.Kind == event.BeforeTool && verdict != event.Block:
			l.reserve(c)
		case c.Kind == event.BeforeTool, c.Kind == event.ToolFailed:
			l.release(c.launchID())
		case c.Kind == event.AfterTool:
			l.launched(c)
		case c.Kind == event.AgentStart:
			// Without a request, only a gate for all agents can tell that the start is its own.
			l.start(c.Agent, len(g.Agents) == 0)
		case c.Kind == event.AgentStop:
			if verdict != event.Block {
				delete(l.Running, c.Agent.ID)
			}
		case c.Kind == event.Stop:
			// Not every host lists them, so none is forgotten while the turn goes on.
			if verdict != event.Block || len(c.Working) > 0 {
				l.keepRunning(c.Working)
			}
		case c.Resumed:
			l.keepRunning(nil)
			l.Reserved = nil
		}
	})
}

func listed[S ~string](names []S) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}
