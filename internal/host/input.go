package host

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
)

// ProbeKey marks doctor's probe. It is a top-level key of the input, where an agent can't put anything.
const ProbeKey = "harness_probe"

// Input is the top level of what a host sends a hook.
type Input map[string]gjson.Result

// First returns the value of the first of the keys that is there.
func (in Input) First(keys ...string) gjson.Result {
	for _, key := range keys {
		if in[key].Exists() {
			return in[key]
		}
	}
	return gjson.Result{}
}

// Event reads the keys that Claude Code, Codex and Gemini share.
func (in Input) Event(kind event.Kind) event.Event {
	ev := event.Event{
		Kind:       kind,
		Session:    in["session_id"].Str,
		Dir:        in["cwd"].Str,
		Transcript: in["transcript_path"].Str,
		Resumed:    in["source"].Str == "resume",
		Compacted:  in["source"].Str == "compact",
	}
	if id := in["agent_id"].Str; id != "" {
		ev.Agent = event.Agent{ID: id, Type: in["agent_type"].Str}
	}
	return ev
}

// Call reads the tool call under the keys that Codex, Cursor and VS Code share, with a host's own reader and its own
// keys for the tool's input.
func (in Input) Call(callOf func(tool string, input gjson.Result) event.Call, keys []event.KeyAlias) event.Call {
	tool, input := in["tool_name"].Str, in["tool_input"]
	call := callOf(tool, input)
	call.ID = in["tool_use_id"].Str
	call.HostTool = tool
	call.Input = event.InputOf(input, keys...)
	return call
}

// Read decodes a hook's input, and fails on a tool call that can't be judged.
func (h Host) Read(kind event.Kind, input Input) (event.Event, error) {
	ev := h.Decode(kind, input)
	if ev.Kind.IsOfCall() {
		return ev, ev.Call.Check()
	}
	return ev, nil
}

// PathFrom returns the path that a call names, given the folder that the agent is in.
func PathFrom(dir, named string) string {
	if named == "" || fspath.IsAbs(named) {
		return cmp.Or(named, dir)
	}
	return fspath.Join(dir, named)
}
