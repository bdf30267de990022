package gate_test

import (
	"bytes"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// apply arms a project with the rest of a manifest.
func apply(t *testing.T, p scratch.Project, text string) {
	t.Helper()
	p.Write(manifest.FileName, "version: 1\n"+text)
	site := project.Shared.At(p.Root)
	m, err := site.Load(project.Pinned)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := install.Run(site, func() (*install.Plan, error) { return install.PlanApply(site, m, install.Options{}) }); err != nil {
		t.Fatal(err)
	}
}

// object is part of a hook's input.
type object map[string]any

// send gives the gate one of Claude Code's events, and returns its answer.
func send(p scratch.Project, event string, input object) gjson.Result {
	whole := merged(object{"session_id": "one", "cwd": p.Root, "hook_event_name": event}, input)
	stdin := bytes.NewReader(jsonedit.Marshal(whole))
	return gjson.ParseBytes(p.Checked(gate.Answer(p.Root, project.Shared.At(p.Root), manifest.Claude, event, stdin, nil)))
}

// refusal returns why the gate refuses a shell line in dir, or "".
func refusal(p scratch.Project, dir, line string) string {
	return reasonOf(send(p, "PreToolUse", object{"cwd": dir, "tool_name": "Bash", "tool_input": object{"command": line}}))
}

func reasonOf(answer gjson.Result) string {
	return answer.Get("hookSpecificOutput.permissionDecisionReason").Str
}

func merged(base, more object) object {
	maps.Copy(base, more)
	return base
}

// ruleOf returns the rule that refuses a call or asks about it, or "".
func ruleOf(answer gjson.Result) string {
	_, rest, _ := strings.Cut(reasonOf(answer), "(rule=")
	rule, _, _ := strings.Cut(rest, ")")
	return rule
}

// request asks the gate about a tool call.
func request(p scratch.Project, tool string, input, more object) gjson.Result {
	return send(p, "PreToolUse", merged(object{"tool_name": tool, "tool_input": input}, more))
}

func read(p scratch.Project, name string) gjson.Result {
	return request(p, "Read", object{"file_path": p.Path(name)}, nil)
}

func shellCall(line string) object {
	return object{"tool_name": "Bash", "tool_use_id": "call", "tool_input": object{"command": line}}
}

// succeed sends the events of a shell line that is allowed and exits with 0.
func succeed(t *testing.T, p scratch.Project, line string) {
	t.Helper()
	if answer := send(p, "PreToolUse", shellCall(line)); answer.Exists() {
		t.Fatalf("%s: %s", line, answer)
	}
	if answer := send(p, "PostToolUse", shellCall(line)); answer.Exists() {
		t.Fatalf("after %s: %s", line, answer)
	}
}

// judged checks that a rule objects to some lines, and that the gate is silent on others.
func judged(t *testing.T, p scratch.Project, rule string, refused, allowed []string) {
	t.Helper()
	for _, line := range refused {
		if answer := send(p, "PreToolUse", shellCall(line)); ruleOf(answer) != rule {
			t.Errorf("%q is not refused by %s: %s", line, rule, answer)
		}
	}
	for _, line := range allowed {
		if answer := send(p, "PreToolUse", shellCall(line)); answer.Exists() {
			t.Errorf("%q: %s", line, answer)
		}
	}
}
