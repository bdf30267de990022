package event

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/textsearch"
)

// Action is what a tool call does.
type Action string

// The actions that gates tell apart. A tool that its adapter doesn't know, such as an MCP tool, has the zero value.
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
	// Indirect is a tool whose input names no file and no command, and that may still lead to changes.
	Indirect Action = "indirect"
)

// Shell is what a tool runs its line in.
type Shell uint8

// The shells. Most hosts use the system's, whatever they call the tool: on Windows, that is PowerShell.
const (
	SystemShell Shell = iota
	Bash
	PowerShell
)

// Unjudged lists a host's tools whose input holds nothing for a gate.
type Unjudged struct{ Inert, Indirect []string }

// ActionOf returns the action of a listed tool, or the zero value.
func (u Unjudged) ActionOf(tool string) Action {
	switch {
	case slices.Contains(u.Inert, tool):
		return Inert
	case slices.Contains(u.Indirect, tool):
		return Indirect
	}
	return ""
}

// CanonicalUnjudged is the list for the canonical names.
var CanonicalUnjudged = Unjudged{
	Inert: []string{
		"AskUserQuestion", "BashOutput", "CronDelete", "CronList", "DeferredToolPlaceholder", "EnterPlanMode",
		"ExitPlanMode", "Glob", "KillShell", "LS", "ListAgents", "PushNotification", "ReportFindings", "ScheduleWakeup",
		"TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "TaskUpdate", "TodoRead", "TodoWrite", "ToolSearch",
		"WebFetch", "WebSearch",
	},
	Indirect: []string{"CronCreate", "EnterWorktree", "SendMessage", "Skill", "SlashCommand", "Workflow"},
}

// discardWorktree is the command that ExitWorktree stands for when it is told to discard changes.
const discardWorktree = `git worktree remove --force "$(git rev-parse --show-toplevel)"`

// Call is a tool call.
type Call struct {
	// ID joins the events before and after it.
	ID string
	// Tool is the canonical name, which is Claude Code's on every host. A tool without a counterpart there keeps its own.
	Tool string
	// HostTool is the name by which the agent knows the tool.
	HostTool string
	// OtherNames are more canonical names that it may have, where the host's name leaves that open. An MCP server that the
	// host doesn't name is [UnknownServer] in them.
	OtherNames []string
	Input      Input
	Action     Action
	// Command is the line of a Run, and Shell what its tool gives that to.
	Command string
	Shell   Shell
	// Paths are the files of a Read or a Write, or where a Search looks.
	Paths []string
	// Deletes says that a Write removes its files. Patch is the text of one that is given as a patch.
	Deletes bool
	Patch   string
	// Partial says that a Read asks for a range, or that a Search prints no file's text.
	Partial bool
	// Filter holds the globs that limit a Search, and Pattern is what it looks for, if that is known.
	Filter  []string
	Pattern textsearch.Pattern
	// AgentType and Model are what a Launch asks for. Model may be empty.
	AgentType, Model string
}

// UnknownServer stands for the name of an MCP server in [Call.OtherNames].
const UnknownServer = "?"

// MCPNames returns the canonical names that an MCP tool may have, given its server's name and its own with a separator
// that either may hold too.
func MCPNames(joined, separator string) []string {
	const mostParts = 16
	var names []string
	parts := strings.SplitN(joined, separator, mostParts)
	for i := 1; i < len(parts); i++ {
		names = append(names, "mcp__"+strings.Join(parts[:i], separator)+"__"+strings.Join(parts[i:], separator))
	}
	return names
}

// CallOf reads a call of a tool that has a canonical name.
func CallOf(tool string, input Input) Call {
	call := Call{Tool: tool, HostTool: tool, Input: input}
	switch tool {
	case "Bash", "Monitor", "PowerShell":
		call.Action = Run
		call.Command = input.get("command").Str
		if tool == "PowerShell" {
			call.Shell = PowerShell
		}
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
		call.Filter = globsIn(input.get("glob").Str)
		if pattern := input.get("pattern").Str; pattern != "" && !input.get("multiline").Bool() {
			call.Pattern = textsearch.Pattern{Texts: []string{pattern}, IgnoresCase: input.get("-i").Bool()}
		}
		if fileType := input.get("type").Str; fileType != "" {
			call.Filter = append(call.Filter, glob.OfType(fileType))
		}
	case "Agent", "Task":
		call.Tool = "Agent"
		call.Action = Launch
		call.AgentType = cmp.Or(input.get("subagent_type").Str, "general-purpose")
		call.Model = input.get("model").Str
	case "ExitWorktree":
		call.Action = Indirect
		if input.get("action").Str == "remove" && input.get("discard_changes").Bool() {
			call.Action = Run
			call.Command = discardWorktree
		}
	default:
		call.Action = CanonicalUnjudged.ActionOf(tool)
	}
	return call
}

// globsIn splits Grep's glob as Claude Code does: at spaces, and at commas in a part that has no braces.
func globsIn(text string) []string {
	var globs []string
	for part := range strings.FieldsSeq(text) {
		if strings.Contains(part, "{") && strings.Contains(part, "}") {
			globs = append(globs, part)
			continue
		}
		globs = append(globs, strings.FieldsFunc(part, func(r rune) bool { return r == ',' })...)
	}
	return globs
}

// CallWith is [CallOf] for an input of one key.
func CallWith(tool, key, value string) Call {
	return CallOf(tool, InputOf(gjson.ParseBytes(jsonedit.Set(nil, key, value))))
}

// Launches reports whether the call launches a type of subagent, by its canonical name or by the host's.
func (c Call) Launches(agentType string) bool {
	return c.Action == Launch && (c.AgentType == agentType || c.Input.get("subagent_type").Str == agentType)
}

// Check returns what a call lacks that every call of its tool has.
func (c Call) Check() error {
	switch {
	case c.Tool == "":
		return errors.New("it names no tool")
	case c.Tool == "Bash" && c.Command == "" && c.Input.get("command").Type != gjson.String:
		return errors.New("the shell call has no command")
	case slices.Contains(c.Paths, ""), (c.Action == Write || c.Action == Read) && len(c.Paths) == 0:
		return errors.New("the call names no file")
	}
	return nil
}

// Input is a tool's input under its canonical keys, which are Claude Code's. Values are read when they are asked for.
type Input struct {
	fields  gjson.Result
	aliases []KeyAlias
	// members returns the fields by key. A value may be a whole file, so the input is gone through only once.
	members func() map[string]gjson.Result
}

// KeyAlias is a host's own key for a canonical one.
type KeyAlias struct{ Canonical, Own string }

// InputOf returns the input that a host sent, given those of its keys that aren't the canonical ones.
func InputOf(fields gjson.Result, aliases ...KeyAlias) Input {
	return Input{fields, aliases, sync.OnceValue(fields.Map)}
}

func (in Input) get(key string) gjson.Result {
	if in.members == nil {
		return gjson.Result{}
	}
	for _, alias := range in.aliases {
		if alias.Canonical != key {
			continue
		}
		if value, isGiven := in.members()[alias.Own]; isGiven {
			return value
		}
	}
	return in.members()[key]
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
		items = append(items, InputOf(item, in.aliases...))
	}
	return items
}

// TextsIn returns each string in the value of a key.
func (in Input) TextsIn(key string) []string {
	var texts []string
	for _, text := range InputOf(in.get(key)).Texts {
		texts = append(texts, text)
	}
	return texts
}

// Texts yields each string in the input, down to nine levels, with its key. An item of a list has the list's key.
func (in Input) Texts(yield func(key, text string) bool) { yieldTexts("", in.fields, 0, yield) }

func yieldTexts(key string, value gjson.Result, depth int, yield func(key, text string) bool) bool {
	const deepest = 8
	if value.Type == gjson.String {
		return yield(key, value.Str)
	}
	if value.Type != gjson.JSON || depth > deepest {
		return true
	}

	for innerKey, inner := range value.ForEach {
		if !yieldTexts(cmp.Or(innerKey.Str, key), inner, depth+1, yield) {
			return false
		}
	}
	return true
}

// Result is how a call ended.
type Result struct {
	// Succeeded says that it ran to its end without failure. Detached says that it still runs.
	// Unseen says that the host doesn't show which.
	Succeeded, Detached, Unseen bool
	// Took is how long it ran, without the wait for the person's permission, if the host says that.
	Took time.Duration
	// Agent is the id of the subagent that a Launch started.
	Agent string
	// Output is what the model is about to get.
	Output Output
}

// Identity is the same before and after a call, also on a host that gives it no id.
func (c Call) Identity() string {
	return cmp.Or(c.ID, c.Command, c.HostTool+strings.Join(c.Paths, "\x00"))
}

// Substance is the same for two tries at one call. It leaves out what a model words anew each time, such as the
// description of a command or the prompt of a subagent.
func (c Call) Substance() string {
	switch c.Action {
	case Run:
		return strings.TrimSpace(c.Command)
	case Launch:
		return c.Tool + "\x00" + c.AgentType + "\x00" + c.Model
	case Write:
		texts := []string{c.Tool, strings.Join(c.Paths, "\x00"), c.Patch}
		for _, key := range []string{"content", "old_string", "new_string", "replace_all", "edits", "new_source"} {
			text, _ := c.Input.Text(key)
			texts = append(texts, text)
		}
		return strings.Join(texts, "\x00")
	case Read, Search:
		return c.Tool + "\x00" + strings.Join(slices.Concat(c.Paths, c.Filter), "\x00")
	default:
		return c.Tool + "\x00" + jsonedit.Canonical([]byte(c.Input.fields.Raw))
	}
}
