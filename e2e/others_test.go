//go:build e2e && linux

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
)

// player serves a script, one call in each reply, to a client other than Claude Code.
type player struct {
	mu    sync.Mutex
	calls []*call
	// played counts the calls that were sent, and last is the latest request.
	played   int
	last     gjson.Result
	requests strings.Builder
	// path ends the URL of a turn. reply spells a call, or with nil the end of the turn, as events.
	path  string
	reply func(id string, c *call) []object
	// helper, if set, plays the requests of a subagent that runs beside its parent, which isHelper tells apart.
	helper   *player
	isHelper func(request gjson.Result) bool
}

func (p *player) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || !strings.HasSuffix(r.URL.Path, p.path) {
		http.NotFound(w, r)
		return
	}
	if p.helper != nil && p.isHelper(gjson.ParseBytes(body)) {
		p = p.helper
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = gjson.ParseBytes(body)
	p.requests.Write(body)
	var next *call
	if p.played < len(p.calls) {
		next = p.calls[p.played]
		next.fillIn(body)
		p.played++
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range p.reply(fmt.Sprint("call_", p.played-1), next) {
		_, _ = fmt.Fprintf(w, "data: %s\n\n", jsonedit.Marshal(event))
	}
}

// hear gives each call the result with its id, and returns the session.
func (p *player) hear(output, results, idKey, textKey string) session {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, result := range p.last.Get(results).Array() {
		for i, c := range p.calls {
			if strings.HasSuffix(result.Get(idKey).Str, fmt.Sprint("call_", i)) && result.Get(textKey).Exists() {
				c.result = result.Get(textKey).String()
				c.failed = strings.Contains(c.result, "rule=")
			}
		}
	}
	return session{output, p.last.Raw, p.requests.String(), toolsIn(p.last.Get("tools"))}
}

// A client runs calls in a project. trust says that it trusts the project and its hooks for this run.
type client func(t *testing.T, p scratch.Project, trust bool, calls ...*call) session

var clients = map[string]client{
	"claude": func(t *testing.T, p scratch.Project, _ bool, calls ...*call) session {
		return claude(t, p, inOrder(calls...))
	},
	"codex": codex, "gemini": gemini, "copilot": copilot, "opencode": opencode,
}

func codex(t *testing.T, p scratch.Project, trust bool, calls ...*call) session {
	t.Helper()
	return codexOn(t, p, "gpt-5.5", trust, &player{calls: calls, path: "/responses", reply: codexReply})
}

func codexReply(id string, c *call) []object {
	namespace, name := "", ""
	if c != nil {
		namespace, name, _ = strings.Cut(c.tool, ".")
	}
	var item object
	switch {
	case c == nil:
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	case c.tool == "apply_patch":
		item = object{"type": "custom_tool_call", "call_id": id, "name": c.tool, "input": c.input["patch"]}
	case c.tool == "exec":
		item = object{"type": "custom_tool_call", "call_id": id, "name": c.tool, "input": c.input["script"]}
	case name != "":
		item = object{"type": "function_call", "call_id": id, "namespace": namespace, "name": name, "arguments": string(jsonedit.Marshal(c.input))}
	default:
		item = object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": string(jsonedit.Marshal(object{"cmd": c.input["command"], "workdir": c.input["workdir"]}))}
	}
	return []object{{"type": "response.output_item.done", "item": item}, {"type": "response.completed", "response": object{"id": id}}}
}

// codexOn is codex for one of the vendor's models, which decides what tools there are.
func codexOn(t *testing.T, p scratch.Project, modelName string, trust bool, model *player) session {
	t.Helper()
	p.Sh(`mkdir -p "$HOME/.codex"`)
	out := drive(t, p, model, "codex", func(url string) (args, env []string) {
		args = strings.Fields("exec --sandbox danger-full-access --model " + modelName + " -c model_provider=script -c")
		args = append(args, `model_providers.script={name="script",base_url="`+url+`/v1",env_key="KEY",wire_api="responses"}`)
		if trust {
			args = append(args, "--trust", "--dangerously-bypass-hook-trust")
		}
		return append(args, promptOf(p)), []string{"KEY=dummy"}
	})
	return model.hear(out, "input", "call_id", "output")
}

func gemini(t *testing.T, p scratch.Project, trust bool, calls ...*call) session {
	t.Helper()
	model := &player{calls: calls, path: ":streamGenerateContent", reply: func(id string, c *call) []object {
		part := object{"text": "done"}
		if c != nil {
			part = object{"functionCall": object{"id": id, "name": strings.Replace(c.tool, "Bash", "run_shell_command", 1), "args": c.input}}
		}
		return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
	}}
	p.Sh(`mkdir -p "$HOME/.gemini"; cd "$HOME/.gemini"; [ -f settings.json ] || echo '` + geminiLogin + `' >settings.json`)
	out := drive(t, p, model, "gemini", func(url string) (args, env []string) {
		return append(strings.Fields("--model gemini-2.5-pro --approval-mode yolo --prompt"), promptOf(p)),
			[]string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url, fmt.Sprint("GEMINI_CLI_TRUST_WORKSPACE=", trust)}
	})
	return model.hear(out, "contents.#.parts.#.functionResponse|@flatten", "id", "response")
}

const geminiLogin = `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`

func copilot(t *testing.T, p scratch.Project, trust bool, calls ...*call) session {
	t.Helper()
	model := &player{calls: calls, path: "/chat/completions", reply: func(id string, c *call) []object {
		choice := object{"index": 0, "finish_reason": "stop", "delta": object{"role": "assistant", "content": "done"}}
		if c != nil {
			c.input["description"] = "a scripted step"
			function := object{"name": strings.ToLower(c.tool), "arguments": string(jsonedit.Marshal(c.input))}
			choice["finish_reason"], choice["delta"] = "tool_calls", object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": function}}}
		}
		return []object{{"id": id, "object": "chat.completion.chunk", "created": 0, "model": "script", "choices": []object{choice}}}
	}}
	out := drive(t, p, model, "copilot", func(url string) (args, env []string) {
		return append(strings.Fields("--allow-all-tools --allow-all-paths --prompt"), promptOf(p)), []string{
			"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=claude-sonnet-4.5", fmt.Sprint("COPILOT_ALLOW_ALL=", trust),
		}
	})
	return model.hear(out, "messages", "tool_call_id", "content")
}
