package host

import (
	"strings"

	"github.com/harness/harness/internal/lib/jsonedit"
)

// The tables in this file were measured on Claude Code 2.1.358: a settings file
// with the value in question either ran its SessionStart hook or didn't.

var claudeEvents = []string{
	"ConfigChange", "CwdChanged", "DirectoryAdded", "Elicitation", "ElicitationResult", "FileChanged",
	"InstructionsLoaded", "Interrupt", "MessageDisplay", "Notification", "PermissionDenied", "PermissionRequest",
	"PostCompact", "PostModelSwitch", "PostToolBatch", "PostToolUse", "PostToolUseFailure", "PreCompact",
	"PreModelSwitch", "PreSkillShellCommand", "PreToolUse", "SessionEnd", "SessionStart", "Setup", "Stop",
	"StopFailure", "SubagentStart", "SubagentStop", "TaskCompleted", "TaskCreated", "TeammateIdle",
	"UserPromptExpansion", "UserPromptSubmit", "WorktreeCreate", "WorktreeRemove",
}

// claudeGuardEvents are those under which one malformed entry drops the whole
// file. Under other events only that entry is skipped.
var claudeGuardEvents = []string{"PreToolUse", "PermissionRequest", "PreSkillShellCommand"}

// claudeFreeForm are the top-level keys in which the host doesn't look for stray hooks.
var claudeFreeForm = []string{"env", "pluginConfigs", "mcpServers", "enabledPlugins", "extraKnownMarketplaces"}

// claudeSettings returns the top-level keys for which a bad value drops the file.
func claudeSettings() fields {
	text, flag, list := field{kind: jsonedit.String}, field{kind: jsonedit.Bool}, field{kind: jsonedit.Array}
	texts, disable := field{kind: jsonedit.Array, each: jsonedit.String}, field{choices: []string{"disable"}}
	shape := fields{
		"permissions": {kind: jsonedit.Object, fields: fields{
			"allow": list, "ask": list, "deny": list, "additionalDirectories": texts,
			"defaultMode":     {choices: []string{"default", "acceptEdits", "plan", "auto", "manual", "dontAsk", "bypassPermissions"}},
			"disableAutoMode": disable, "disableBypassPermissionsMode": disable,
		}},
		"statusLine": {kind: jsonedit.Object, fields: fields{
			"type":    {choices: []string{"command"}, required: true},
			"command": {kind: jsonedit.String, required: true}, "padding": {kind: jsonedit.Number},
		}},
		"fileSuggestion": {kind: jsonedit.Object, fields: fields{
			"type": {choices: []string{"command"}, required: true}, "command": {kind: jsonedit.String, required: true},
		}},
		"sandbox": {kind: jsonedit.Object, fields: fields{
			"enabled": flag, "network": {kind: jsonedit.Object, fields: fields{"allowedDomains": list}},
		}},
		"attribution":           {fields: fields{"commit": text}},
		"cleanupPeriodDays":     {kind: jsonedit.Number, positive: true, whole: true},
		"companyAnnouncements":  texts,
		"enabledMcpjsonServers": texts,

		"autoUpdatesChannel":          {choices: []string{"stable", "latest", "rc"}},
		"defaultShell":                {choices: []string{"bash", "powershell"}},
		"disableAutoMode":             disable,
		"disableDeepLinkRegistration": disable,
		"parentSettingsBehavior":      {choices: []string{"first-wins", "merge"}},
		"tui":                         {choices: []string{"fullscreen", "default"}},
		"workflowSizeGuideline":       {choices: []string{"unrestricted", "small", "medium", "large"}},
	}
	for kind, keys := range map[jsonedit.Kind]string{
		jsonedit.String: `$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd
			gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
			prUrlTemplate processWrapper requiredMaximumVersion requiredMinimumVersion`,
		jsonedit.Bool: `agentPushNotifEnabled allowAllClaudeAiMcps allowManagedHooksOnly allowManagedMcpServersOnly
			allowManagedPermissionRulesOnly alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled autoScrollEnabled
			awaySummaryEnabled axScreenReader channelsEnabled disableAgentView disableAllHooks disableArtifact
			disableBundledSkills disableClaudeAiConnectors disableRemoteControl disableSideloadFlags
			disableSkillShellExecution disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact
			enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled forceRemoteSettingsRefresh
			includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled prefersReducedMotion remoteControlAtStartup
			respectGitignore respondToBashCommands showClearContextOnPlanAccept showThinkingSummaries showTurnDuration
			skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled
			terminalProgressBarEnabled useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled
			workflowKeywordTriggerEnabled wslInheritsWindowsSettings`,
		jsonedit.Array: `allowedChannelPlugins allowedHttpHookUrls availableModels blockedMarketplaces claudeMdExcludes
			disabledMcpjsonServers fallbackModel httpHookAllowedEnvVars pluginSuggestionMarketplaces sshConfigs
			strictKnownMarketplaces`,
		jsonedit.Object: `autoMode enabledPlugins env modelOverrides pluginConfigs skillOverrides spinnerVerbs
			voice worktree`,
		jsonedit.Number: `feedbackSurveyRate skillListingBudgetFraction skillListingMaxDescChars`,
	} {
		for key := range strings.FieldsSeq(keys) {
			shape[key] = field{kind: kind}
		}
	}
	return shape
}

// claudeHandlers returns the fields of each type of handler.
func claudeHandlers() map[string]fields {
	text, flag := field{kind: jsonedit.String}, field{kind: jsonedit.Bool}
	needed, texts := field{kind: jsonedit.String, required: true}, field{kind: jsonedit.Array, each: jsonedit.String}
	onFailure := field{choices: []string{"continue", "block"}}
	handlers := map[string]fields{
		"command": {
			"command": needed, "args": texts, "async": flag, "asyncRewake": flag,
			"shell": {choices: []string{"bash", "powershell"}}, "onFailure": onFailure,
		},
		"prompt": {"prompt": needed, "model": text, "continueOnBlock": flag},
		"agent":  {"prompt": needed, "model": text},
		"http": {
			"url":     {kind: jsonedit.String, required: true, link: true},
			"headers": {kind: jsonedit.Object, each: jsonedit.String}, "allowedEnvVars": texts,
		},
		"mcp_tool": {"server": needed, "tool": needed, "input": {kind: jsonedit.Object}},
	}
	for _, shape := range handlers {
		shape["timeout"] = field{kind: jsonedit.Number, positive: true}
		shape["if"], shape["statusMessage"], shape["once"] = text, text, flag
	}
	return handlers
}

// claudeToolEvents are those whose matcher is compared with a tool's name.
var claudeToolEvents = []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"}

// claudeTools are the built-in tools. Task is another name for Agent.
var claudeTools = []string{
	// Earlier releases had these, and matchers that serve those still list them.
	"LS", "NotebookRead", "SlashCommand", "TodoRead",

	"Agent", "AskUserQuestion", "Bash", "BashOutput", "CronCreate", "CronDelete", "CronList", "Edit", "EnterPlanMode",
	"EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob", "Grep", "KillShell", "LSP", "Monitor", "MultiEdit",
	"NotebookEdit", "PowerShell", "Read", "SendMessage", "Skill", "Task", "TaskCreate", "TaskGet", "TaskList",
	"TaskOutput", "TaskStop", "TaskUpdate", "TodoWrite", "ToolSearch", "WebFetch", "WebSearch", "Workflow", "Write",
}
