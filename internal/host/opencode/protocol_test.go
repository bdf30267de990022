package opencode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/scratch"
)

func TestCapturedCalls(t *testing.T) {
	cases := []struct{ file, want string }{
		{"before-apply_patch", "Edit write [n.txt a.txt sub/b.txt]"},
		{"before-bash", "Bash run pwd []"},
		{"before-bash-workdir", "Bash run pwd [] in /sub"},
		{"before-bash-in-subagent", "Bash run echo in-sub [] by general"},
		{"before-edit", "Edit write [/a.txt]"},
		{"before-glob", "Glob inert []"},
		{"before-grep", "Grep search [sub]"},
		{"before-mcp", "db_run_query [] or mcp__db__run_query mcp__db_run__query"},
		{"before-read", "Read read [/a.txt]"},
		{"before-read-invalid-args", "invalid inert []"},
		{"before-read-relative-offset", "Read read [a.txt] partial"},
		{"before-skill", "Skill inert []"},
		{"before-task", "Agent launch general []"},
		{"before-unknown-tool", "invalid inert []"},
		{"before-write", "Write write [/n.txt]"},
		{"after-bash", "Bash run pwd [] succeeded"},
		{"after-bash-exit3", "Bash run echo out; echo err >&2; exit 3 []"},
		{"after-bash-timed-out", "Bash run sleep 20 []"},
		{"after-mcp", "db_run_query [] or mcp__db__run_query mcp__db_run__query succeeded"},
	}
	steps := captured(t, "event-session.created-subagent")
	for _, c := range cases {
		steps = append(steps, captured(t, "tool.execute."+c.file)...)
	}
	events := stage{}.play(t, steps...).events
	root := events[0].Dir

	for i, c := range cases {
		ev := events[i]
		got := fmt.Sprintf("%s %s %s%s %v", ev.Call.Tool, ev.Call.Action, ev.Call.Command, ev.Call.AgentType, ev.Call.Paths)
		for _, part := range []struct {
			holds bool
			text  string
		}{
			{ev.Dir != root, "in " + ev.Dir},
			{!ev.Agent.Main() && ev.Session == mainSession, "by " + ev.Agent.Type},
			{len(ev.Call.OtherNames) > 0, "or " + strings.Join(ev.Call.OtherNames, " ")},
			{ev.Call.Partial, "partial"},
			{ev.Result.Succeeded, "succeeded"},
			{ev.Result.Unseen, "unseen"},
		} {
			if part.holds {
				got += " " + part.text
			}
		}
		if got = strings.Join(strings.Fields(strings.ReplaceAll(got, root, "")), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.file, got, c.want)
		}
	}
}

func TestWhatACallReaches(t *testing.T) {
	p := scratch.New(t)
	p.Write("sub/a.txt", "")
	for _, c := range []struct{ tool, input, want string }{
		{"grep", `{"pattern": "x"}`, "."},
		{"grep", `{"pattern": "x", "path": "sub"}`, "sub"},
		{"grep", `{"pattern": "x", "path": "sub/a.txt"}`, p.Root + "/sub"},
		{"grep", `{"pattern": "x", "path": "absent"}`, p.Root},
		{"apply_patch", `{"patchText": "*** Begin Patch\n*** Update File:a\n*** Move to:b\n*** Delete File: c"}`, "a b c"},
	} {
		if got := strings.Join(callOf(c.tool, gjson.Parse(c.input), p.Root).Paths, " "); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.tool, c.input, got, c.want)
		}
	}
}

func TestTheShellIsTheOneThatIsSet(t *testing.T) {
	for program, want := range map[string]event.Shell{
		"":                                  event.SystemShell,
		"/usr/bin/fish":                     event.SystemShell,
		"cmd.exe":                           event.SystemShell,
		"/usr/bin/pwsh":                     event.PowerShell,
		`C:\Windows\PowerShell.EXE`:         event.PowerShell,
		`C:\Program Files\Git\bin\bash.exe`: event.Bash,
	} {
		if got := shellOf(program); got != want {
			t.Errorf("%q: got %d, want %d", program, got, want)
		}
	}
}

func TestPrompts(t *testing.T) {
	const typed, made = `{"type": "text", "text": "harness approve"}`, `{"type": "text", "text": "x", "synthetic": true}`
	for _, c := range []struct {
		members, text string
		isAutomatic   bool
		output        string
	}{
		{`"parts": [` + typed + `]`, "harness approve", false, ""},
		{`"parts": [` + made + `,` + typed + `]`, "harness approve", false, `{"0":"x"}`},
		{`"parts": [{"type": "text", "text": "\"say \\\"a\\\"\""}]`, `say "a"`, false, ""},
		{`"parts": [{"type": "text", "text": "\"a\" or \"b\""}]`, `"a" or "b"`, false, ""},
		{`"parts": [` + made + `]`, "", true, `{"0":"x"}`},
		{`"parts": [{"type": "file"}]`, "", false, ""},
		{`"parts": [` + typed + `], "from_plugin": true`, "harness approve", true, `{"0":"harness approve"}`},
		{`"parts": [` + typed + `], "command": "/ok "`, "/ok", false, `{"0":"harness approve"}`},
		{`"parts": [` + typed + `,` + made + `], "agent_id": "a"`, "harness approve", true, `{"1":"x"}`},
	} {
		ev := decode(event.Prompt, host.Input(gjson.Parse("{"+c.members+"}").Map()))
		if ev.Text != c.text || ev.Automatic != c.isAutomatic || ev.Result.Output.JSON() != c.output {
			t.Errorf("%s: got %q, automatic: %t, and %s", c.members, ev.Text, ev.Automatic, ev.Result.Output.JSON())
		}
	}
}

func TestACapturedAttachment(t *testing.T) {
	ev := stage{}.play(t, captured(t, "chat.message-attached-file")...).last()
	hasText := strings.Contains(ev.Result.Output.JSON(), "1: two")
	if !slices.Equal(ev.Attached, []string{ev.Dir + "/sub/b.txt"}) || !hasText || ev.Automatic {
		t.Errorf("got %+v", ev)
	}
}
