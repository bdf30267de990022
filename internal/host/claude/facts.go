package claude

import (
	"strings"

	"github.com/harness/harness/internal/host/shape"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// The tables in this file were measured on Claude Code 2.1.358: a settings file
// with the value in question either ran its SessionStart hook or didn't.

var events = []string{
	"ConfigChange", "CwdChanged", "DirectoryAdded", "Elicitation", "ElicitationResult", "FileChanged",
	"InstructionsLoaded", "Interrupt", "MessageDisplay", "Notification", "PermissionDenied", "PermissionRequest",
	"PostCompact", "PostModelSwitch", "PostToolBatch", "PostToolUse", "PostToolUseFailure", "PreCompact",
	"PreModelSwitch", "PreSkillShellCommand", "PreToolUse", "SessionEnd", "SessionStart", "Setup", "Stop",
	"StopFailure", "SubagentStart", "SubagentStop", "TaskCompleted", "TaskCreated", "TeammateIdle",
	"UserPromptExpansion", "UserPromptSubmit", "WorktreeCreate", "WorktreeRemove",
}

// guardEvents are those under which one malformed entry drops the whole
// file. Under other events only that entry is skipped.
var guardEvents = []string{"PreToolUse", "PermissionRequest", "PreSkillShellCommand"}

// freeFormKeys are the top-level keys in which the host doesn't look for stray hooks.
var freeFormKeys = []string{"env", "pluginConfigs", "mcpServers", "enabledPlugins", "extraKnownMarketplaces"}

var (
	text  = shape.Field{Kind: jsonedit.String}
	flag  = shape.Field{Kind: jsonedit.Bool}
	texts = shape.Field{Kind: jsonedit.Array, Each: jsonedit.String}
)

// settings returns the top-level keys for which a bad value drops the file.
func settings() shape.Fields {
	list := shape.Field{Kind: jsonedit.Array}
	disable := shape.Field{Choices: []string{"disable"}}
	known := shape.Fields{
		"permissions": {
			Kind: jsonedit.Object,
			Fields: shape.Fields{
				"allow": list, "ask": list, "deny": list, "additionalDirectories": texts,
				"defaultMode": {Choices: []string{
					"default", "acceptEdits",
					"plan", "auto", "manual", "dontAsk", "bypassPermissions",
				}},
				"disableAutoMode": disable, "disableBypassPermissionsMode": disable,
			},
		},
		"statusLine": {
			Kind: jsonedit.Object,
			Fields: shape.Fields{
				"type":    {Choices: []string{"command"}, Required: true},
				"command": {Kind: jsonedit.String, Required: true}, "padding": {Kind: jsonedit.Number},
			},
		},
		"fileSuggestion": {
			Kind: jsonedit.Object,
			Fields: shape.Fields{
				"type": {Choices: []string{"command"}, Required: true}, "command": {Kind: jsonedit.String, Required: true},
			},
		},
		"sandbox": {
			Kind: jsonedit.Object,
			Fields: shape.Fields{
				"enabled": flag, "network": {Kind: jsonedit.Object, Fields: shape.Fields{"allowedDomains": list}},
			},
		},
		"attribution":           {Fields: shape.Fields{"commit": text}},
		"cleanupPeriodDays":     {Kind: jsonedit.Number, Positive: true, Whole: true},
		"companyAnnouncements":  texts,
		"enabledMcpjsonServers": texts,

		"autoUpdatesChannel":          {Choices: []string{"stable", "latest", "rc"}},
		"defaultShell":                {Choices: []string{"bash", "powershell"}},
		"disableAutoMode":             disable,
		"disableDeepLinkRegistration": disable,
		"parentSettingsBehavior":      {Choices: []string{"first-wins", "merge"}},
		"tui":                         {Choices: []string{"fullscreen", "default"}},
		"workflowSizeGuideline":       {Choices: []string{"unrestricted", "small", "medium", "large"}},
	}

	for kind, keys := range map[jsonedit.Kind]string{
		jsonedit.String: `$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport
			claudeMd gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory
			pluginTrustMessage prUrlTemplate processWrapper requiredMaximumVersion requiredMinimumVersion`,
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
			known[key] = shape.Field{Kind: kind}
		}
	}
	return known
}

// handlers returns the fields of each type of handler.
func handlers() map[string]shape.Fields {
	needed := shape.Field{Kind: jsonedit.String, Required: true}
	onFailure := shape.Field{Choices: []string{"continue", "block"}}
	byType := map[string]shape.Fields{
		"command": {
			"command": needed, "args": texts, "async": flag, "asyncRewake": flag,
			"shell": {Choices: []string{"bash", "powershell"}}, "onFailure": onFailure,
		},
		"prompt": {"prompt": needed, "model": text, "continueOnBlock": flag},
		"agent":  {"prompt": needed, "model": text},
		"http": {
			"url":     {Kind: jsonedit.String, Required: true, URL: true},
			"headers": {Kind: jsonedit.Object, Each: jsonedit.String}, "allowedEnvVars": texts,
		},
		"mcp_tool": {"server": needed, "tool": needed, "input": {Kind: jsonedit.Object}},
	}

	for _, known := range byType {
		known["timeout"] = shape.Field{Kind: jsonedit.Number, Positive: true}
		known["if"], known["statusMessage"], known["once"] = text, text, flag
	}
	return byType
}
