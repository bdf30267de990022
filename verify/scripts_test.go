package verify_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/verify"
)

// wiring returns settings that run one command before each tool, with more keys in its handler.
func wiring(command, more string) string {
	return `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "` + command + `"` + more + `}]}]}}`
}

const runsScript = `\"$CLAUDE_PROJECT_DIR\"/bin/run.sh`

func TestDoctorReadsScripts(t *testing.T) {
	p := withScripts(t)
	for _, c := range []struct{ script, more, want string }{
		{"#!/bin/sh\necho 'Blocked: no' >&2; exit 1", "", "cannot-refuse"},
		{"#!/bin/sh\necho 'Blocked: no' >&2; exit 1", `, "onFailure": "block"`, ""},
		{"#!/bin/sh\ncd / || exit 1\necho 'Blocked: no' >&2; exit 2", "", ""},
		{"#!/bin/sh\n# Never blocks.\ncd / || exit 1", "", ""},
		{"#!/bin/sh\nexit 2", `, "async": true`, "cannot-refuse"},
		{"#!/bin/sh\ndate >>log", `, "async": true`, ""},
		{"#!/usr/bin/env no-such-shell\n", "", "missing-program"},
		{"#!/bin/sh\n[[ -f x ]]", "", "bash-syntax"},
		{"#!/usr/bin/env bash\n[[ -f x ]]", "", ""},
		{"#!/no/such/shell\n", "", "missing-program"},
		{"#!/usr/bin/env -S sh -e\n", "", ""},
		{"#!/bin/sh\nfmt \"$CLAUDE_FILE_PATH\"", "", "unknown-variable"},
		{"#!/bin/sh\nos.environ.get('CLAUDE_TOOL_INPUT')", "", "unknown-variable"},
		{"#!/bin/sh\nFILE_PATH=$(jq -r .x); fmt \"$FILE_PATH\" \"$CLAUDE_HOOKS_DEBUG\"", "", ""},
		{"#!/bin/sh\ninput=${CLAUDE_TOOL_INPUT:-$(cat)}", "", ""},
	} {
		p.Write("bin/run.sh", c.script)
		p.Write(settings, wiring(runsScript, c.more))
		if got := strings.Join(diagnosis(t, p), " "); got != c.want {
			t.Errorf("%q%s: got %q, want %q", c.script, c.more, got, c.want)
		}
	}
}

func TestDoctorReadsHooksOutsideTheSettings(t *testing.T) {
	matter := func(command string) string {
		return "---\nname: a\nhooks:\n  PreToolUse:\n\n    - hooks: [{type: command, command: '" + command + "'}]\nmodel: opus\n---\n"
	}
	for _, c := range []struct{ file, content, want string }{
		{".claude/agents/a.md", matter(`"$CLAUDE_PROJECT_DIR"/bin/run.sh`), ""},
		{".claude/agents/team/a.md", matter(`"$CLAUDE_PROJECT_DIR"/bin/none.sh`), "missing-script"},
		{".claude/skills/a/SKILL.md", strings.ReplaceAll("\uFEFF"+matter(`echo $TOOL_INPUT`), "\n", "\r\n"), "unknown-variable"},
		{"hooks/hooks.json", wiring(`\"${CLAUDE_PLUGIN_ROOT}\"/bin/run.sh`, ""), ""},
		{"hooks/hooks.json", wiring(`\"${CLAUDE_PLUGIN_ROOT}\"/bin/none.sh`, ""), "missing-script"},
		{"hooks/hooks.json", wiring(`\"${PLUGIN_ROOT}\"/bin/run.sh`, ""), "unknown-variable"},
	} {
		p := withScripts(t)
		p.Write(".claude-plugin/plugin.json", `{"name": "mine"}`)
		p.Write(c.file, c.content)
		if got := strings.Join(diagnosis(t, p), " "); got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.file, c.content, got, c.want)
		}
	}
}

func TestDoctorReadsAnInstalledPluginOnlyWhileItIsEnabled(t *testing.T) {
	p, home := scratch.New(t), scratch.New(t)
	t.Setenv("CLAUDE_CONFIG_DIR", home.Root)
	home.Write("cache/hooks/hooks.json", wiring(`\"${CLAUDE_PLUGIN_ROOT}\"/none.sh`, ""))
	home.Write("plugins/installed_plugins.json", `{"plugins": {"p@m": [{"installPath": "`+home.Path("cache")+`"}]}}`)
	for enabled, want := range map[string]string{"true": "missing-script", "false": ""} {
		p.Write(settings, `{"enabledPlugins": {"p@m": `+enabled+`}}`)
		if got := strings.Join(diagnosis(t, p), " "); got != want {
			t.Errorf("enabled is %s: got %q, want %q", enabled, got, want)
		}
	}
}

func TestDoctorFindsHooksThatNoWorktreeHas(t *testing.T) {
	p := withScripts(t)
	p.Write(settings, wiring(runsScript, ""))
	p.Sh("git init -q")
	for ignored, want := range map[string]string{"bin/": "ignored-file", ".claude/": "ignored-file", "dist/": ""} {
		p.Write(".gitignore", ignored)
		if got := strings.Join(diagnosis(t, p), " "); got != want {
			t.Errorf("with %s ignored: got %q, want %q", ignored, got, want)
		}
	}
}

func TestDoctorsFixFitsTheCause(t *testing.T) {
	for content, want := range map[string]string{
		wiring(`\"$CLAUDE_PROJECT_DIR\"/node_modules/.bin/lint`, ""): "install the project's dependencies",
		"{\n<<<<<<< HEAD\n=======\n>>>>>>> other\n}":                 "take one side",
	} {
		p := scratch.New(t)
		p.Write(settings, content)
		if found := verify.Doctor(project.Shared.At(p.Root), p.Root, p.Root).Only("error"); len(found) != 1 || !strings.Contains(found[0].Fix, want) {
			t.Errorf("%s: %+v", content, found)
		}
	}
}
