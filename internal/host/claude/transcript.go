package claude

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonl"
)

var transcripts = host.Transcripts{
	Glob: "projects/*/{*.jsonl,*/subagents/**/agent-*.jsonl}", StartOf: startOf, ReadCalls: readCalls, Usage: usage,
}

// startOf reads the records, since the folder that is named after the start has one name for /a/b-c and /a/b/c. A
// subagent may start anywhere, so its parent's transcript tells.
func startOf(path string) string {
	dirOf := func(record jsonl.Record) string { return record["cwd"].Str }
	if at := strings.LastIndex(filepath.ToSlash(path), "/subagents/"); at >= 0 {
		if dir := host.FirstInTranscript(path[:at]+".jsonl", dirOf); dir != "" {
			return dir
		}
	}
	return host.FirstInTranscript(path, dirOf)
}

// otherRecords lists the types of record that are known to hold no call of their own.
var otherRecords = []string{
	"agent-color", "agent-evicted", "agent-live", "agent-name", "agent-setting", "ai-title", "api-request",
	"api-request-blob", "api-request-route", "api-request-shape", "atis-latch", "attachment", "attribution-snapshot",
	"bridge-session", "call-started", "content-replacement", "cost-state", "custom-title", "declined-call",
	"file-history-delta", "file-history-snapshot", "fork-context-ref", "last-prompt", "memory-mode", "mode",
	"observer-ref", "permission-mode", "pr-link", "progress", "queue-operation", "summary", "system", "tag",
	"tools-used", "user", "worktree-state",
}

func readCalls(path string, records iter.Seq[jsonl.Record], found func(host.PastCall)) (unknown int) {
	const longestMeta = 1 << 20
	meta, _ := disk.ReadText(strings.TrimSuffix(path, ".jsonl")+".meta.json", longestMeta) // only a subagent has one
	agentType := gjson.Get(meta, "agentType").Str
	var call host.PastCall
	for record := range records {
		if kind := record["type"].Str; kind != "assistant" {
			if !slices.Contains(otherRecords, kind) {
				unknown++
			}
			continue
		}

		call.Time = record["timestamp"].Time()
		call.Session = record["sessionId"].Str
		call.Dir = record["cwd"].Str
		call.Agent = event.Agent{}
		if id := record["agentId"].Str; id != "" {
			call.Agent = event.Agent{ID: id, Type: cmp.Or(agentType, record["attributionAgent"].Str)}
		}

		call.NoteBranch(record["gitBranch"].Str, call.Time)
		content := record["message"].Get("content")
		if !content.Exists() {
			unknown++
		}

		for _, block := range content.Array() {
			if block.Get("type").Str != "tool_use" {
				continue
			}
			call.ID = block.Get("id").Str + " " + record["timestamp"].Str
			call.Tool = block.Get("name").Str
			call.Input = block.Get("input").Raw
			found(call)
		}
	}
	return unknown
}
