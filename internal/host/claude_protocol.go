package host

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
)

func (claude) Decode(kind event.Kind, fields Input) (ev event.Event, err error) {
	ev = fields.common(kind)
	ev.Text = cmp.Or(fields["prompt"].Str, fields["last_assistant_message"].Str)
	ev.Automatic = kind == event.Prompt && (strings.HasPrefix(ev.Text, "<task-notification>") || strings.HasPrefix(ev.Text, "Stop hook feedback:"))
	for _, id := range fields["background_tasks"].Get(`#(type=="subagent")#.id`).Array() {
		ev.Working = append(ev.Working, id.Str)
	}
	if ofCall(kind) {
		ev.Call, err = CallOf(fields["tool_name"].Str, fields["tool_input"])
		ev.Call.ID = fields["tool_use_id"].Str
	}
	if kind == event.AfterTool {
		ev.Result = claudeResult(fields["tool_response"])
	}
	return ev, err
}

// CallOf reads a tool call in Claude Code's spelling, which is also the manifest's.
func CallOf(tool string, input gjson.Result) (event.Call, error) {
	call := event.Call{Tool: tool}
	text := func(key string) string { return input.Get(key).Str }
	switch tool {
	case "":
		return call, errors.New("it names no tool")
	case "Bash", "Monitor":
		if input.Get("command").Type != gjson.String && tool == "Bash" {
			return call, errors.New("the shell call has no command")
		}
		call.Action, call.Command = event.Run, text("command")
	case "Read":
		call.Action, call.Paths = event.Read, []string{text("file_path")}
		call.Partial = input.Get("offset").Type != gjson.Null || input.Get("limit").Type != gjson.Null
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		call.Action, call.Paths = event.Write, []string{cmp.Or(text("file_path"), text("notebook_path"))}
	case "Grep":
		call.Action, call.Paths, call.Partial = event.Search, []string{cmp.Or(text("path"), ".")}, text("output_mode") != "content"
		if call.Filter = strings.Fields(text("glob")); text("type") != "" {
			call.Filter = append(call.Filter, access.OfType(text("type")))
		}
	case "Agent", "Task":
		call.Action, call.AgentType, call.Model = event.Launch, cmp.Or(text("subagent_type"), "general-purpose"), text("model")
	}
	return call, checkPaths(call)
}

// claudeResult reads a tool's response. The host also reports a command that it
// moved to the background, and exit status 1 of grep and its like, as no failure.
func claudeResult(response gjson.Result) event.Result {
	detached := response.Get("backgroundTaskId").Str != "" || response.Get("taskId").Str != "" || response.Get("status").Str == "async_launched"
	failed := response.Get("interrupted").Bool() || response.Get("returnCodeInterpretation").Str != "" || response.Get("exitMeaning").Str != ""
	return event.Result{Succeeded: !detached && !failed, Detached: detached, Agent: response.Get("agentId").Str}
}

type claudeOutput struct {
	SystemMessage string          `json:"systemMessage,omitempty"`
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	Specific      *claudeSpecific `json:"hookSpecificOutput,omitempty"`
}

type claudeSpecific struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// Encode never answers "allow", which would skip the host's own permission check.
func (c claude) Encode(kind event.Kind, answer event.Answer) []byte {
	return c.claudeAnswer(kind, answer)
}

func (d *dialect) claudeAnswer(kind event.Kind, answer event.Answer) []byte {
	var out claudeOutput
	notices, specific := answer.ToUser, claudeSpecific{Context: strings.Join(answer.ToModel, "\n")}
	switch verdict := answer.Decision.Verdict(); {
	case verdict == event.Allow:
	case verdict == event.Warn:
		notices = append(notices, answer.Reason())
	case kind != event.BeforeTool:
		out.Decision, out.Reason = "block", answer.Reason()
	case verdict == event.Ask:
		specific.Decision, specific.Reason = "ask", answer.Reason()
	default:
		specific.Decision, specific.Reason = "deny", answer.Reason()
	}
	if specific != (claudeSpecific{}) {
		specific.Event, out.Specific = d.EventName(kind), &specific
	}
	if out.SystemMessage = strings.Join(notices, "\n"); out == (claudeOutput{}) {
		return nil
	}
	return append(jsonedit.Marshal(out), '\n')
}
