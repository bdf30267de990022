package host

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// ProbeKey marks doctor's probe. It is a top-level key of the input, where an
// agent can't put anything.
const ProbeKey = "harness_probe"

// Input is the top level of what a host sends a hook.
type Input map[string]gjson.Result

// Sender returns the host that really sent the input for an entry of another's.
// Copilot and Cursor also run Claude Code's entries. Only the shape tells, since
// a variable is inherited by whatever agent is started from within another.
func (in Input) Sender(wired Host) Host {
	name := wired.Name()
	switch {
	case name != manifest.Claude:
	case in["cursor_version"].Exists() || in["conversation_id"].Exists() && in["workspace_roots"].Exists():
		name = manifest.Cursor
	case in["timestamp"].Exists() && !in["permission_mode"].Exists() && (!in["transcript_path"].Exists() || in["stop_reason"].Exists()):
		name = manifest.Copilot
	}
	sender, _ := Named(name)
	return sender
}

// first returns the first of the keys that is there.
func (in Input) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if in[key].Exists() {
			return in[key]
		}
	}
	return gjson.Result{}
}

// common reads the keys that Claude Code, Codex and Gemini share.
func (in Input) common(kind event.Kind) event.Event {
	ev := event.Event{Kind: kind, Session: in["session_id"].Str, Dir: in["cwd"].Str, Transcript: in["transcript_path"].Str, Resumed: in["source"].Str == "resume"}
	if id := in["agent_id"].Str; id != "" {
		ev.Agent = event.Agent{ID: id, Type: in["agent_type"].Str}
	}
	return ev
}

func ofCall(kind event.Kind) bool {
	return kind == event.BeforeTool || kind == event.AfterTool || kind == event.ToolFailed
}

func checkPaths(call event.Call) error {
	if slices.Contains(call.Paths, "") || call.Action == event.Write && len(call.Paths) == 0 {
		return errors.New("the call names no file")
	}
	return nil
}

// shellCall reads a call of a host's shell tool.
func shellCall(tool string, input gjson.Result) (event.Call, error) {
	call, err := CallOf("Bash", input)
	call.Tool = tool
	return call, err
}

// otherCall reads a call of a tool that no gate looks into, under Claude Code's name if it has one.
func (d *dialect) otherCall(tool string) (event.Call, error) {
	if tool == "" {
		return event.Call{}, errors.New("it names no tool")
	}
	if at := slices.IndexFunc(d.tools, func(a alias) bool { return a.own == tool }); at >= 0 {
		tool = d.tools[at].claude
	}
	return event.Call{Tool: tool}, nil
}

// fileCall returns a call that does something to files.
func fileCall(tool string, action event.Action, partial bool, paths ...string) (event.Call, error) {
	call := event.Call{Tool: tool, Action: action, Partial: partial, Paths: paths}
	return call, checkPaths(call)
}

// within returns the folder that a call names, given where the agent is.
func within(dir, named string) string {
	if named == "" || filepath.IsAbs(named) {
		return cmp.Or(named, dir)
	}
	return filepath.Join(dir, named)
}

// spoken returns an answer as one line of JSON, or nothing if it has no member.
func spoken(members map[string]string) []byte {
	maps.DeleteFunc(members, func(_, value string) bool { return value == "" })
	if len(members) == 0 {
		return nil
	}
	return append(jsonedit.Marshal(members), '\n')
}

// relayed returns what the model is told on a host that shows the user nothing.
func relayed(answer event.Answer) string {
	lines := slices.Clone(answer.ToModel)
	for _, notice := range answer.ToUser {
		lines = append(lines, "Tell the user: "+notice)
	}
	return strings.Join(lines, "\n")
}

// untrusted returns the finding for what a person has yet to trust. It is an error
// once they use the host, which then has files in their home besides the one that apply writes.
func untrusted(h Host, found finding.Finding) finding.List {
	entries, _ := os.ReadDir(h.Layout().Home()) // without the folder, there are none
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !strings.HasPrefix(h.Layout().User, filepath.Join(h.Layout().Home(), e.Name()))
	}) {
		found.Severity = finding.Warning
	}
	return finding.List{found}
}
