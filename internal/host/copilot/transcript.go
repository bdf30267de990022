package copilot

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonl"
)

var transcripts = host.Transcripts{Glob: "session-state/*/events.jsonl", StartOf: startOf, ReadCalls: readCalls}

// startOf goes by the first record, and by the file beside the transcript where that record is damaged.
func startOf(path string) string {
	for first := range (&jsonl.File{Path: path}).Records {
		if dir := first["data"].Get("context.cwd").Str; dir != "" {
			return dir
		}
		break
	}

	var workspace struct {
		Dir string `yaml:"cwd"`
	}
	text, err := disk.ReadText(fspath.Join(fspath.Dir(path), "workspace.yaml"), host.MaxSettings)
	if err != nil || yaml.Unmarshal([]byte(text), &workspace) != nil {
		return ""
	}
	return workspace.Dir
}

// families lists what the types of the host's records start with, up to a dot.
var families = []string{
	"abort", "agent", "assistant", "auto_mode_switch", "capabilities", "command", "commands", "elicitation",
	"exit_plan_mode", "external_tool", "hook", "human_response", "mcp", "mcp_app", "model", "pending_messages",
	"permission", "prompt_cache_break", "sampling", "sandbox", "session", "session_limits_exhausted", "skill",
	"subagent", "system", "tool", "tool_search", "ui", "user", "user_input", "workflow",
}

func readCalls(path string, records iter.Seq[jsonl.Record], found func(host.PastCall)) (unknown int) {
	call := host.PastCall{Session: filepath.Base(fspath.Dir(path))}
	agentTypes := map[string]string{}
	isUsersOwn := map[string]bool{}
	for record := range records {
		data, agent := record["data"], record["agentId"].Str
		call.Time = record["timestamp"].Time()
		switch kind := record["type"].Str; kind {
		case "session.start", "session.resume":
			call.Start = cmp.Or(data.Get("context.cwd").Str, call.Start)
			call.Dir = ""
			call.NoteBranch(data.Get("context.branch").Str, call.Time)
		case "session.context_changed":
			call.Dir = data.Get("cwd").Str
			call.NoteBranch(data.Get("branch").Str, call.Time)
		case "subagent.started":
			agentTypes[agent] = cmp.Or(data.Get("agentType").Str, data.Get("agentName").Str)
		case "tool.user_requested":
			isUsersOwn[data.Get("toolCallId").Str] = true
		case "tool.execution_start":
			id := data.Get("toolCallId").Str
			call.ID = id + " " + record["timestamp"].Str
			call.Agent = event.Agent{ID: agent, Type: agentTypes[agent]}
			call.Tool = data.Get("toolName").Str
			call.Input = cmp.Or(data.Get("arguments").Raw, "{}")
			if !isUsersOwn[id] {
				found(call)
			}
		default:
			if family, _, _ := strings.Cut(kind, "."); !slices.Contains(families, family) {
				unknown++
			}
		}
	}
	return unknown
}
