package host

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/jsonedit"
)

// SampleSession is the session id in a sample.
const SampleSession = "harness-doctor"

// SampleCall returns a tool that the entry's matcher takes, with its input. That names a file that isn't there, so that
// a formatter has nothing to change.
func (d *Dialect) SampleCall(entry Entry, root, pathKey string) (tool string, input json.RawMessage) {
	tools := NamesIn(d.ownMatcher("Bash|Write|" + strings.Join(CanonicalTools, "|")))
	tools[0] = d.ownMatcher("Bash")
	first := slices.IndexFunc(tools, func(tool string) bool { return Matches(entry.Matcher, tool) })
	if first <= 0 {
		return tools[0], jsonedit.Set(nil, "command", "true")
	}
	return tools[first], jsonedit.Set(nil, pathKey, root+"/harness-sample.txt")
}

// CommonSample is [Wiring.Sample] in the shape that Claude Code, Codex and Gemini share.
func (d *Dialect) CommonSample(entry Entry, root string) json.RawMessage {
	input := jsonedit.Set(nil, "session_id", SampleSession)
	input = jsonedit.Set(input, "transcript_path", "/dev/null")
	input = jsonedit.Set(input, "cwd", root)
	input = jsonedit.Set(input, "hook_event_name", entry.Event)
	switch canonicalName(d.EventAliases, entry.Event) {
	case "SessionStart":
		return jsonedit.Set(input, "source", "startup")
	case "UserPromptSubmit":
		return jsonedit.Set(input, "prompt", "Say hello.")
	case "Stop", "SubagentStop":
		input = jsonedit.Set(input, "stop_hook_active", false)
		return jsonedit.Set(input, "last_assistant_message", "Hello.")
	}

	if !d.OnTools(entry.Event) {
		return input
	}

	tool, arguments := d.SampleCall(entry, root, "file_path")
	input = jsonedit.Set(input, "tool_name", tool)
	input = jsonedit.Set(input, "tool_input", arguments)
	input = jsonedit.Set(input, "tool_use_id", "sample")
	return jsonedit.Set(input, "tool_response", struct{}{})
}
