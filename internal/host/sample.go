package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// Member returns a member of a sample.
func Member[T any](key string, value T) jsonedit.Member {
	return jsonedit.Member{Key: key, Value: jsonedit.Marshal(value)}
}

// sampleCall returns a tool that the entry's matcher takes, with its input. That
// names a file that isn't there, so that a formatter has nothing to change.
func (d *dialect) sampleCall(entry Entry, root, pathKey string) (tool string, input map[string]string) {
	tools := namesIn(d.matcherFor("Bash|Write|" + strings.Join(claudeTools, "|")))
	tools[0] = d.matcherFor("Bash")
	at := max(0, slices.IndexFunc(tools, func(tool string) bool { return Matches(entry.Matcher, tool) }))
	if at == 0 {
		return tools[0], map[string]string{"command": "true"}
	}
	return tools[at], map[string]string{pathKey: root + "/harness-sample.txt"}
}

// Sample is in the shape that Claude Code, Codex and Gemini share.
func (d *dialect) Sample(entry Entry, root string) []jsonedit.Member {
	input := []jsonedit.Member{
		Member("session_id", "harness-doctor"), Member("transcript_path", "/dev/null"), Member("cwd", root), Member("hook_event_name", entry.Event),
	}
	switch d.claudeName(entry.Event) {
	case "SessionStart":
		return append(input, Member("source", "startup"))
	case "UserPromptSubmit":
		return append(input, Member("prompt", "Say hello."))
	case "Stop", "SubagentStop":
		return append(input, Member("stop_hook_active", false), Member("last_assistant_message", "Hello."))
	}
	if !d.onTools(entry.Event) {
		return input
	}
	tool, arguments := d.sampleCall(entry, root, "file_path")
	return append(input, Member("tool_name", tool), Member("tool_input", arguments), Member("tool_use_id", "sample"), Member("tool_response", struct{}{}))
}

// Misread knows the slips that cost an answer on every host, and then each host's own.
func (d *dialect) Misread(event string, output []byte) string {
	output = bytes.TrimSpace(output)
	switch at := bytes.IndexByte(output, '{'); {
	case json.Valid(output) || len(output) == 0:
	case d.name == manifest.Cursor:
		return "it isn't JSON, which counts as a refusal"
	case at == 0:
		return "it starts like JSON and isn't, so the answer is dropped"
	case at > 0 && json.Valid(output[at:]):
		return "text comes before its JSON, so the answer is dropped"
	default:
		return ""
	}
	answer := gjson.ParseBytes(output)
	specific, decision := answer.Get("hookSpecificOutput"), answer.Get("decision")
	switch permission := specific.Get("permissionDecision"); {
	case d.name != manifest.Claude && d.name != manifest.Codex && permission.Exists():
		return "this is Claude Code's form of a decision, which is ignored"
	case d.name != manifest.Claude && d.name != manifest.Codex:
	case d.name == manifest.Codex && permission.Str == "ask":
		return "ask is an error there, and the tool runs"
	case specific.Exists() && specific.Get("hookEventName").Str != event:
		return fmt.Sprintf("hookSpecificOutput lacks hookEventName: %q, so the answer is dropped", event)
	case decision.Exists() && decision.Str != "approve" && decision.Str != "block":
		return fmt.Sprintf("decision is %s, and only approve and block are read, so the answer is dropped", decision.Raw)
	case permission.Exists() && !slices.Contains([]string{"allow", "deny", "ask", "defer"}, permission.Str):
		return fmt.Sprintf("permissionDecision is %s, which is not allow, deny or ask, so the answer is dropped", permission.Raw)
	case specific.Get("updatedInput").Exists() && !specific.Get("updatedInput").IsObject():
		return "updatedInput is not an object, so the answer is dropped"
	case answer.Get("permissionDecision").Exists(), answer.Get("additionalContext").Exists():
		return "permissionDecision and additionalContext are read only within hookSpecificOutput"
	}
	return ""
}
