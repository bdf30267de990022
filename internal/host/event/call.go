package event

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// Action is what a tool call does.
type Action string

// The actions that gates tell apart. Any other call has the zero value.
const (
	Run    Action = "run"
	Read   Action = "read"
	Write  Action = "write"
	Search Action = "search"
	Launch Action = "launch"
	// Halt ends a subagent, with no event of that one's own.
	Halt Action = "halt"
	// Inert is a tool that is known to run no command, and to neither show nor change a project's file.
	Inert Action = "inert"
)

// Call is a tool call.
type Call struct {
	// ID joins the events before and after it.
	ID string
	// Tool is the canonical name, which is Claude Code's on every host. A tool without a counterpart there keeps its own.
	Tool string
	// HostTool is the name by which the agent knows the tool.
	HostTool string
	Input    Input
	Action   Action
	// Command is the shell line of a Run, and PowerShell says that it is for that shell.
	Command    string
	PowerShell bool
	// Paths are the files of a Read or a Write, or where a Search looks.
	Paths []string
	// Deletes says that a Write removes its files. Patch is the text of one that is given as a patch.
	Deletes bool
	Patch   string
	// Partial says that a Read asks for a range, or that a Search prints no file's text.
	Partial bool
	// Filter holds the globs that limit a Search.
	Filter []string
	// AgentType and Model are what a Launch asks for. Model may be empty.
	AgentType, Model string
}

// CallOf reads a call of a tool that has a canonical name.
func CallOf(tool string, input Input) Call {
	call := Call{Tool: tool, HostTool: tool, Input: input}
	switch tool {
	case "Bash", "Monitor", "PowerShell":
		call.Action = Run
		call.PowerShell = tool == "PowerShell"
		call.Command = input.get("command").Str
	case "Read":
		call.Action = Read
		call.Paths = []string{input.get("file_path").Str}
		call.Partial = input.get("offset").Type != gjson.Null || input.get("limit").Type != gjson.Null
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		call.Action = Write
		call.Paths = []string{cmp.Or(input.get("file_path").Str, input.get("notebook_path").Str)}
	case "Grep":
		call.Action = Search
		call.Paths = []string{cmp.Or(input.get("path").Str, ".")}
		call.Partial = input.get("output_mode").Str != "content"
		call.Filter = strings.Fields(input.get("glob").Str)
		if fileType := input.get("type").Str; fileType != "" {
			call.Filter = append(call.Filter, glob.OfType(fileType))
		}
	case "Agent", "Task":
		call.Tool = "Agent"
		call.Action = Launch
		call.AgentType = cmp.Or(input.get("subagent_type").Str, "general-purpose")
		call.Model = input.get("model").Str
	case "WebFetch":
		call.Action = Inert
	}
	return call
}

// CallWith is [CallOf] for an input of one key.
func CallWith(tool, key, value string) Call {
	return CallOf(tool, InputOf(gjson.ParseBytes(jsonedit.Set(nil, key, value))))
}

// Check returns what a call lacks that every call of its tool has.
func (c Call) Check() error {
	switch {
	case c.Tool == "":
		return errors.New("it names no tool")
	case c.Tool == "Bash" && c.Command == "" && c.Input.get("command").Type != gjson.String:
		return errors.New("the shell call has no command")
	case slices.Contains(c.Paths, ""), c.Action == Write && len(c.Paths) == 0:
		return errors.New("the call names no file")
	}
	return nil
}

// Input is a tool's input under its canonical keys, which are Claude Code's. Values are read when they are asked for.
type Input struct {
	fields  gjson.Result
	aliases []KeyAlias
}

// KeyAlias is a host's own key for a canonical one.
type KeyAlias struct{ Canonical, Own string }

// InputOf returns the input that a host sent, given those of its keys that aren't the canonical ones.
func InputOf(fields gjson.Result, aliases ...KeyAlias) Input { return Input{fields, aliases} }

func (in Input) get(key string) gjson.Result {
	for _, alias := range in.aliases {
		if alias.Canonical != key {
			continue
		}
		if value := in.fields.Get(alias.Own); value.Exists() {
			return value
		}
	}
	return in.fields.Get(gjson.Escape(key))
}

// Text returns the value of a key. One that isn't a string is spelled as JSON.
func (in Input) Text(key string) (string, bool) {
	value := in.get(key)
	return value.String(), value.Exists()
}

// Path returns the value of a key that names a file. One that isn't a string counts as none.
func (in Input) Path(key string) string { return in.get(key).Str }

// Items returns the objects in a list.
func (in Input) Items(key string) []Input {
	var items []Input
	for _, item := range in.get(key).Array() {
		items = append(items, Input{item, in.aliases})
	}
	return items
}

// Result is how a call ended.
type Result struct {
	// Succeeded says that it ran to its end without failure. Detached says that it still runs.
	// Unseen says that the host doesn't show which.
	Succeeded, Detached, Unseen bool
	// Agent is the id of the subagent that a Launch started.
	Agent string
}
