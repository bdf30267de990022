package host

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/jsonedit"
)

// probeKey marks a probe. It is a top-level key of the input, where an agent
// can't put anything.
const probeKey = "harness_probe"

func (claude) Decode(kind event.Kind, input []byte) (event.Event, error) {
	ev := event.Event{Kind: kind}
	fields, err := jsonedit.Fields(input)
	if err != nil {
		return ev, err
	}
	ev.Session, ev.Dir, ev.Probe = fields["session_id"].Str, fields["cwd"].Str, fields[probeKey].Bool()
	if id := fields["agent_id"].Str; id != "" {
		ev.Agent = event.Agent{ID: id, Type: fields["agent_type"].Str}
	}
	if kind == event.BeforeTool {
		ev.Call, err = claudeCall(fields["tool_name"].Str, fields["tool_input"])
	}
	return ev, err
}

func claudeCall(tool string, input gjson.Result) (event.Call, error) {
	call := event.Call{Tool: tool}
	switch command := input.Get("command"); tool {
	case "":
		return call, errors.New("it names no tool")
	case "Bash", "Monitor":
		if command.Type != gjson.String && tool == "Bash" {
			return call, errors.New("the shell call has no command")
		}
		call.Action, call.Command = event.Run, command.Str
	}
	return call, nil
}

type claudeOutput struct {
	SystemMessage string          `json:"systemMessage,omitempty"`
	Specific      *claudeSpecific `json:"hookSpecificOutput,omitempty"`
}

type claudeSpecific struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

// Encode never answers "allow", which would skip the host's own permission check.
func (c claude) Encode(kind event.Kind, answer event.Answer) []byte {
	var out claudeOutput
	notices := answer.ToUser
	switch decision := answer.Decision; decision.Verdict() {
	case event.Allow:
	case event.Warn:
		notices = append(notices, decision.Reason())
	case event.Ask:
		out.Specific = &claudeSpecific{Event: c.EventName(kind), Decision: "ask", Reason: decision.Reason()}
	case event.Block:
		out.Specific = &claudeSpecific{Event: c.EventName(kind), Decision: "deny", Reason: decision.Reason()}
	}
	if out.SystemMessage = strings.Join(notices, "\n"); out == (claudeOutput{}) {
		return nil
	}
	return append(jsonedit.Marshal(out), '\n')
}

func (c claude) Probe(kind event.Kind, root string) (env []string, input []byte) {
	text := func(key, value string) jsonedit.Member {
		return jsonedit.Member{Key: key, Value: jsonedit.Marshal(value)}
	}
	return []string{"CLAUDE_PROJECT_DIR=" + root}, jsonedit.ObjectOf(
		jsonedit.Member{Key: probeKey, Value: jsonedit.Marshal(true)},
		text("hook_event_name", c.EventName(kind)), text("cwd", root), text("tool_name", "Glob"))
}
