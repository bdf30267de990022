package gemini

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonl"
)

// The glob also matches the whole documents that older releases kept, so that they are reported as unread.
var transcripts = host.Transcripts{Glob: "tmp/*/chats/**/*.{jsonl,json}", StartOf: startOf, ReadCalls: readCalls}

// chatsOf returns the folder with all of a project's transcripts, given one of them.
func chatsOf(path string) string {
	const name = "/chats"
	return path[:strings.LastIndex(filepath.ToSlash(path), name+"/")+len(name)]
}

// startOf reads the host's notes of its projects, since no record has a folder.
func startOf(path string) string {
	project := fspath.Dir(chatsOf(path))
	if root, err := disk.ReadText(fspath.Join(project, ".project_root"), host.MaxSettings); err == nil && root != "" {
		return strings.TrimRight(root, "\r\n")
	}
	projects, _ := disk.ReadText(fspath.Join(project, "../../projects.json"), host.MaxSettings) // then nothing tells
	for root, name := range gjson.Get(projects, "projects").ForEach {
		if name.Str == filepath.Base(project) {
			return root.Str
		}
	}
	return ""
}

// readCalls waits for the end of the file, since the host writes a message again as its calls go on, and the last one
// counts. A subagent's calls are its parent's, as they are for the gate.
func readCalls(path string, records iter.Seq[jsonl.Record], found func(host.PastCall)) (unknown int) {
	var session string
	if parent := fspath.Dir(path); parent != chatsOf(path) {
		session = filepath.Base(parent)
	}

	var order []string
	messages := map[string][]host.PastCall{}
	for record := range records {
		session = cmp.Or(session, record["sessionId"].Str)
		if !record["toolCalls"].IsArray() {
			if !holdsNoCall(record) {
				unknown++
			}
			continue
		}

		id := strings.Clone(record["id"].Str)
		if _, isKnown := messages[id]; !isKnown {
			order = append(order, id)
		}
		messages[id] = callsIn(record)
	}

	for _, id := range order {
		for _, call := range messages[id] {
			call.Session = cmp.Or(session, path)
			found(call)
		}
	}
	return unknown
}

// holdsNoCall reports whether a record is the file's first, a change of its notes, or a message without a call.
func holdsNoCall(record jsonl.Record) bool {
	return host.Input(record).First("sessionId", "$set", "$rewindTo").Exists() ||
		slices.Contains([]string{"user", "gemini", "info", "warning", "error"}, record["type"].Str)
}

// callsIn copies what it takes, so that the results beside it needn't be kept.
func callsIn(message jsonl.Record) []host.PastCall {
	var calls []host.PastCall
	for _, call := range message["toolCalls"].ForEach {
		at := message["timestamp"]
		if !at.Exists() {
			at = call.Get("timestamp")
		}
		calls = append(calls, host.PastCall{
			ID:    call.Get("id").Str + " " + at.Str,
			Time:  at.Time(),
			Tool:  strings.Clone(toolOf(call)),
			Input: strings.Clone(call.Get("args").Raw),
		})
	}
	return calls
}

// toolOf gives an MCP tool its canonical name. A hook is told the server, and a transcript only shows it.
func toolOf(call gjson.Result) string {
	name := call.Get("name").Str
	if !strings.HasPrefix(name, "mcp_") {
		return name
	}
	shown, hasServer := strings.CutSuffix(call.Get("displayName").Str, " MCP Server)")
	if tool, server, isSplit := strings.Cut(shown, " ("); hasServer && isSplit {
		return "mcp__" + server + "__" + tool
	}
	return name
}
