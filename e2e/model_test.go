//go:build e2e && linux

package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
)

type object map[string]any

// call is a tool call in a script, and what the model got back for it.
type call struct {
	tool  string
	input object
	// script is what a subagent does.
	script []turn

	result string
	failed bool
}

// turn is one reply of the model: any text, and tool calls. With none, it ends its turn.
type turn struct {
	calls []*call
	text  string
	// tokens, if set, is the size that the reply gives for the conversation.
	tokens int
}

func bash(line string) *call { return &call{tool: "Bash", input: object{"command": line}} }

// inOrder returns a script with one call in each reply.
func inOrder(calls ...*call) []turn {
	script := make([]turn, len(calls))
	for i := range calls {
		script[i].calls = calls[i : i+1]
	}
	return script
}

// model serves scripts as the Messages API. A subagent's prompt names its script.
type model struct {
	mu      sync.Mutex
	scripts map[string][]turn
	calls   map[string]*call
	replies int
	// context is all other text that the model was sent, and requests are the bodies of all requests.
	context, requests strings.Builder
	tools             []string
}

var scriptName = regexp.MustCompile(`script-\d+`)

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests.Write(body)
	request, reply := gjson.ParseBytes(body), turn{text: "done"}
	// A request without tools is the client's own errand, not a turn.
	if len(request.Get("tools").Array()) > 0 {
		m.tools = append(m.tools, toolsIn(request.Get("tools"))...)
		m.listen(request.Get("messages").Array())
		if name := scriptName.FindString(request.Get("messages.0.content").Raw); len(m.scripts[name]) > 0 {
			reply, m.scripts[name] = m.scripts[name][0], m.scripts[name][1:]
			for _, c := range reply.calls {
				c.fillIn(body)
			}
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	m.stream(w, request.Get("model").Str, reply)
}

// toolsIn returns the names of the tools that a request offers, in the form of any client's API.
func toolsIn(list gjson.Result) []string {
	var names []string
	for _, tool := range list.Array() {
		inner := slices.Concat(toolsIn(tool.Get("functionDeclarations")), toolsIn(tool.Get("tools")))
		if len(inner) == 0 {
			inner = []string{cmp.Or(tool.Get("name").Str, tool.Get("*.name").Str, tool.Get("type").Str)}
		}
		names = append(names, inner...)
	}
	return names
}

// listen notes what the client added since the model's last reply.
func (m *model) listen(messages []gjson.Result) {
	for i := len(messages) - 1; i >= 0 && messages[i].Get("role").Str != "assistant"; i-- {
		for _, block := range messages[i].Get("content").Array() {
			if c := m.calls[block.Get("tool_use_id").Str]; c != nil {
				c.result, c.failed = block.Get("content").String(), block.Get("is_error").Bool()
			} else {
				m.context.WriteString(block.Str + block.Get("text").Str + "\n")
			}
		}
	}
}

func (m *model) stream(w io.Writer, name string, reply turn) {
	send := func(kind string, data object) {
		data["type"] = kind
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, jsonedit.Marshal(data))
	}
	block := func(index int, start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
	}
	m.replies++
	usage, reason := object{"input_tokens": cmp.Or(reply.tokens, 10), "output_tokens": 1}, "tool_use"
	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", m.replies), "type": "message", "role": "assistant", "model": name, "content": []object{}, "usage": usage,
	}})
	if len(reply.calls) == 0 {
		reason = "end_turn"
	}
	first := 0
	if reply.text != "" || len(reply.calls) == 0 {
		block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.text})
		first++
	}
	for i, c := range reply.calls {
		id := fmt.Sprint("toolu_", len(m.calls))
		if m.calls[id] = c; (c.tool == "Agent" || c.tool == "task") && c.input["prompt"] == nil {
			script := fmt.Sprint("script-", len(m.calls))
			m.scripts[script], c.input["prompt"], c.input["description"] = c.script, "follow "+script, "a scripted subagent"
		}
		block(first+i, object{"type": "tool_use", "id": id, "name": c.tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": string(jsonedit.Marshal(c.input))})
	}
	send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": usage})
	send("message_stop", object{})
}
