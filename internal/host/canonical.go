package host

import "github.com/harness/harness/internal/host/event"

// gateEvents are the canonical names of the events that gates use.
var gateEvents = []struct {
	kind event.Kind
	name string
}{
	{event.SessionStart, "SessionStart"},
	{event.Prompt, "UserPromptSubmit"},
	{event.BeforeTool, "PreToolUse"},
	{event.AfterTool, "PostToolUse"},
	{event.ToolFailed, "PostToolUseFailure"},
	{event.AgentStart, "SubagentStart"},
	{event.AgentStop, "SubagentStop"},
	{event.Stop, "Stop"},
	{event.SkillShell, "PreSkillShellCommand"},
}

// ToolEvents are the canonical events whose matcher is compared with a tool's name.
var ToolEvents = []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"}

// CanonicalTools are Claude Code's built-in tools. Task is another name for Agent.
var CanonicalTools = []string{
	// Earlier releases had these, and matchers that serve those still list them.
	"LS", "NotebookRead", "SlashCommand", "TodoRead",

	"Agent", "AskUserQuestion", "Bash", "BashOutput", "CronCreate", "CronDelete", "CronList", "Edit", "EnterPlanMode",
	"EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob", "Grep", "KillShell", "LSP", "Monitor", "MultiEdit",
	"ListAgents", "NotebookEdit", "PowerShell", "PushNotification", "Read", "ReportFindings", "ScheduleWakeup",
	"SendMessage", "Skill", "Task", "TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "TaskUpdate",
	"TodoWrite", "ToolSearch", "WebFetch", "WebSearch", "Workflow", "Write",
}
