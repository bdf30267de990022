package codex

import (
	"cmp"
	"iter"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/jsonl"
)

var transcripts = host.Transcripts{
	Glob: "{sessions,archived_sessions}/**/rollout-*.jsonl", StartOf: startOf, ReadCalls: readCalls,
}

func startOf(path string) string {
	return host.FirstInTranscript(path, func(record jsonl.Record) string { return record["payload"].Get("cwd").Str })
}

// otherRecords lists the types of record that are known to hold no call of their own.
var otherRecords = []string{
	"compacted", "dynamic_tools_updated", "inter_agent_communication", "inter_agent_communication_metadata",
	"realtime_item", "security_risk_score", "token_usage_record", "world_state",
}

// otherItems lists the same for what the model is sent and says. The vendor's servers carry out the calls among them.
var otherItems = []string{
	"additional_tools", "agent_message", "compaction", "compaction_trigger", "context_compaction", "ghost_snapshot",
	"image_generation_call", "message", "reasoning", "tool_search_call", "web_search_call",
}

// transcript is one thread's file, as far as it has been read.
type transcript struct {
	found func(host.PastCall)
	// thread holds what all of its calls share.
	thread host.PastCall
	// ownFrom is the ordinal of the first record that isn't a copy of a parent's.
	ownFrom int64
	// origin is the session in which the records that follow were first written.
	origin string
	// asked holds the ids of the calls that the model has made itself.
	asked map[string]bool
	// scripted are the calls in the model's scripts that have had no record of their own so far. hasInnerRecords says that
	// this client writes such records.
	scripted        []host.PastCall
	hasInnerRecords bool
}

func readCalls(_ string, records iter.Seq[jsonl.Record], found func(host.PastCall)) (unknown int) {
	t := transcript{found: found, asked: map[string]bool{}}
	for record := range records {
		if record["ordinal"].Exists() && record["ordinal"].Int() < t.ownFrom {
			continue
		}

		t.thread.Time = record["timestamp"].Time()
		switch kind, payload := record["type"].Str, record["payload"]; kind {
		case "session_meta":
			t.readMeta(payload)
		case "turn_context":
			t.thread.Start = cmp.Or(payload.Get("cwd").Str, t.thread.Start)
		case "response_item":
			if isKnown := t.readRequest(payload); !isKnown {
				unknown++
			}
		case "event_msg":
			if payload.Get("type").Str == "item_completed" {
				t.readInnerCall(payload.Get("item"))
			}
		default:
			if !slices.Contains(otherRecords, kind) {
				unknown++
			}
		}
	}

	for _, call := range t.scripted {
		// A call that can't be read has most likely had its record.
		if call.Input != "" || !t.hasInnerRecords {
			found(call)
		}
	}
	return unknown
}

// readMeta reads the record that starts a thread. A fork also has that of its parent, before the copies of its records.
func (t *transcript) readMeta(meta gjson.Result) {
	isCopy := t.origin != ""
	t.origin = cmp.Or(meta.Get("session_id").Str, meta.Get("id").Str)
	if isCopy {
		return
	}

	t.ownFrom = meta.Get("subagent_history_start_ordinal").Int()
	t.thread.Session = t.origin
	t.thread.Start = meta.Get("cwd").Str
	t.thread.NoteBranch(meta.Get("git.branch").Str, t.thread.Time)
	if meta.Get("thread_source").Str == "subagent" {
		role := cmp.Or(meta.Get("agent_role").Str, meta.Get("source.subagent.thread_spawn.agent_role").Str, "default")
		t.thread.Agent = event.Agent{ID: meta.Get("id").Str, Type: role}
	}
}

// readRequest reads a call of the model's, whether or not it then ran. It reports whether it knows the item's type.
func (t *transcript) readRequest(request gjson.Result) (isKnown bool) {
	if kind := request.Get("type").Str; kind != "function_call" && kind != "custom_tool_call" {
		return slices.Contains(otherItems, kind) || strings.HasSuffix(kind, "_output")
	}

	id := request.Get("call_id").Str
	t.asked[strings.Clone(id)] = true
	call := t.thread
	call.ID = id + " " + cmp.Or(request.Get("id").Str, t.origin)
	call.Tool = toolName(request.Get("namespace").Str, request.Get("name").Str)
	call.Input = cmp.Or(request.Get("arguments").Str, request.Get("input").Raw)
	arguments := gjson.Parse(call.Input)
	switch call.Tool {
	case "exec":
		t.scripted = append(t.scripted, callsInScript(call, arguments.Str)...)
		return true
	case "wait", "write_stdin":
		// No hook sees these.
		return true
	case "exec_command", "shell", "shell_command":
		call.Tool = "Bash"
		call.Dir = host.PathFrom(call.Start, arguments.Get("workdir").Str)
		call.Input = shellInput(host.Input(arguments.Map()).First("cmd", "command"))
	case "apply_patch":
		call.Input = commandInput(cmp.Or(arguments.Str, arguments.Get("input").Str))
	}
	t.found(call)
	return true
}

func toolName(namespace, name string) string {
	if strings.HasPrefix(namespace, "mcp__") {
		return strings.TrimSuffix(namespace, "__") + "__" + name
	}
	return namespace + name
}

// readInnerCall reads the end of a call that a script of the model's has made.
func (t *transcript) readInnerCall(item gjson.Result) {
	call := t.thread
	call.ID = item.Get("id").Str
	source := item.Get("source").Str
	if t.asked[call.ID] || source == "user_shell" || source == "unified_exec_interaction" {
		return
	}

	call.ID += " " + t.origin
	switch item.Get("type").Str {
	case "CommandExecution":
		call.Tool = "Bash"
		call.Input = shellInput(item.Get("command"))
		call.Dir = item.Get("cwd").Str
		if address, err := url.Parse(call.Dir); err == nil && address.Scheme == "file" {
			call.Dir = address.Path
		}
	case "FileChange":
		call.Tool = "apply_patch"
		call.Input = commandInput(patchOf(item.Get("changes")))
	case "McpToolCall":
		call.Tool = toolName("mcp__"+item.Get("server").Str, item.Get("tool").Str)
		call.Input = cmp.Or(item.Get("arguments").Raw, "{}")
	default:
		return
	}

	t.hasInnerRecords = true
	isSame := func(other host.PastCall) bool {
		return other.Tool == call.Tool && (other.Input == call.Input || call.Tool != "Bash")
	}
	if at := slices.IndexFunc(t.scripted, isSame); at >= 0 {
		t.scripted = slices.Delete(t.scripted, at, at+1)
	}
	t.found(call)
}

func commandInput(text string) string { return string(jsonedit.Set(nil, "command", text)) }

// shellInput returns a hook's input for a line, or for the words that start one. For anything else it returns "".
func shellInput(command gjson.Result) string {
	if command.Type == gjson.String {
		return commandInput(command.Str)
	}

	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}

	switch {
	case len(words) == 0:
		return ""
	case len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") && strings.HasSuffix(words[0], "sh"):
		return commandInput(words[2])
	}
	return commandInput(string(shell.Quote(words)))
}

// patchOf writes some changes of files out as a patch.
func patchOf(changes gjson.Result) string {
	var text strings.Builder
	text.WriteString("*** Begin Patch\n")
	for path, change := range changes.ForEach {
		switch change.Get("type").Str {
		case "add":
			text.WriteString("*** Add File: " + path.Str + "\n")
			for line := range strings.Lines(change.Get("content").Str) {
				text.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
			}
		case "delete":
			text.WriteString("*** Delete File: " + path.Str + "\n")
		default:
			text.WriteString("*** Update File: " + path.Str + "\n")
			if destination := change.Get("move_path").Str; destination != "" {
				text.WriteString("*** Move to: " + destination + "\n")
			}
			text.WriteString(strings.TrimSuffix(change.Get("unified_diff").Str, "\n") + "\n")
		}
	}
	return text.String() + "*** End Patch\n"
}
