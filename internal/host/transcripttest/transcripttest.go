// Package transcripttest writes made-up sessions in the form of each host's transcripts, for tests and benchmarks. The
// real-client tests hold the readers to what the hosts really write.
package transcripttest

import (
	"fmt"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

// Hosts are those whose transcripts harness reads.
var Hosts = []manifest.Host{manifest.Claude, manifest.Codex, manifest.Copilot, manifest.Gemini}

// Session is one run of a host in a folder. Its calls are a second apart.
type Session struct {
	Host            manifest.Host
	ID, Dir, Branch string
	Start           time.Time
	Calls           []Call
}

// Call runs a Command or, without one, writes Text to the absolute Path. Output is its result.
type Call struct{ Command, Path, Text, Output string }

// Lines returns a call for each shell line.
func Lines(lines ...string) []Call {
	calls := make([]Call, len(lines))
	for i, line := range lines {
		calls[i].Command = line
	}
	return calls
}

// SaveIn writes the session where its host keeps it in a home, and returns the file's name from there.
func (s Session) SaveIn(home scratch.Project) string {
	slug := strings.ReplaceAll(s.Dir, "/", "-")
	var name string
	var text strings.Builder
	var recordsOf func(id, at string, c Call) string
	switch s.Host {
	case manifest.Codex:
		name = ".codex/sessions/2026/01/01/rollout-" + s.ID + ".jsonl"
		text.WriteString(line(`{"timestamp":%s,"type":"session_meta","payload":{"id":%s,"cwd":%s,"git":{"branch":%s}}}`,
			s.timeOf(0), s.ID, s.Dir, s.Branch))
		recordsOf = codexRecords
	case manifest.Copilot:
		name = ".copilot/session-state/" + s.ID + "/events.jsonl"
		text.WriteString(line(`{"type":"session.start","data":{"context":{"cwd":%s,"branch":%s}},"timestamp":%s}`,
			s.Dir, s.Branch, s.timeOf(0)))
		home.Write(fspath.Dir(name)+"/workspace.yaml", line("cwd: %s", s.Dir))
		recordsOf = copilotRecords
	case manifest.Gemini:
		name = ".gemini/tmp/" + slug + "/chats/session-" + s.ID + ".jsonl"
		text.WriteString(line(`{"sessionId":%s,"startTime":%s,"kind":"main"}`, s.ID, s.timeOf(0)))
		home.Write(".gemini/tmp/"+slug+"/.project_root", s.Dir)
		recordsOf = geminiRecords
	default:
		name = ".claude/projects/" + slug + "/" + s.ID + ".jsonl"
		text.WriteString(line(`{"type":"user","message":{"content":"go"},"cwd":%s}`, s.Dir))
		recordsOf = s.claudeRecords
	}

	for i, c := range s.Calls {
		text.WriteString(recordsOf(fmt.Sprint("call_", i), s.timeOf(i), c))
	}
	home.Write(name, text.String())
	return name
}

func (s Session) timeOf(call int) string {
	return s.Start.Add(time.Duration(call) * time.Second).UTC().Format(time.RFC3339Nano)
}

// line fills a record in with some texts, as strings of JSON.
func line(format string, texts ...string) string {
	for _, text := range texts {
		before, after, _ := strings.Cut(format, "%s")
		format = before + strings.ReplaceAll(string(jsonedit.Marshal(text)), "%", `\u0025`) + after
	}
	return format + "\n"
}

// tool returns a call's tool and its input, given a host's names for the two tools and for the keys of a write.
func (c Call) tool(shell, write, pathKey, textKey string) (name, input string) {
	if c.Command != "" {
		return shell, strings.TrimSpace(line(`{"command":%s}`, c.Command))
	}
	return write, strings.TrimSpace(line(`{%s:%s,%s:%s}`, pathKey, c.Path, textKey, c.Text))
}

func (s Session) claudeRecords(id, at string, c Call) string {
	name, input := c.tool("Bash", "Write", "file_path", "content")
	return line(`{"message":{"role":"assistant","content":[{"type":"tool_use","id":%s,"name":%s,"input":`+input+
		`}]},"type":"assistant","timestamp":%s,"cwd":%s,"sessionId":%s,"gitBranch":%s}`,
		id, name, at, s.Dir, s.ID, s.Branch) +
		line(`{"message":{"content":[{"type":"tool_result","tool_use_id":%s,"content":%s}]},"type":"user"}`, id, c.Output)
}

func codexRecords(id, at string, c Call) string {
	const lead = `{"timestamp":%s,"type":"response_item","payload":{"call_id":%s,`
	output := line(lead+`"type":"function_call_output","output":%s}}`, at, id, c.Output)
	if c.Command == "" {
		added := "+" + strings.ReplaceAll(c.Text, "\n", "\n+")
		patch := "*** Begin Patch\n*** Add File: " + c.Path + "\n" + added + "\n*** End Patch\n"
		return line(lead+`"type":"custom_tool_call","name":"apply_patch","input":%s}}`, at, id, patch) + output
	}
	arguments := line(`{"cmd":%s}`, c.Command)
	const ran = `{"timestamp":%s,"type":"event_msg","payload":{"type":"item_completed",` +
		`"item":{"type":"CommandExecution","id":%s,"command":["/bin/bash","-lc",%s],"exit_code":0}}}`
	return line(lead+`"type":"function_call","name":"exec_command","arguments":%s}}`, at, id, arguments) +
		line(ran, at, id, c.Command) + output
}

func copilotRecords(id, at string, c Call) string {
	name, input := c.tool("bash", "create", "path", "file_text")
	return line(`{"type":"tool.execution_start","data":{"toolCallId":%s,"toolName":%s,"arguments":`+input+
		`},"timestamp":%s}`, id, name, at) +
		line(`{"type":"tool.execution_complete","data":{"toolCallId":%s,"result":{"content":%s}}}`, id, c.Output)
}

func geminiRecords(id, at string, c Call) string {
	name, input := c.tool("run_shell_command", "write_file", "file_path", "content")
	message := `{"id":%s,"timestamp":%s,"type":"gemini","toolCalls":[{"id":%s,"name":%s,"args":` + input
	return line(message+`,"status":"scheduled"}]}`, id, at, id, name) +
		line(`{"$set":{"lastUpdated":%s}}`, at) +
		line(message+`,"status":"success","resultDisplay":%s}]}`, id, at, id, name, c.Output)
}
