package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/jsonedit"
)

// Member returns a member of a sample.
func Member[T any](key string, value T) jsonedit.Member {
	return jsonedit.Member{Key: key, Value: jsonedit.Marshal(value)}
}

// Matches reports whether a matcher takes in a tool, as far as Go can read it.
func Matches(matcher, tool string) bool {
	if matcher != "" && !strings.ContainsAny(matcher, patternMarks) {
		return slices.Contains(regexp.MustCompile(`\s*[|,]\s*`).Split(matcher, -1), tool)
	}
	matched, _ := regexp.MatchString(PlainMatcher(matcher), tool)
	return matched
}

// Overlap reports whether some call would run the hooks of both matchers.
func Overlap(a, b string) bool {
	return PlainMatcher(a) == "" || PlainMatcher(b) == "" || a == b ||
		slices.ContainsFunc(claudeTools, func(tool string) bool { return Matches(a, tool) && Matches(b, tool) })
}

// Sample names a file that isn't there, so that a formatter has nothing to change.
func (claude) Sample(entry Entry, root string) []jsonedit.Member {
	input := []jsonedit.Member{
		Member("session_id", "harness-doctor"), Member("transcript_path", "/dev/null"), Member("cwd", root), Member("hook_event_name", entry.Event),
	}
	switch entry.Event {
	case "SessionStart":
		return append(input, Member("source", "startup"))
	case "UserPromptSubmit":
		return append(input, Member("prompt", "Say hello."))
	case "Stop", "SubagentStop":
		return append(input, Member("stop_hook_active", false), Member("last_assistant_message", "Hello."))
	}
	if !slices.Contains(claudeToolEvents, entry.Event) {
		return input
	}
	tools := slices.Concat([]string{"Bash", "Write"}, claudeTools)
	tool := tools[max(0, slices.IndexFunc(tools, func(tool string) bool { return Matches(entry.Matcher, tool) }))]
	arguments := map[string]string{"file_path": root + "/harness-sample.txt"}
	if tool == "Bash" {
		arguments = map[string]string{"command": "true"}
	}
	return append(input, Member("tool_name", tool), Member("tool_input", arguments), Member("tool_use_id", "sample"), Member("tool_response", struct{}{}))
}

func (claude) Misread(event string, output []byte) string {
	output = bytes.TrimSpace(output)
	if !json.Valid(output) {
		if bytes.HasPrefix(output, []byte("{")) {
			return "it starts like JSON and isn't, so the answer is dropped"
		}
		if at := bytes.IndexByte(output, '{'); at > 0 && json.Valid(output[at:]) {
			return "text comes before its JSON, so the answer is dropped"
		}
		return ""
	}
	answer := gjson.ParseBytes(output)
	specific, decision := answer.Get("hookSpecificOutput"), answer.Get("decision")
	switch permission := specific.Get("permissionDecision"); {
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
