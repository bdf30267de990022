package host_test

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

// decode reads a captured input as the gate would, if it came through the host's own entry or through Claude Code's.
func decode(t *testing.T, file string, wired manifest.Host, kind event.Kind) (manifest.Host, event.Event) {
	t.Helper()
	fields, err := jsonedit.Fields([]byte(scratch.In(t, "testdata").Read(file + ".json")))
	if err != nil {
		t.Fatal(err)
	}
	entry, _ := hosts.Named(wired)
	sender := hosts.Sender(entry, fields)
	ev, err := sender.Read(kind, fields)
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return sender.Name(), ev
}

func TestCapturedCalls(t *testing.T) {
	const home = "/home/dev/project"
	for file, want := range map[string]string{
		"codex/PreToolUse-Bash-subdir":               "run pwd [] in /sub",
		"codex/PreToolUse-Bash-in-subagent":          "run echo insub [] by default",
		"codex/PreToolUse-apply_patch":               "write [b.txt a.txt]",
		"codex/PreToolUse-spawn_agent":               "launch default []",
		"codex/PostToolUse-Bash":                     "run echo hello [] unseen",
		"gemini/BeforeTool-run_shell_command-subdir": "run pwd [] in /sub",
		"gemini/BeforeTool-read_file":                "read [a.txt]",
		"gemini/BeforeTool-replace":                  "write [a.txt]",
		"gemini/AfterTool-run_shell_command":         "run echo hello [] succeeded",
		"gemini/AfterTool-run_shell_command-exit3":   "run echo out; echo err >&2; exit 3 []",
		"gemini/AfterTool-invoke_agent":              "launch generalist [] succeeded",
		"copilot/preToolUse-apply_patch":             "write [b.txt]",
		"copilot/preToolUse-view":                    "read [/a.txt]",
		"copilot/postToolUse-bash-in-subagent":       "run echo insub [] by general-purpose succeeded",
		"copilot/postToolUse-bash-exit3":             "run echo out; echo err >&2; exit 3 []",
		"copilot/pascal-PreToolUse-Edit-patch":       "write [b.txt]",
		"copilot/pascal-PreToolUse-Agent":            "launch general-purpose []",
		"copilot/pascal-PostToolUse-Bash":            "run echo hello [] succeeded",
		"copilot/pascal-PostToolUse-Bash-exit3":      "run echo out; echo err >&2; exit 3 []",
	} {
		wired, kind := manifest.Host(path.Dir(file)), event.BeforeTool
		if strings.Contains(file, "pascal") {
			wired = manifest.Claude
		}
		if strings.Contains(file, "ostTool") || strings.Contains(file, "AfterTool") {
			kind = event.AfterTool
		}
		sender, ev := decode(t, file, wired, kind)
		got := fmt.Sprintf("%s %s%s %v", ev.Call.Action, ev.Call.Command, ev.Call.AgentType, ev.Call.Paths)
		for _, part := range []struct {
			holds bool
			text  string
		}{{ev.Dir != home, "in " + ev.Dir}, {!ev.Agent.Main(), "by " + ev.Agent.Type}, {ev.Result.Succeeded, "succeeded"}, {ev.Result.Unseen, "unseen"}} {
			if part.holds {
				got += " " + part.text
			}
		}
		if got = strings.Join(strings.Fields(strings.ReplaceAll(got, home, "")), " "); got != want || string(sender) != path.Dir(file) || ev.Session == "" {
			t.Errorf("%s: got %q from %s, want %q", file, got, sender, want)
		}
	}
}

func TestCopilotsStopsThroughClaudesEntry(t *testing.T) {
	if sender, ev := decode(t, "copilot/pascal-Stop", manifest.Claude, event.Stop); sender != manifest.Copilot || ev.Kind != event.Stop {
		t.Errorf("got %+v from %s", ev, sender)
	}
	if _, ev := decode(t, "copilot/pascal-Stop-in-subagent", manifest.Claude, event.Stop); ev.Kind != "" {
		t.Errorf("a subagent's stop counts twice: %+v", ev)
	}
}

func FuzzDecode(f *testing.F) {
	files, _ := filepath.Glob("testdata/*/*.json")
	for _, file := range files {
		f.Add([]byte(scratch.In(f, ".").Read(file)))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		fields, _ := jsonedit.Fields(input)
		for _, h := range hosts.All() {
			for _, kind := range event.Kinds {
				ev, err := hosts.Sender(h, fields).Read(kind, fields)
				if needsFile := ev.Call.Action == event.Read || ev.Call.Action == event.Write; err == nil && (needsFile && len(ev.Call.Paths) == 0 || ev.Result.Succeeded && ev.Result.Unseen) {
					t.Errorf("%s %s: %+v", h.Name(), kind, ev)
				}
			}
		}
	})
}
