package gate_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// apply arms a project with the rest of a manifest.
func apply(t *testing.T, p scratch.Project, text string) {
	t.Helper()
	p.Write(manifest.FileName, "version: 1\n"+text)
	m, err := project.Manifest(p.Root)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := install.Run(p.Root, func() (*install.Plan, error) { return install.PlanApply(p.Root, m, install.Options{}) }); err != nil {
		t.Fatal(err)
	}
}

// object is part of a hook's input.
type object map[string]any

// send gives the gate one of Claude Code's events, and returns its answer.
func send(p scratch.Project, event string, input object) gjson.Result {
	whole := object{"session_id": "one", "cwd": p.Root, "hook_event_name": event}
	for key, value := range input {
		whole[key] = value
	}
	return gjson.ParseBytes(gate.Answer(p.Root, manifest.Claude, event, bytes.NewReader(jsonedit.Marshal(whole))))
}

// refusal returns why the gate refuses a shell line in dir, or "".
func refusal(p scratch.Project, dir, line string) string {
	return reasonOf(send(p, "PreToolUse", object{"cwd": dir, "tool_name": "Bash", "tool_input": object{"command": line}}))
}

func reasonOf(answer gjson.Result) string {
	return answer.Get("hookSpecificOutput.permissionDecisionReason").Str
}
