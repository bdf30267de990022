package opencode

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// abilities has CannotAsk since OpenCode never calls a plugin's hook for permissions.
var abilities = event.Abilities{CannotAsk: true, ShowsAttachments: true}

func decode(kind event.Kind, in host.Input) event.Event {
	ev := in.Event(kind)
	switch {
	case kind == event.Prompt:
		return withPrompt(ev, in)
	case kind.IsOfCall():
		return withCall(ev, in)
	}

	ev.Text = in["last_assistant_message"].Str
	for _, id := range in["working"].Array() {
		ev.Working = append(ev.Working, id.Str)
	}
	return ev
}

// attachmentLead starts the part that OpenCode puts before the text of an attached file. The read tool's input follows.
const attachmentLead = "Called the Read tool with the following input: "

// withPrompt reads the parts of a message. Those that nobody typed are the event's output, each under its index.
func withPrompt(ev event.Event, in host.Input) event.Event {
	// The parts of a slash command hold its template, with the output of the shell lines in it.
	command := in["command"].Str
	isAllSynthetic := len(in["parts"].Get("#(synthetic==true)#").Array()) == len(in["parts"].Array())
	ev.Automatic = in["from_plugin"].Bool() || !ev.Agent.Main() || isAllSynthetic

	var typed []string
	var untyped json.RawMessage
	for i, part := range in["parts"].Array() {
		text := part.Get("text").Str
		if part.Get("type").Str != "text" {
			continue
		}

		isSynthetic := part.Get("synthetic").Bool()
		if input, isLead := strings.CutPrefix(text, attachmentLead); isLead && isSynthetic {
			ev.Attached = append(ev.Attached, gjson.Get(input, "filePath").Str)
		}
		if !isSynthetic {
			typed = append(typed, unquoted(text))
		}
		if isSynthetic || command != "" || in["from_plugin"].Bool() {
			untyped = jsonedit.Set(untyped, jsonedit.Key(strconv.Itoa(i)), text)
		}
	}

	// The model has written a subagent's prompt, so only the files that come with it are news.
	if !ev.Agent.Main() && untyped == nil {
		return event.Event{}
	}

	ev.Text = strings.Join(typed, "\n")
	if command != "" {
		ev.Text = strings.TrimSpace(command)
	}
	ev.Result.Output = event.OutputOf(gjson.ParseBytes(untyped))
	return ev
}

// unquoted returns a prompt as it was typed. `opencode run` puts an argument that has a space in double quotes.
func unquoted(text string) string {
	inner, opens := strings.CutPrefix(text, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || strings.Contains(strings.ReplaceAll(inner, `\"`, ""), `"`) {
		return text
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

// encode answers the plugin. It shows a notice to the person, and gives context to the model with the prompt or the
// call's result. A refusal stops a call or a prompt, and sends back an agent that has ended.
func encode(kind event.Kind, answer event.Answer) []byte {
	notices, context := slices.Clip(answer.ToUser), slices.Clip(answer.ToModel)
	var refusal string
	switch verdict := answer.Decision.Verdict(); {
	case verdict == event.Warn:
		notices = append(notices, answer.Reason())
	case !verdict.Stops():
	case kind == event.BeforeTool:
		refusal = answer.Reason()
	case kind == event.Prompt:
		// OpenCode shows "Unexpected server error" in place of the reason.
		refusal = answer.Reason()
		notices = append(notices, refusal)
	case kind == event.Stop, kind == event.AgentStop:
		// The person doesn't see the message that sends an agent back.
		refusal = answer.Reason()
		headline, _, _ := strings.Cut(refusal, "\n")
		notices = append(notices, headline)
	default:
		context = append(context, answer.Reason())
	}

	out := host.Output(nil).With("notice", strings.Join(notices, "\n")).With("refusal", refusal)
	out = out.With("context", strings.Join(context, "\n"))
	if answer.Output != nil {
		out = out.WithJSON("output", answer.Output.JSON())
	}
	return out.Line()
}
